import { type Color, Vector3 } from "three";

import type { Stage } from "../stage";
import { Overlay, type Style } from "./overlay";

/** The twelve edges of the unit cube. */
const edges = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) =>
  [1, 2, 4]
    .filter((axis) => (corner & axis) === 0)
    .map((axis) => [corner, corner | axis].map((end) => new Vector3(end & 1, (end >> 1) & 1, end >> 2))),
);

export function edgesOf(min: Vector3, max: Vector3): Vector3[][] {
  return edges.map((edge) => edge.map((end) => max.clone().sub(min).multiply(end).add(min)));
}

const vertex = "gl_Position = projectionMatrix * modelViewMatrix * vec4(mix(first.xyz, second.xyz, position), 1.0);";

/** Thin outlines, cheap enough for tens of thousands. */
export class Boxes extends Overlay {
  constructor(stage: Stage, style: Style) {
    super(stage, { corners: edges.flat().flatMap((end) => end.toArray()), lines: true, vertex }, style);
  }

  add(min: Vector3, max: Vector3, colour: Color, opacity: number): void {
    this.push([min.x, min.y, min.z, 0, max.x, max.y, max.z, 0], colour, opacity);
  }
}
