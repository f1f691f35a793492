import type { Point, Stage } from "../stage";
import { common, overlap, without } from "./boxes";
import { blockedColour, colourOf, freeColour } from "./colours";
import type { Cut } from "./cut";
import type { Box } from "./data";
import { Quads } from "./quads";
import { boxesOf, countOf, type Group, type Space, tileLayer } from "./space";
import { Surface } from "./surface";

/** When one agent has more boxes than this to draw, a coarser layer is drawn. */
const mostBoxes = 150_000;
export const kinds = ["none", "blocked", "free", "boxes"] as const;
export const colourings = ["state", "region", "component", "area", "sublevel"] as const;

export interface Style {
  kind: (typeof kinds)[number];
  colouring: (typeof colourings)[number];
  layer: number;
  /** The one component to draw of free cells and boxes, or null for all. */
  component: number | null;
}

function colourIn({ colouring }: Style, group: Group, sublevel: number): number {
  if (colouring === "sublevel") return colourOf(sublevel);
  if (group.kind === "blocked") return blockedColour;
  return colouring === "state" ? freeColour : colourOf(group[colouring]);
}

/** A part of the shown volumes. */
interface Piece {
  box: Box;
  sublevel: number;
}

/** The volumes of the sublevels that are switched on, as disjoint boxes. Shared space goes to the first. */
function piecesOf(coverage: Box[][], sublevels: boolean[]): Piece[] {
  const pieces: Piece[] = [];
  coverage.forEach((volumes, sublevel) => {
    for (const volume of sublevels[sublevel] ? volumes : []) {
      const taken = pieces.filter(({ box }) => overlap(box, volume));
      const own = taken.reduce((left, other) => left.flatMap((box) => without(box, other.box)), [volume]);
      pieces.push(...own.map((box) => ({ box, sublevel })));
    }
  });
  return pieces;
}

/** One agent's cells in the scene. Boxes are drawn whole, since a `Surface` shows only the nearest face. */
export class AgentCells {
  /** What is drawn, which may be coarser than what was asked for. */
  style: Style | null = null;
  /** False when even the coarsest style has too many boxes, so that only the cut shows them. */
  whole = true;
  readonly body: Surface;
  readonly cap: Surface;
  private readonly origin: number[];
  /** The groups that are drawn, each with the pieces that it reaches into. */
  private drawn: { group: Group; pieces: Piece[] }[] = [];

  constructor(
    stage: Stage,
    cut: Cut,
    public space: Space,
  ) {
    const { voxelSize } = space.data;
    this.origin = stage.frame.min.map((value) => Math.round(value / voxelSize));
    [this.body, this.cap] = [new Surface(stage, cut.planes, "cells"), new Surface(stage, [], "cap")];
    for (const { group } of [this.body, this.cap]) {
      group.position.copy(stage.place(this.origin.map((value) => value * voxelSize) as Point));
      group.scale.copy(stage.mirror).multiplyScalar(voxelSize);
    }
  }

  /** `sublevels` tells which are switched on. */
  show(space: Space, wanted: Style | null, sublevels: boolean[]): void {
    this.space = space;
    this.body.show([]);
    [this.style, this.whole, this.drawn] = [null, true, []];
    if (!wanted || wanted.kind === "none") return;
    const style = (this.style = { ...wanted, layer: Math.max(wanted.layer, space.data.finestLayer) });
    const pieces = piecesOf(space.data.coverage, sublevels);
    // Counting is far quicker than building, so only the layer that fits is built.
    for (; ; ++style.layer) {
      this.drawn = space
        .groups(wanted.kind, style.layer)
        .filter(({ component }) => (style.component ?? component) === component)
        .map((group) => ({ group, pieces: pieces.filter(({ box }) => overlap(box, group.hull)) }))
        .filter((one) => one.pieces.length > 0);
      if (this.drawn.reduce((sum, { group }) => sum + countOf(group), 0) <= mostBoxes) break;
      this.whole = style.kind !== "boxes" && style.layer < tileLayer;
      if (!this.whole) return;
    }
    const quads = new Quads(this.origin);
    this.forEachBox(style, null, (box, colour, spacing) => quads.addBox(box, colour, spacing));
    this.body.show([quads.geometry()]);
  }

  /** Closes the cells that the plane cuts open. */
  showCut({ axis, at, flipped }: Cut): void {
    if (!this.style || axis === null) return this.cap.show([]);
    const plane = at / this.space.data.voxelSize;
    const slice = [-Infinity, -Infinity, -Infinity, Infinity, Infinity, Infinity];
    slice[axis] = flipped ? Math.floor(plane) : Math.ceil(plane) - 1;
    slice[axis + 3] = slice[axis] + 1;
    const quads = new Quads(this.origin);
    this.forEachBox(this.style, slice, (box, colour, spacing) => quads.add(box, axis, plane, colour, spacing));
    this.cap.show([quads.geometry()]);
  }

  /** Visits the drawn boxes, or those that reach into `window`, each with its colour and its spacing for `Quads`. */
  private forEachBox(style: Style, window: Box | null, visit: (...painted: [Box, number, number]) => void): void {
    for (const { group, pieces } of this.drawn) {
      if (window && !overlap(group.hull, window)) continue;
      const spacing = group.kind === "boxes" ? 0 : 2 ** group.layer;
      const boxes = boxesOf(group);
      for (const piece of pieces) {
        const colour = colourIn(style, group, piece.sublevel);
        for (const whole of boxes) {
          const box = common(whole, piece.box);
          if (box && (!window || overlap(box, window))) visit(box, colour, spacing);
        }
      }
    }
  }
}
