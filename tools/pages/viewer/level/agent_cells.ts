import type { Point, Stage } from "../stage";
import { common, overlap, without } from "./boxes";
import { blockedColour, colourOf, freeColour, groundColour } from "./colours";
import type { Cut } from "./cut";
import type { Box } from "./data";
import { Quads } from "./quads";
import { boxesOf, countOf, type Group, type Space, tileLayer } from "./space";
import { Surface } from "./surface";

/** When one agent has more boxes than this to draw, a coarser layer is drawn, so that the page keeps answering. */
const mostBoxes = { withCard: 150_000, inSoftware: 40_000 };
export const kinds = ["none", "blocked", "free", "boxes", "ground"] as const;
/** These kinds are drawn as the boxes that are searched, so no layer applies to them. */
export const isBoxed = (kind: Style["kind"]): boolean => kind === "boxes" || kind === "ground";
export const colourings = ["state", "region", "component", "area", "sublevel"] as const;

export interface Style {
  kind: (typeof kinds)[number];
  colouring: (typeof colourings)[number];
  layer: number;
  /** The one component to draw of free cells and boxes, or null for all. */
  component: number | null;
}

function colourIn({ kind, colouring }: Style, group: Group, sublevel: number): number {
  if (colouring === "sublevel") return colourOf(sublevel);
  if (group.kind === "blocked") return blockedColour;
  if (colouring !== "state") return colourOf(group[colouring]);
  return kind === "ground" ? groundColour : freeColour;
}

/** A part of the shown volumes. */
interface Piece {
  box: Box;
  sublevel: number;
}

/** A group, with the pieces that it reaches into. */
interface Drawn {
  group: Group;
  pieces: Piece[];
}

type Visitor = (box: Box, colour: number, spacing: number) => void;

/** Visits the boxes that reach into `window`, or all. */
function forEachBox(drawn: Drawn[], style: Style, window: Box | null, visit: Visitor): void {
  for (const { group, pieces } of drawn) {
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
  private readonly mostBoxes: number;
  /** The groups whose cross-sections close the cut. */
  private atCut: Drawn[] = [];

  constructor(
    stage: Stage,
    cut: Cut,
    public space: Space,
  ) {
    const { voxelSize } = space.data;
    this.mostBoxes = stage.inSoftware ? mostBoxes.inSoftware : mostBoxes.withCard;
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
    [this.style, this.whole, this.atCut] = [null, true, []];
    if (!wanted || wanted.kind === "none") return;
    const style = (this.style = { ...wanted, layer: Math.max(wanted.layer, space.data.finestLayer) });
    const pieces = piecesOf(space.data.coverage, sublevels);
    const { kind } = wanted;
    const drawnAt = (layer: number): Drawn[] =>
      space
        .groups(kind, layer)
        .filter(({ component }) => (style.component ?? component) === component)
        .map((group) => ({ group, pieces: pieces.filter(({ box }) => overlap(box, group.hull)) }))
        .filter((one) => one.pieces.length > 0);
    let drawn = (this.atCut = drawnAt(style.layer));
    // Counting is far quicker than building, so only the layer that fits is built.
    while (drawn.reduce((sum, { group }) => sum + countOf(group), 0) > this.mostBoxes) {
      this.whole = !isBoxed(kind) && style.layer < tileLayer;
      if (!this.whole) return;
      drawn = drawnAt(++style.layer);
      // Finer free cells cover the coarser ones, so the cut keeps them. Finer blocked cells would leave holes.
      if (kind === "blocked") this.atCut = drawn;
    }
    const quads = new Quads(this.origin);
    forEachBox(drawn, style, null, (box, colour, spacing) => quads.addBox(box, colour, spacing));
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
    forEachBox(this.atCut, this.style, slice, (box, colour, spacing) => quads.add(box, axis, plane, colour, spacing));
    this.cap.show([quads.geometry()]);
  }
}
