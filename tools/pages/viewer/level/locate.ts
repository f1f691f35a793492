// The page's `navquery locate`. It follows libnav/query/spatial/points.cpp, and the page tests compare the two.

import type { Extent, Point } from "../stage";
import { cube, holds } from "./boxes";
import type { Box, SublevelData } from "./data";
import { onGround } from "./foothold";
import type { Variant } from "./model";
import { type Group, rootLayer, type Space, tileLayer, voxelLimit } from "./space";

/** A point within this many voxels of a free voxel is in it, as in libnav/world/graph/place.h. */
const touching = 1e-6;

/** A voxel, and the largest free node that holds it or else its blocked node. */
export interface Cell {
  voxel: number[];
  layer: number;
  node: Box;
  address: string;
  mortonCode: number;
}

export type Location = { sublevels: string[] } & (
  | { state: "outside" | "not_loaded" }
  /** The point is in a loaded volume, beyond the part of the world that the page has. */
  | { state: "beyond_page" }
  /** A large world's page lacks the smallest free nodes, so a point in none of the others is `too_fine` to tell. */
  | ({ state: "blocked" | "partly_blocked" | "too_fine" } & Cell)
  /** A large world's page may lack the search box. */
  | ({ state: "free"; group: Group; box?: Box } & Cell)
);

function octalDigits(voxel: number[], from: number, to: number): string {
  let digits = "";
  for (let layer = from - 1; layer >= to; --layer) {
    digits += voxel.reduce((sum, value, axis) => sum + ((((value + voxelLimit) >> layer) & 1) << axis), 0);
  }
  return digits;
}

function nodeAt(voxel: number[], layer: number): Box {
  const [x, y, z] = voxel.map((value) => Math.floor(value / 2 ** layer) * 2 ** layer);
  return cube(x, y, z, 2 ** layer);
}

function cellAt(voxel: number[], layer: number): Cell {
  const mortonCode = parseInt(octalDigits(voxel, tileLayer, 0), 8);
  return { voxel, layer, node: nodeAt(voxel, layer), address: octalDigits(voxel, rootLayer, layer), mortonCode };
}

function contains({ min, max }: Extent, point: Point, slack: number): boolean {
  return point.every((value, axis) => min[axis] - slack <= value && value <= max[axis] + slack);
}

/** The voxels whose centres lie in a volume. */
function voxelsIn({ min, max }: Extent, voxelSize: number): Box {
  const [low, high] = [min, max].map((corner) => corner.map((value) => value / voxelSize - 0.5));
  return [...low.map(Math.ceil), ...high.map((value) => Math.floor(value) + 1)];
}

/** The voxel that a point lies in, and then those whose faces it touches. */
function voxelsAt(point: Point, voxelSize: number): number[][] {
  const at = point.map((value) => value / voxelSize);
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((corner) =>
    at.map((value, axis) => Math.floor(value + ((corner >> axis) & 1 ? touching : -touching))),
  );
  return [...new Map([at.map(Math.floor), ...corners].map((voxel) => [voxel.join(), voxel])).values()];
}

/** `blockedLayer` is the layer of the node to give for blocked space. */
export function locate(variant: Variant, space: Space, point: Point, blockedLayer = 0): Location {
  const { level } = variant;
  const { voxelSize, known, finestLayer } = space.data;
  const loadedNames = new Set(level.sublevels.map(({ name }) => name));
  const loaded = level.baked.filter(({ name }) => loadedNames.has(name));
  const those = (sublevels: SublevelData[], test: (volume: Extent) => boolean): string[] =>
    sublevels.filter(({ volumes }) => volumes.some(test)).map(({ name }) => name);
  const holdsPoint = (volume: Extent): boolean => contains(volume, point, 0);
  const sublevels = those(level.baked, holdsPoint);
  const layer = Math.max(blockedLayer, finestLayer);

  const voxels = voxelsAt(onGround(variant, space, point), voxelSize);
  for (const voxel of voxels) {
    const holdsVoxel = (volume: Extent): boolean => holds(voxelsIn(volume, voxelSize), voxel);
    if (those(loaded, holdsVoxel).length === 0) continue;
    if (!holds(known, voxel)) return { state: "beyond_page", sublevels };
    const group = space.find("free", nodeAt(voxel, 0))?.group;
    if (group && group.layer >= blockedLayer) {
      const box = space.find("boxes", nodeAt(voxel, 0))?.box;
      const holders = those(level.baked, (volume) => holdsPoint(volume) || holdsVoxel(volume));
      return { state: "free", sublevels: holders, ...cellAt(voxel, group.layer), group, box };
    }
    if (layer === 0) continue;
    const cell = cellAt(voxel, layer);
    const mixed = blockedLayer > 0 && (space.find("free", cell.node) ?? space.find("boxes", cell.node));
    return { state: mixed ? "partly_blocked" : finestLayer > 0 ? "too_fine" : "blocked", sublevels, ...cell };
  }
  const touches = (volume: Extent): boolean => contains(volume, point, touching * voxelSize);
  if (those(loaded, touches).length > 0) return { state: "blocked", sublevels, ...cellAt(voxels[0], blockedLayer) };
  return { state: those(level.baked, touches).length > 0 ? "not_loaded" : "outside", sublevels };
}
