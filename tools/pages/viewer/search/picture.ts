import { Color, type Vector3 } from "three";

import { Boxes, edgesOf } from "../overlays/boxes";
import { Dots } from "../overlays/dots";
import { Ribbons } from "../overlays/ribbons";
import type { Stage } from "../stage";
import type { SearchState } from "./trace";

export const searchColours = {
  open: new Color(0x4ee88a),
  closed: new Color(0x6f8cff),
  earlier: new Color(0x9aa3b0),
  current: new Color(0xff7a2f),
  rejected: new Color(0xff4545),
  best: new Color(0xffffff),
};

export class SearchPicture {
  private readonly boxes: Boxes;
  private readonly dots: Dots;
  private readonly lines: Ribbons;

  constructor(private readonly stage: Stage) {
    this.boxes = new Boxes(stage, { hidden: 0.35, order: 0 });
    this.dots = new Dots(stage, { hidden: 0.45, order: 1 });
    this.lines = new Ribbons(stage, { hidden: 0.6, order: 6 });
  }

  show(state: SearchState, withBoxes: boolean): void {
    for (const overlay of [this.boxes, this.dots, this.lines]) overlay.clear();
    if (state.taken === 0) return;
    this.addNodes(state, withBoxes);
    state.heads.forEach((head, i) => {
      const route = state.routeBack(head).map((point) => this.stage.place(point));
      const latest = i === state.heads.length - 1;
      const colour = latest ? searchColours.best : searchColours.earlier;
      this.lines.add(route, { colour, width: latest ? 3.5 : 2, edged: true });
      if (latest) this.outline(state, head, searchColours.current, 2.5);
    });
    const [kind, node] = [state.kindOf(state.taken - 1), state.nodeOf(state.taken - 1)];
    if (node >= state.reached || node === state.heads.at(-1)) return;
    this.outline(state, node, kind === "rejected" ? searchColours.rejected : searchColours.open, 2);
  }

  private addNodes(state: SearchState, withBoxes: boolean): void {
    const first = state.starts.at(-1) ?? 0;
    // Outlines grow fainter as nodes are added, or they would hide the level.
    const opacity = Math.min(0.5, Math.max(0.06, 5 / Math.sqrt(state.reached)));
    const pixels = state.reached < 2000 ? 4 : 2.5;
    for (let node = 0; node < state.reached; ++node) {
      const colour = searchColours[node < first ? "earlier" : state.closed[node] ? "closed" : "open"];
      this.dots.add(this.stage.place(state.point(node)), { shape: "ball", colour, pixels });
      if (withBoxes && node >= first) this.boxes.add(...this.cornersOf(state, node), colour, opacity);
    }
  }

  private cornersOf(state: SearchState, node: number): [Vector3, Vector3] {
    return [this.stage.place(state.corner(node, 0)), this.stage.place(state.corner(node, 1))];
  }

  private outline(state: SearchState, node: number, colour: Color, width: number): void {
    for (const edge of edgesOf(...this.cornersOf(state, node))) this.lines.add(edge, { colour, width });
  }
}
