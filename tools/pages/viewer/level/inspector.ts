import { button } from "../../shared/controls";
import { html, table } from "../../shared/dom";
import { type Extent, middleOf, type Point, type Stage } from "../stage";
import { outlineOf, Outlines } from "./outlines";

export interface Description {
  title: string;
  /** Rows with an empty value are left out. */
  rows: [string, string | number][];
  extent: Extent;
  /** Where to zoom to, if not to the middle of the extent. */
  point?: Point;
}

/** The card about what was picked, and its outline in the scene. */
export class Inspector {
  private readonly card = html("section", { id: "picked", "aria-label": "Picked", hidden: "" });
  private readonly outline: Outlines;

  constructor(
    private readonly stage: Stage,
    host: HTMLElement,
    private readonly zoomTo: (point: Point) => void,
  ) {
    this.outline = new Outlines(stage, 0xffffff, 1, true);
    host.append(this.card);
  }

  /** `actions` go below the rows. */
  show({ title, rows, extent, point = middleOf(extent) }: Description, ...actions: HTMLElement[]): void {
    const buttons = [button("Zoom to", () => this.zoomTo(point)), button("Close", () => this.close())];
    const cells = rows.filter(([, value]) => value !== "").map(([name, value]) => [name, String(value)]);
    this.card.replaceChildren(html("div", { class: "row" }, html("strong", {}, title), ...buttons), table([], cells));
    this.card.append(...actions);
    this.card.hidden = false;
    this.outline.show(outlineOf(this.stage, extent));
    this.stage.redraw();
  }

  close(): void {
    this.card.hidden = true;
    this.outline.show([]);
    this.stage.redraw();
  }
}
