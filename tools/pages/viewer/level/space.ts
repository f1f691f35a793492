// One agent's space as labelled boxes, which tools/navquery/view/level_cells.cpp packs.

import { bytesOf } from "../../shared/data";
import { overlap } from "./boxes";
import type { AgentData, Box } from "./data";

export const tileLayer = 6;
export const rootLayer = 27;
export const voxelLimit = 2 ** (rootLayer - 1);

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
  /** The numbers of the last triple. A large world has millions of triples, so they get no arrays of their own. */
  a = 0;
  b = 0;
  c = 0;
  private at = 0;
  constructor(private readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }
  /** Each byte has two bits of each of three numbers, and has bit 6 set if another byte follows. */
  next(): void {
    this.a = this.b = this.c = 0;
    for (let byte = 64, scale = 1; byte >= 64; scale *= 4) {
      byte = this.bytes[this.at++];
      this.a += scale * (byte & 3);
      this.b += scale * ((byte >> 2) & 3);
      this.c += scale * ((byte >> 4) & 3);
    }
  }
  triple(): number[] {
    this.next();
    return [this.a, this.b, this.c];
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
  const reader = new Reader(bytes);
  for (let start = 0; !reader.done; ) {
    reader.next();
    start += reader.a + 4 * reader.b + 16 * reader.c;
    reader.next();
    const x = hull[0] + (start & 63);
    const y = hull[1] + ((start >> 6) & 63);
    const z = hull[2] + (start >> 12);
    boxes.push([x, y, z, x + reader.a + 1, y + reader.b + 1, z + reader.c + 1]);
  }
  return boxes;
}

/** Counts a group's boxes without unpacking them. Each is two triples, and a byte under 64 ends a triple. */
export function countOf({ bytes }: Group): number {
  let ends = 0;
  for (let at = 0; at < bytes.length; ++at) if (bytes[at] < 64) ++ends;
  return ends / 2;
}

export class Space {
  private readonly all: Group[] = [];

  constructor(readonly data: AgentData) {
    const reader = new Reader(new Uint8Array(bytesOf(data.cells)));
    while (!reader.done) this.all.push(readGroup(reader));
  }

  /** Whether all but the ground is blocked for the agent. The page then has no blocked cells. */
  get keepsToGround(): boolean {
    return this.data.walk !== undefined && !this.data.fly && !this.data.swim;
  }

  /** The groups that show a kind of space at a layer. Only blocked and free space depend on the layer. */
  groups(kind: Kind | "ground", layer = 0): Group[] {
    if (kind === "ground") return this.groups("boxes").filter(({ area }) => this.data.afoot?.[area]);
    const ofKind = this.all.filter((group) => group.kind === kind);
    if (kind === "blocked") return ofKind.filter((group) => group.layer === layer);
    return kind === "free" ? ofKind.filter((group) => group.layer >= layer) : ofKind;
  }

  /** A box of a kind that has a voxel of `within`. */
  find(kind: Kind, within: Box): { group: Group; box: Box } | undefined {
    for (const group of this.all) {
      if (group.kind !== kind || !overlap(group.hull, within)) continue;
      const box = boxesOf(group).find((one) => overlap(one, within));
      if (box) return { group, box };
    }
    return undefined;
  }
}
