import { BufferGeometry, LineBasicMaterial, LineSegments, type Vector3 } from "three";

import { edgesOf } from "../overlays/boxes";
import type { Extent, Stage } from "../stage";

/** The ends of a box's twelve edges, in the scene. */
export function outlineOf(stage: Stage, { min, max }: Extent): Vector3[] {
  return edgesOf(stage.place(min), stage.place(max)).flat();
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

  /** Replaces the lines. `ends` has two points for each. */
  show(ends: Vector3[]): void {
    this.lines.geometry.dispose();
    this.lines.geometry = new BufferGeometry().setFromPoints(ends);
  }
}
