import { BufferGeometry, LineBasicMaterial, LineSegments, type Vector3 } from "three";

import type { Extent, Point, Stage } from "../stage";

/** The ends of a box's twelve edges, in the scene. */
export function edgesOf(stage: Stage, { min, max }: Extent): Vector3[] {
  const corner = (bits: number): Vector3 =>
    stage.place(min.map((low, axis) => ((bits >> axis) & 1 ? max[axis] : low)) as Point);
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) =>
    [1, 2, 4].flatMap((step) => (bits & step ? [] : [corner(bits), corner(bits | step)])),
  );
}

/** Lines of one colour, which walls hide unless they are `onTop`. */
export class Outlines {
  readonly lines: LineSegments;

  constructor(stage: Stage, colour: number, opacity: number, onTop = false) {
    const material = new LineBasicMaterial({ color: colour, opacity, transparent: true, depthTest: !onTop });
    this.lines = new LineSegments(new BufferGeometry().setFromPoints([]), material);
    this.lines.renderOrder = onTop ? 1 : 0;
    stage.scene.add(this.lines);
  }

  /** Two ends for each, in place of those before. */
  show(ends: Vector3[]): void {
    this.lines.geometry.dispose();
    this.lines.geometry = new BufferGeometry().setFromPoints(ends);
  }
}
