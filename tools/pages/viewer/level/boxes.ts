import type { Extent, Point } from "../stage";
import type { Box } from "./data";

export function cube(x: number, y: number, z: number, size: number): Box {
  return [x, y, z, x + size, y + size, z + size];
}

export function overlap(a: Box, b: Box): boolean {
  return a[0] < b[3] && b[0] < a[3] && a[1] < b[4] && b[1] < a[4] && a[2] < b[5] && b[2] < a[5];
}

/** The voxels that both boxes have, or null if there are none. */
export function common(a: Box, b: Box): Box | null {
  return overlap(a, b) ? a.map((value, i) => (i < 3 ? Math.max(value, b[i]) : Math.min(value, b[i]))) : null;
}

/** Disjoint boxes with the voxels of `box` that are not in `hole`. */
export function without(box: Box, hole: Box): Box[] {
  const inner = common(box, hole);
  if (!inner) return [box];
  const rest = [...box];
  return inner.flatMap((bound, side) => {
    if (rest[side] === bound) return [];
    const slab = [...rest];
    slab[(side + 3) % 6] = rest[side] = bound;
    return [slab];
  });
}

export function holds(box: Box, voxel: number[]): boolean {
  return voxel.every((value, axis) => box[axis] <= value && value < box[axis + 3]);
}

export function extentOf(box: Box, voxelSize: number): Extent {
  const scaled = box.map((value) => value * voxelSize);
  return { min: scaled.slice(0, 3) as Point, max: scaled.slice(3) as Point };
}
