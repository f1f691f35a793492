// One agent's octree, as tools/navquery/view/level_cells.cpp packs it.

import { bytesOf } from "../../shared/data";
import { cube, holds, moved, overlap } from "./boxes";
import type { AgentData, Box } from "./data";

export const tileLayer = 6;
const rootLayer = 27;
const voxelLimit = 2 ** (rootLayer - 1);

export interface Region {
  number: number;
  component: number;
  area: number;
  /** Counted from the cell's corner. */
  boxes: Box[];
}

/** As in libnav/voxel/tile_octree.h: each byte of a word is the mask of one node's children. */
interface Tile {
  /** Counted from the cell's corner. */
  extent: Box;
  /** The root's two words, each brick's two, then each leaf's one. */
  words: Uint8Array;
  bricks: number;
}

/** A tile, or an open node of at least that size. */
export interface Cell {
  node: Box;
  layer: number;
  tile: Tile | null;
  regions: Region[];
}

class Reader {
  private at = 0;
  constructor(private readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }
  number(): number {
    const byte = this.bytes[this.at++];
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }
  box(): Box {
    return [this.number(), this.number(), this.number(), this.number(), this.number(), this.number()];
  }
  take(count: number): Uint8Array {
    return this.bytes.subarray(this.at, (this.at += count));
  }
}

function readTile(reader: Reader): Tile {
  const [extent, bricks, leaves] = [reader.box(), reader.number(), reader.number()];
  return { extent, bricks, words: reader.take(16 + 16 * bricks + 8 * leaves) };
}

function readCell(reader: Reader): Cell {
  const [x, y, z] = [0, 1, 2].map(() => reader.number() * 2 ** tileLayer - voxelLimit);
  const layer = reader.number();
  const tile = reader.number() === 1 ? readTile(reader) : null;
  const regions: Region[] = [];
  for (let count = reader.number(); count > 0; count = reader.number()) {
    const [number, component, area] = [reader.number(), reader.number(), reader.number()];
    regions.push({ number, component, area, boxes: Array.from({ length: count }, () => reader.box()) });
  }
  return { node: cube(x, y, z, 2 ** layer), layer, tile, regions };
}

export type NodeState = "free" | "blocked" | "partly blocked";
type Visit = (x: number, y: number, z: number, layer: number, state: NodeState) => void;

/** Visits a tile's nodes, counted from its corner, and splits none of `finest` or below. */
export function forEachNode({ words, bricks }: Tile, finest: number, visit: Visit): void {
  if (finest >= tileLayer) return visit(0, 0, 0, tileLayer, "partly blocked");
  // The root, bricks and leaves each lie in the order of this walk. They are of layers 6, 4 and 2.
  const next = [0, 16 + 16 * bricks, 16, 0];
  const walk = (x0: number, y0: number, z0: number, layer: number): void => {
    const at = next[layer / 2];
    const isLeaf = layer === 2;
    next[layer / 2] += isLeaf ? 8 : 16;
    const [half, quarter] = [1 << (layer - 1), 1 << (layer - 2)];
    for (let child = 0; child < 8; ++child) {
      const mixed = isLeaf ? 0 : words[at + child];
      const solid = words[at + child + (isLeaf ? 0 : 8)];
      const x1 = x0 + (child & 1) * half;
      const y1 = y0 + ((child >> 1) & 1) * half;
      const z1 = z0 + (child >> 2) * half;
      if ((mixed | solid) === 0) visit(x1, y1, z1, layer - 1, "free");
      else if (solid === 255) visit(x1, y1, z1, layer - 1, "blocked");
      else if (layer - 1 === finest) visit(x1, y1, z1, layer - 1, "partly blocked");
      else {
        for (let bit = 0; bit < 8; ++bit) {
          const x = x1 + (bit & 1) * quarter;
          const y = y1 + ((bit >> 1) & 1) * quarter;
          const z = z1 + (bit >> 2) * quarter;
          if (((mixed >> bit) & 1) === 0) visit(x, y, z, layer - 2, (solid >> bit) & 1 ? "blocked" : "free");
          else if (layer - 2 === finest) visit(x, y, z, layer - 2, "partly blocked");
          else walk(x, y, z, layer - 2);
        }
      }
    }
  };
  walk(0, 0, 0, tileLayer);
}

/** What `navquery locate` says of a voxel. */
export interface Location {
  state: NodeState;
  layer: number;
  node: Box;
  address: string;
  mortonCode: number;
  /** Of a free voxel, unless a large world's page lacks it. */
  home?: { region: Region; box: Box };
}

function octalPath(voxel: number[], from: number, to: number): string {
  let digits = "";
  for (let layer = from - 1; layer >= to; --layer) {
    digits += voxel.reduce((sum, value, axis) => sum + ((((value + voxelLimit) >> layer) & 1) << axis), 0);
  }
  return digits;
}

export class Space {
  readonly cells: Cell[] = [];

  constructor(readonly data: AgentData) {
    const reader = new Reader(new Uint8Array(bytesOf(data.cells)));
    while (!reader.done) this.cells.push(readCell(reader));
  }

  /** The sublevels whose volumes hold a voxel. */
  sublevelsAt(voxel: number[]): number[] {
    return this.data.coverage.flatMap((boxes, sublevel) => (boxes.some((box) => holds(box, voxel)) ? sublevel : []));
  }

  /** The largest free node that holds a voxel, or else its node of layer `finest`; null outside the volumes. */
  locate(voxel: number[], finest: number): Location | null {
    if (this.sublevelsAt(voxel).length === 0) return null;
    const cell = this.cells.find(({ node }) => holds(node, voxel));
    const found: { state: NodeState; layer: number; home?: Location["home"] } = { state: "blocked", layer: finest };
    if (cell) {
      const local = voxel.map((value, axis) => value - cell.node[axis]);
      const note: Visit = (x, y, z, layer, state) => {
        if (!holds(cube(x, y, z, 2 ** layer), local)) return;
        Object.assign(found, { state, layer: state === "free" ? layer : finest });
      };
      if (cell.tile) forEachNode(cell.tile, finest, note);
      else note(0, 0, 0, cell.layer, "free");
      for (const region of cell.regions) {
        const box = region.boxes.find((candidate) => holds(candidate, local));
        if (box && found.state === "free") found.home = { region, box: moved(box, cell.node) };
      }
    }
    const [x, y, z] = voxel.map((value) => (value >> found.layer) << found.layer);
    return {
      ...found,
      node: cube(x, y, z, 2 ** found.layer),
      address: octalPath(voxel, rootLayer, found.layer),
      mortonCode: parseInt(octalPath(voxel, tileLayer, 0), 8),
    };
  }

  cellsIn(window: Box): Cell[] {
    return this.cells.filter(({ node }) => overlap(node, window));
  }
}
