import { Color } from "three";

import { Quads } from "../level/quads";
import { Surface } from "../level/surface";
import { Boxes } from "../overlays/boxes";
import { Dots } from "../overlays/dots";
import { Ribbons } from "../overlays/ribbons";
import { middleOf, type Stage } from "../stage";
import { type Change, kinds } from "./data";

/** Changes in the scene. No plane cuts them, and each has an outline and a dot that show through walls. */
export class ChangesPicture {
  private readonly solids: Surface;
  private readonly outlines: Boxes;
  private readonly lines: Ribbons;
  private readonly dots: Dots;

  constructor(private readonly stage: Stage) {
    this.solids = new Surface(stage, [], "cells");
    this.solids.group.scale.copy(stage.mirror);
    // The object that closed a piece of space lies inside it, and should show.
    this.solids.setOpacity(0.7);
    this.outlines = new Boxes(stage, { hidden: 0.6, order: 3 });
    this.lines = new Ribbons(stage, { hidden: 0.6, order: 4 });
    this.dots = new Dots(stage, { hidden: 0.8, order: 8 });
  }

  show(changes: Change[]): void {
    const { stage } = this;
    for (const overlay of [this.outlines, this.lines, this.dots]) overlay.clear();
    const quads = new Quads(middleOf(stage.frame));
    for (const change of changes) {
      const colour = new Color(kinds[change.kind].colour);
      if ("boxes" in change) {
        for (const box of change.boxes) quads.addBox(box, colour.getHex(), 0);
        this.outlines.add(stage.place(change.min), stage.place(change.max), colour, 1);
        this.dots.add(stage.place(middleOf(change)), { shape: "square", colour, pixels: 5 });
      } else {
        const ends = [stage.place(change.from), stage.place(change.to)];
        this.lines.add(ends, { colour, width: 4, dashed: change.kind === "lost", edged: true });
        for (const end of ends) this.dots.add(end, { shape: "ball", colour, pixels: 7 });
      }
    }
    this.solids.show([quads.geometry()]);
  }
}
