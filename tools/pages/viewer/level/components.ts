import { type Extent, middleOf, type Point } from "../stage";
import { extentOf } from "./boxes";
import type { Box } from "./data";
import { boxesOf, type Space } from "./space";

/** The part of a connected piece of free space that the page has. */
export interface Component {
  space: Space;
  number: number;
  voxels: number;
  extent: Extent;
  /** The middle of its largest box. The middle of its extent may well lie in a wall. */
  inside: Point;
}

const measured = new WeakMap<Space, Component[]>();

function measure(space: Space): Component[] {
  const sums = new Map<number, { voxels: number; hull: Box; largest: Box; most: number }>();
  for (const group of space.groups("free")) {
    for (const box of boxesOf(group)) {
      const voxels = (box[3] - box[0]) * (box[4] - box[1]) * (box[5] - box[2]);
      const sum = sums.get(group.component) ?? { voxels: 0, hull: [...box], largest: box, most: 0 };
      if (sum.voxels === 0) sums.set(group.component, sum);
      sum.voxels += voxels;
      if (voxels > sum.most) [sum.largest, sum.most] = [box, voxels];
      for (let axis = 0; axis < 3; ++axis) {
        sum.hull[axis] = Math.min(sum.hull[axis], box[axis]);
        sum.hull[axis + 3] = Math.max(sum.hull[axis + 3], box[axis + 3]);
      }
    }
  }
  const { voxelSize } = space.data;
  const components = [...sums].map(([number, { voxels, hull, largest }]): Component => {
    return { space, number, voxels, extent: extentOf(hull, voxelSize), inside: middleOf(extentOf(largest, voxelSize)) };
  });
  return components.sort((a, b) => b.voxels - a.voxels || a.number - b.number);
}

/** The largest comes first. */
export function componentsOf(space: Space): Component[] {
  const components = measured.get(space) ?? measure(space);
  measured.set(space, components);
  return components;
}
