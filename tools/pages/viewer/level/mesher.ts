// From an agent's octree to the faces that can be seen.

import { common, moved, overlap, without } from "./boxes";
import { blockedColour, colourOf, freeColour } from "./colours";
import type { Box } from "./data";
import type { Quads } from "./quads";
import { type Cell, forEachNode, type Region, type Space, tileLayer } from "./space";

export const kinds = ["none", "blocked", "free", "boxes"] as const;
export const colourings = ["state", "region", "component", "area", "sublevel"] as const;

export interface Style {
  kind: (typeof kinds)[number];
  colouring: (typeof colourings)[number];
  layer: number;
  /** Which are switched on. */
  sublevels: boolean[];
}

/** The cutting plane, in voxels, and the layer of voxels that it runs through. */
export interface Section {
  axis: number;
  at: number;
  voxel: number;
}

interface Piece {
  box: Box;
  sublevel: number;
}

/** A tile's nodes of one layer, each with 0, or with a colour and the layer of the larger node that it is part of. */
class Grid {
  readonly side: number;
  readonly labels: Int32Array;

  constructor(readonly layer: number) {
    this.side = 1 << (tileLayer - layer);
    this.labels = new Int32Array(this.side ** 3);
  }

  /** `box` counts nodes. */
  fill(box: Box, label: number): void {
    const { side, labels } = this;
    for (let z = box[2]; z < box[5]; ++z) {
      for (let y = box[1]; y < box[4]; ++y) {
        const row = (z * side + y) * side;
        for (let x = box[0]; x < box[3]; ++x) labels[row + x] = label;
      }
    }
  }

  /** The nodes that have any voxel of `box`. */
  touched(box: Box): Box {
    return box.map((value, i) => (i < 3 ? value >> this.layer : ((value - 1) >> this.layer) + 1));
  }

  /** The nodes whose lowest voxel within `extent` is in `box`. */
  sampled(box: Box, extent: Box): Box {
    return box.map((value, i) => (i < 3 && value <= extent[i] ? value >> this.layer : ((value - 1) >> this.layer) + 1));
  }
}

/** Makes the surface of what `style` shows or, given a section, only the faces in that plane. */
export class Mesher {
  /** The shown volumes. Where they overlap, the first has the voxels. */
  private readonly pieces: Piece[] = [];
  private readonly window: Box = [-Infinity, -Infinity, -Infinity, Infinity, Infinity, Infinity];
  private readonly colours: Grid;
  private readonly grid: Grid;
  private readonly faces = new Int32Array(4 ** tileLayer);

  constructor(
    private readonly space: Space,
    private readonly style: Style,
    private readonly quads: Quads,
    private readonly section: Section | null = null,
  ) {
    space.data.coverage.forEach((boxes, sublevel) => {
      if (!style.sublevels[sublevel]) return;
      const own = this.pieces.reduce((left, taken) => left.flatMap((box) => without(box, taken.box)), boxes);
      this.pieces.push(...own.map((box) => ({ box, sublevel })));
    });
    if (section) [this.window[section.axis], this.window[section.axis + 3]] = [section.voxel, section.voxel + 1];
    [this.colours, this.grid] = [new Grid(style.layer), new Grid(style.layer)];
  }

  /** Gives up, and returns false, beyond `mostFaces`. */
  run(mostFaces = Infinity): boolean {
    const { kind, layer } = this.style;
    if (kind === "blocked") for (const box of this.space.data.solid) this.addBox(box, this.pieces, null, 2 ** layer);
    for (const cell of this.space.cellsIn(this.window)) {
      const pieces = this.pieces.filter(({ box }) => overlap(box, cell.node));
      if (kind !== "boxes" && cell.tile) this.addTile(cell, cell.tile, pieces);
      else if (kind !== "blocked") {
        const spacing = kind === "free" ? 2 ** cell.layer : 0;
        for (const region of cell.regions) {
          for (const box of region.boxes) this.addBox(moved(box, cell.node), pieces, region, spacing);
        }
      }
      if (this.quads.count > mostFaces) return false;
    }
    return true;
  }

  private colour(region: Region | null, sublevel: number): number {
    const { colouring } = this.style;
    if (colouring === "sublevel") return colourOf(sublevel);
    if (region === null) return blockedColour;
    return colouring === "state" ? freeColour : colourOf(colouring === "region" ? region.number : region[colouring]);
  }

  private addBox(whole: Box, pieces: Piece[], region: Region | null, spacing: number): void {
    if (!overlap(whole, this.window)) return;
    for (const piece of pieces) {
      const box = common(whole, piece.box);
      if (!box || !overlap(box, this.window)) continue;
      const colour = this.colour(region, piece.sublevel);
      if (this.section) this.quads.add(box, this.section.axis, this.section.at, colour, spacing);
      else for (let side = 0; side < 6; ++side) this.quads.add(box, side % 3, box[side], colour, spacing);
    }
  }

