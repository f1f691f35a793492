import { button } from "../../shared/controls";
import { html, svg } from "../../shared/dom";
import { insertPoint, movePoint, partAt, removePoint } from "./edits";
import { asNumber, textInput } from "./inputs";
import { curveOf, type CurvePoint, rangeOf } from "./parts";
import { Plot } from "./plot";
import { schema } from "./schema";
import type { Session } from "./session";
import type { Path } from "./toml/tree";

const size = { width: 310, height: 190, margin: 24 };

/** Rounds to a power of ten that is about a hundredth of the span. */
function snapped(value: number, span: number): number {
  const step = 10 ** Math.floor(Math.log10(span / 50));
  return Number((Math.round(value / step) * step).toPrecision(15));
}

/** Shapes a need's curve with the pointer, or by numbers. */
export class CurveEditor {
  private readonly canvas = html("div", { class: "curve" });
  private readonly rows = html("div");
  readonly element = html(
    "fieldset",
    {},
    html("legend", {}, "weight by level"),
    this.canvas,
    html("p", { class: "note" }, "Drag a point, press elsewhere to add one, or right-click to remove one."),
    html("div", { class: "pair note" }, html("span", {}, "level"), html("span", {}, "weight")),
    this.rows,
  );
  private plot = new Plot([0, 1], size.width, size.height, size.margin);
  private points: CurvePoint[] = [];
  private onDrag?: (event: PointerEvent) => void;

  constructor(
    private readonly session: Session,
    private readonly need: Path,
  ) {
    this.canvas.addEventListener("pointerdown", (event) => {
      this.press(event);
    });
    this.canvas.addEventListener("pointermove", (event) => this.onDrag?.(event));
    this.canvas.addEventListener("lostpointercapture", () => (this.onDrag = undefined));
    this.canvas.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      this.remove(this.indexUnder(event));
    });
    this.refresh();
  }

  refresh(): void {
    const need = partAt(this.session.file, this.need);
    if (need === undefined) return;
    this.points = curveOf(need);
    this.plot = new Plot(rangeOf(need), size.width, size.height, size.margin);
    this.plot.show(this.points);
    const [min, max] = this.plot.range;
    const label = (text: string, point: CurvePoint, dx: number, dy: number, anchor: string): SVGElement => {
      const [x, y] = this.plot.place(point);
      return svg("text", { x: x + dx, y: y + dy, "text-anchor": anchor }, text);
    };
    const handles = this.points.map((point, index) => {
      const [cx, cy] = this.plot.place(point);
      return svg("circle", { cx, cy, r: 5, "data-index": index });
    });
    this.plot.element.append(
      label("0", [min, 0], -8, 3, "end"),
      label("1", [min, 1], -8, 3, "end"),
      label(String(min), [min, 0], 0, 17, "start"),
      label(String(max), [max, 0], 0, 17, "end"),
      label(`pursued above ${schema.least_weight * 100}%`, [max, schema.least_weight], -4, -4, "end"),
      ...handles,
    );
    this.canvas.replaceChildren(this.plot.element);
    if (this.onDrag !== undefined || !this.rows.contains(document.activeElement)) {
      this.rows.replaceChildren(...this.points.map((point, index) => this.row(point, index)));
    }
  }

  private row(point: CurvePoint, index: number): HTMLElement {
    const inputs = ["level", "weight"].map((name, axis) =>
      textInput(this.session, `${name} ${index + 1}`, String(point[axis]), (typed) => {
        const edit = asNumber([...this.need, "curve", index, axis])(typed);
        // Moving the point to where it already is writes out a default curve, so that there is a number to edit.
        return typeof edit === "string" ? edit : (file) => edit(movePoint(file, this.need, index, this.points[index]));
      }),
    );
    const remove = button("×", () => {
      this.remove(index);
    });
    remove.ariaLabel = `Remove point ${index + 1}`;
    remove.disabled = this.points.length === 1;
    return html("div", { class: "pair" }, ...inputs, remove);
  }

  private indexUnder(event: MouseEvent): number | undefined {
    const index = event.target instanceof SVGCircleElement ? event.target.dataset.index : undefined;
    return index === undefined ? undefined : Number(index);
  }

  private pointUnder(event: MouseEvent): CurvePoint {
    const [min, max] = this.plot.range;
    const [level, weight] = this.plot.pointUnder(event);
    return [Math.min(Math.max(snapped(level, max - min), min), max), Math.min(Math.max(snapped(weight, 1), 0), 1)];
  }

  private remove(index: number | undefined): void {
    if (index !== undefined && this.points.length > 1) this.session.edit((file) => removePoint(file, this.need, index));
  }

  private press(event: PointerEvent): void {
    let point = this.pointUnder(event);
    if (event.button !== 0 || !point.every(Number.isFinite)) return;
    const sameLevel = this.points.findIndex(([level]) => level === point[0]);
    const grabbed = this.indexUnder(event) ?? (sameLevel < 0 ? undefined : sameLevel);
    const index = grabbed ?? this.points.filter(([level]) => level < point[0]).length;
    const below = this.points[index - 1]?.[0] ?? -Infinity;
    const above = this.points[grabbed === undefined ? index : index + 1]?.[0] ?? Infinity;
    if (grabbed !== undefined) point = this.points[grabbed];
    const edit = grabbed === undefined ? insertPoint : movePoint;
    const gesture = {};
    this.onDrag = (moved) => {
      const [level, weight] = this.pointUnder(moved);
      point = [level > below && level < above ? level : point[0], weight];
      this.session.editInGesture(gesture, (file) => edit(file, this.need, index, point));
    };
    this.canvas.setPointerCapture(event.pointerId);
    if (this.indexUnder(event) === undefined) this.onDrag(event);
  }
}
