// Puts a walker's point on the ground, as `Ground::foothold` in libnav/world/graph/ground.cpp does. The page has no
// baked heights, so it takes them from the triangles.

import { middleOf, type Point } from "../stage";
import { cube } from "./boxes";
import type { Variant } from "./model";
import type { Space } from "./space";

/** The corners of the triangles are floats, so a floor on the lattice may seem this many voxels off it. */
const rounding = 1e-3;

/** The heights at a point of the floors in its column of voxels, the highest first. All are in voxels. */
function floorsAt({ geometry, frame, spaces }: Variant, space: Space, at: number[]): number[] {
  const { voxelSize, walk, up = 1 } = space.data;
  const [middle, across, agent] = [middleOf(frame), 3 - up, 1 << spaces.indexOf(space) % 32];
  const steepest = Math.tan((((walk?.slope ?? 0) + 0.01) * Math.PI) / 180);
  const [left, front] = [Math.floor(at[0]), Math.floor(at[across])];
  const samples = [0.01, 0.5, 0.99].flatMap((x) => [0.01, 0.5, 0.99].map((y) => [left + x, front + y]));
  const coordinate = (corner: number, axis: number): number =>
    (geometry.corners[3 * corner + axis] + middle[axis]) / voxelSize;
  const found: { top: number; height: number }[] = [];
  for (const { indices } of geometry.parts.filter(({ agents }) => (agents & agent) !== 0)) {
    for (let i = 0; i < indices.length; i += 3) {
      const along = (axis: number): number[] => [0, 1, 2].map((corner) => coordinate(indices[i + corner], axis));
      const x = along(0);
      if (Math.max(...x) < left || Math.min(...x) > left + 1) continue;
      const [y, z] = [along(across), along(up)];
      const area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
      const shares = ([u, v]: number[]): number[] =>
        [0, 1, 2].map((k) => {
          const [a, b] = [(k + 1) % 3, (k + 2) % 3];
          return ((x[a] - u) * (y[b] - v) - (x[b] - u) * (y[a] - v)) / area;
        });
      const heightAt = (place: number[]): number => shares(place).reduce((sum, share, k) => sum + share * z[k], 0);
      const inside = samples.filter((sample) => shares(sample).every((share) => share >= 0));
      if (area === 0 || inside.length === 0) continue;
      const [u, v] = [at[0], at[across]];
      const height = heightAt([u, v]);
      if (Math.hypot(heightAt([u + 1, v]) - height, heightAt([u, v + 1]) - height) > steepest) continue;
      found.push({ top: Math.max(...inside.map(heightAt)), height });
    }
  }
  // Of the triangles that are within a step of each other, the topmost is the floor.
  let last = Infinity;
  const floors: number[] = [];
  for (const { top, height } of found.sort((a, b) => b.top - a.top)) {
    if (last - top <= (walk?.step ?? 0) / voxelSize + rounding) continue;
    floors.push(height);
    last = top;
  }
  return floors;
}

/** Returns the point itself unless the agent walks, and has ground within a step of it. */
export function onGround(variant: Variant, space: Space, point: Point): Point {
  const { voxelSize, walk, afoot, up = 1 } = space.data;
  if (!walk || !afoot) return point;
  const step = walk.step / voxelSize;
  const at = point.map((value) => value / voxelSize);
  const holds = (level: number): boolean => {
    const [x, y, z] = at.map((value, axis) => (axis === up ? level : Math.floor(value)));
    const group = space.find("boxes", cube(x, y, z, 1))?.group;
    return group !== undefined && afoot[group.area];
  };
  let floors = floorsAt(variant, space, at);
  if (variant.geometry.empty) {
    // The ground's voxels end less than a voxel short of a step above the floor.
    const levels = Array.from({ length: 2 * Math.ceil(step) + 2 }, (_, i) => Math.floor(at[up]) - 1 + i);
    floors = levels.filter((level) => holds(level) && !holds(level + 1)).map((level) => level + 1 - Math.floor(step));
  }
  const away = (height: number): number => Math.abs(height - at[up]);
  for (const floor of floors.filter((one) => away(one) <= step + 1 / 128).sort((a, b) => away(a) - away(b))) {
    if (away(floor) < 1 / 32 && holds(Math.floor(at[up]))) return point;
    for (let tried = 0; tried <= 2 * step; ++tried) {
      const level = Math.floor(floor + rounding) + (tried % 2 === 0 ? -tried / 2 : (tried + 1) / 2);
      if (!holds(level)) continue;
      const height = Math.min(Math.max(floor, level + rounding), level + 1 - rounding) * voxelSize;
      return point.map((value, axis) => (axis === up ? height : value)) as Point;
    }
  }
  return point;
}
