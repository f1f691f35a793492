// One agent's space as labelled boxes, which tools/navquery/view/level_cells.cpp packs.

import { bytesOf } from "../../shared/data";
import { cube, holds, overlap } from "./boxes";
import type { AgentData, Box } from "./data";

export const tileLayer = 6;
const rootLayer = 27;
const voxelLimit = 2 ** (rootLayer - 1);

/** "boxes" are those that the default finder searches, and "cells" are the octree's tiles and open nodes. */
const kinds = ["blocked", "free", "boxes", "cells"] as const;
export type Kind = (typeof kinds)[number];

/** Boxes with the same labels that start in the same tile. They stay packed until they are needed. */
export interface Group {
  kind: Kind;
  /** The layer of the octree nodes that the boxes are made of. */
  layer: number;
  region: number;
  component: number;
  area: number;
  /** A box from the tile's lowest corner that encloses the group's boxes. */
  hull: Box;
  bytes: Uint8Array;
}

class Reader {
  private at = 0;
  constructor(private readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }
  /** Each byte has two bits of each of three numbers, and has bit 6 set if another byte follows. */
  triple(): number[] {
    const byte = this.bytes[this.at++];
    const [a, b, c] = byte < 64 ? [0, 0, 0] : this.triple();
    return [4 * a + (byte & 3), 4 * b + ((byte >> 2) & 3), 4 * c + ((byte >> 4) & 3)];
  }
  take(count: number): Uint8Array {
    return this.bytes.subarray(this.at, (this.at += count));
  }
}

function readGroup(reader: Reader): Group {
  const corner = reader.triple().map((tile) => tile * 2 ** tileLayer - voxelLimit);
  const hull = [...corner, ...reader.triple().map((last, axis) => corner[axis] + last + 1)];
  const [[kind, layer, area], [region, component, length]] = [reader.triple(), reader.triple()];
  return { kind: kinds[kind], layer, region, component, area, hull, bytes: reader.take(length) };
}

export function boxesOf({ hull, bytes }: Group): Box[] {
  const boxes: Box[] = [];
  let start = 0;
  for (const reader = new Reader(bytes); !reader.done; ) {
    const [step, size] = [reader.triple(), reader.triple()];
    start += step[0] + 4 * step[1] + 16 * step[2];
    const [x, y, z] = [hull[0] + (start & 63), hull[1] + ((start >> 6) & 63), hull[2] + (start >> 12)];
    boxes.push([x, y, z, x + size[0] + 1, y + size[1] + 1, z + size[2] + 1]);
  }
  return boxes;
}

/** What `navquery locate` says of a voxel. */
export interface Location {
  state: string;
  layer: number;
  node: Box;
  address: string;
  mortonCode: number;
  /** The labels of a free voxel. */
  group?: Group;
  /** The search box of a free voxel, which a large world's page may lack. */
  box?: Box;
}

function octalDigits(voxel: number[], from: number, to: number): string {
  let digits = "";
  for (let layer = from - 1; layer >= to; --layer) {
    digits += voxel.reduce((sum, value, axis) => sum + ((((value + voxelLimit) >> layer) & 1) << axis), 0);
  }
  return digits;
}

function nodeAt(voxel: number[], layer: number): Box {
  const [x, y, z] = voxel.map((value) => (value >> layer) << layer);
  return cube(x, y, z, 2 ** layer);
}

export class Space {
  private readonly all: Group[] = [];

  constructor(readonly data: AgentData) {
    const reader = new Reader(new Uint8Array(bytesOf(data.cells)));
    while (!reader.done) this.all.push(readGroup(reader));
  }

  /** The groups that show a kind of space at a layer. Only blocked and free space depend on the layer. */
  groups(kind: Kind, layer = 0): Group[] {
    const ofKind = this.all.filter((group) => group.kind === kind);
    if (kind === "blocked") return ofKind.filter((group) => group.layer === layer);
    return kind === "free" ? ofKind.filter((group) => group.layer >= layer) : ofKind;
  }

  /** The sublevels whose volumes hold a voxel. */
  sublevelsAt(voxel: number[]): number[] {
    return this.data.coverage.flatMap((boxes, sublevel) => (boxes.some((box) => holds(box, voxel)) ? sublevel : []));
  }

  /** The largest free node that holds a voxel, or else its node of layer `finest`; null outside the volumes. */
  locate(voxel: number[], finest: number): Location | null {
    if (this.sublevelsAt(voxel).length === 0) return null;
    const group = this.find("free", finest, nodeAt(voxel, 0))?.group;
    const layer = group?.layer ?? finest;
    const node = nodeAt(voxel, layer);
    return {
      state: group ? "free" : this.blockedState(node),
      layer,
      node,
      address: octalDigits(voxel, rootLayer, layer),
      mortonCode: parseInt(octalDigits(voxel, tileLayer, 0), 8),
      group,
      box: group && this.find("boxes", 0, nodeAt(voxel, 0))?.box,
    };
  }

  private blockedState(node: Box): string {
    if (this.find("free", 0, node) ?? this.find("boxes", 0, node)) return "partly blocked";
    // A large world's page lacks the smallest free nodes, so it cannot tell that there are none.
    return this.data.finestLayer === 0 ? "blocked" : "has blocked voxels";
  }

  private find(kind: Kind, layer: number, within: Box): { group: Group; box: Box } | undefined {
    return this.groups(kind, layer)
      .filter(({ hull }) => overlap(hull, within))
      .flatMap((group) => boxesOf(group).map((box) => ({ group, box })))
      .find(({ box }) => overlap(box, within));
  }
}