  private addTile(cell: Cell, tile: NonNullable<Cell["tile"]>, pieces: Piece[]): void {
    const { grid } = this;
    // Only the voxels of shown volumes are drawn, so each piece is meshed alone.
    for (const { box, sublevel } of pieces) {
      const part = common(moved(box, cell.node, -1), tile.extent);
      const seen = part && common(part, moved(this.window, cell.node, -1));
      if (!part || !seen) continue;
      const nodes = grid.touched(seen);
      this.label(cell, tile, nodes, sublevel);
      const bounds = moved(part, cell.node);
      if (this.section) this.addFaces(cell, nodes, bounds, this.section.axis, nodes[this.section.axis], 0);
      else {
        for (let axis = 0; axis < 3; ++axis) {
          for (let slice = nodes[axis]; slice < nodes[axis + 3]; ++slice) {
            for (const towards of [-1, 1]) this.addFaces(cell, nodes, bounds, axis, slice, towards);
          }
        }
      }
    }
  }

  /** Fills the grid within `nodes`. */
  private label(cell: Cell, tile: NonNullable<Cell["tile"]>, nodes: Box, sublevel: number): void {
    const { grid, colours } = this;
    const { side, layer, labels } = grid;
    const free = this.style.kind === "free";
    const varied = free && cell.regions.length > 1;
    const plain = this.colour(free ? (cell.regions.at(0) ?? null) : null, sublevel);
    for (const region of varied ? cell.regions : []) {
      for (const box of region.boxes) {
        const sampled = common(colours.sampled(box, tile.extent), nodes);
        if (sampled) colours.fill(sampled, this.colour(region, sublevel));
      }
    }
    grid.fill(nodes, 0);
    forEachNode(tile, layer, (x0, y0, z0, nodeLayer, state) => {
      if ((state === "free") !== free) return;
      const size = 1 << nodeLayer;
      const mark = ((free ? nodeLayer : layer) + 1) << 24;
      const xEnd = Math.min((x0 + size) >> layer, nodes[3]);
      for (let z = Math.max(z0 >> layer, nodes[2]); z < Math.min((z0 + size) >> layer, nodes[5]); ++z) {
        for (let y = Math.max(y0 >> layer, nodes[1]); y < Math.min((y0 + size) >> layer, nodes[4]); ++y) {
          const row = (z * side + y) * side;
          for (let x = Math.max(x0 >> layer, nodes[0]); x < xEnd; ++x) {
            labels[row + x] = mark | (varied ? colours.labels[row + x] : plain);
          }
        }
      }
    });
  }

  /** The faces of one slice of nodes that are bare on side `towards`, or all of them for 0, merged into rectangles. */
  private addFaces(cell: Cell, nodes: Box, bounds: Box, axis: number, slice: number, towards: number): void {
    const { faces } = this;
    const { side, layer, labels } = this.grid;
    const [u, v] = [axis === 0 ? 1 : 0, axis === 2 ? 1 : 2];
    const [uStep, vStep, step] = [side ** u, side ** v, side ** axis];
    const [uFirst, uEnd, vFirst, vEnd] = [nodes[u], nodes[u + 3], nodes[v], nodes[v + 3]];
    const bare = towards === 0 || slice + towards < nodes[axis] || slice + towards >= nodes[axis + 3];
    let any = 0;
    for (let j = vFirst; j < vEnd; ++j) {
      for (let i = uFirst, at = slice * step + j * vStep + i * uStep; i < uEnd; ++i, at += uStep) {
        if (labels[at] !== 0 && (bare || labels[at + towards * step] === 0)) any = faces[j * side + i] = labels[at];
      }
    }
    if (any === 0) return;
    for (let j = vFirst; j < vEnd; ++j) {
      for (let i = uFirst; i < uEnd; ++i) {
        const label = faces[j * side + i];
        if (label === 0) continue;
        const [width, height] = takeRectangle(faces, j * side + i, side, uEnd - i, vEnd - j);
        const box = [0, 0, 0, 0, 0, 0];
        [box[u], box[u + 3], box[v], box[v + 3]] = [i, i + width, j, j + height];
        [box[axis], box[axis + 3]] = [slice, slice + 1];
        for (let k = 0; k < 6; ++k) {
          box[k] = Math.min(Math.max((box[k] << layer) + cell.node[k % 3], bounds[k % 3]), bounds[(k % 3) + 3]);
        }
        const at = this.section?.at ?? box[towards < 0 ? axis : axis + 3];
        this.quads.add(box, axis, at, label & 0xffffff, 1 << ((label >> 24) - 1));
      }
    }
  }
}

/** Clears a large rectangle of equal labels from `first` on, and returns its width and height. */
function takeRectangle(faces: Int32Array, first: number, side: number, widest: number, highest: number): number[] {
  const label = faces[first];
  const run = (row: number, most: number): number => {
    let length = 0;
    while (length < most && faces[first + row * side + length] === label) ++length;
    return length;
  };
  const width = run(0, widest);
  let height = 1;
  while (height < highest && run(height, width) === width) ++height;
  for (let row = 0; row < height; ++row) faces.fill(0, first + row * side, first + row * side + width);
  return [width, height];
}
