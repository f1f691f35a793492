import { Raycaster, Vector3 } from "three";

import type { Point, Stage } from "../stage";
import type { AgentData } from "./data";
import type { Walls } from "./walls";

/** The 26 directions from a voxel to its neighbours. */
const directions = Array.from({ length: 27 }, (_, i) => new Vector3(i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)))
  .map((offset) => offset.subScalar(1).normalize())
  .filter((direction) => direction.lengthSq() > 0);

/**
 * Finds a free point in front of a wall, since the wall's own voxels are always blocked. It looks straight out from the
 * wall first, then aslant, as it must in a corner, and never through another wall.
 */
export function freePointBeside(
  stage: Stage,
  walls: Walls,
  { at, normal }: { at: Vector3; normal: Vector3 },
  { reach, voxelSize }: AgentData,
  isFree: (point: Point) => boolean,
): Point | undefined {
  const start = at.clone().addScaledVector(normal, voxelSize / 100);
  const aslant = directions.filter((one) => one.dot(normal) > 0.3).sort((a, b) => b.dot(normal) - a.dot(normal));
  for (const direction of [normal, ...aslant]) {
    // A voxel is blocked if any part of it is within the agent's reach of a wall.
    const farthest = (reach + Math.sqrt(3) * voxelSize) / direction.dot(normal);
    for (let along = voxelSize / 2; along <= farthest + voxelSize / 2; along += voxelSize / 2) {
      const point = stage.pointAt(start.clone().addScaledVector(direction, along));
      if (!isFree(point)) continue;
      if (!walls.blocks(new Raycaster(start, direction), along)) return point;
      break;
    }
  }
  return undefined;
}
