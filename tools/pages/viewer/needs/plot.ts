import { svg } from "../../shared/dom";
import type { CurvePoint } from "./parts";
import { schema } from "./schema";

/** A weight curve over a need's range, with the least weight at which the need is pursued. */
export class Plot {
  readonly element: SVGSVGElement;
  private readonly line = svg("polyline", { class: "weights" });

  constructor(
    readonly range: [min: number, max: number],
    private readonly width: number,
    private readonly height: number,
    private readonly margin: number,
  ) {
    const [left, top] = this.place([range[0], 1]);
    const [, least] = this.place([range[0], schema.least_weight]);
    this.element = svg(
      "svg",
      { class: "plot", viewBox: `0 0 ${width} ${height}` },
      svg("rect", { x: left, y: top, width: width - 2 * margin, height: height - 2 * margin }),
      svg("line", { class: "least", x1: left, x2: width - margin, y1: least, y2: least }),
      this.line,
    );
  }

  show(points: CurvePoint[]): void {
    if (points.length === 0) return;
    const first: CurvePoint = [this.range[0], points[0][1]];
    const last: CurvePoint = [this.range[1], points[points.length - 1][1]];
    this.line.setAttribute("points", [first, ...points, last].map((point) => this.place(point).join()).join(" "));
  }

  /** Points beyond the range are put at its edge. */
  place([level, weight]: CurvePoint): [x: number, y: number] {
    const share = (fraction: number): number => Math.min(Math.max(fraction || 0, 0), 1);
    const [min, max] = this.range;
    return [
      this.margin + share((level - min) / (max - min)) * (this.width - 2 * this.margin),
      this.height - this.margin - share(weight) * (this.height - 2 * this.margin),
    ];
  }

  pointUnder(event: MouseEvent): CurvePoint {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
    const [min, max] = this.range;
    return [
      min + ((x - this.margin) / (this.width - 2 * this.margin)) * (max - min),
      1 - (y - this.margin) / (this.height - 2 * this.margin),
    ];
  }
}
