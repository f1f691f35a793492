import type { Color, Vector3 } from "three";

import type { Stage } from "../stage";
import { Overlay, square, type Style } from "./overlay";

/** The shapes of dots, each with the character that stands for it in a legend. */
export const shapes = { ball: "●", ring: "○", diamond: "◆", cross: "✖", square: "■" };
export type Shape = keyof typeof shapes;
const shapeNames = Object.keys(shapes);

const vertex = `
  gl_Position = projectionMatrix * modelViewMatrix * vec4(first.xyz, 1.0);
  float trueSize = second.x * projectionMatrix[1][1] * screen.y * 0.5 / gl_Position.w;
  gl_Position.xy += position.xy * 2.0 * max(first.w, trueSize) / screen * gl_Position.w;
  detail = vec3(position.xy, second.y);`;

// "reach" is 1 at the shape's edge, which is dark, so that it stands out against any colour.
const fragment = `
  vec2 p = abs(detail.xy);
  float reach = length(p);
  if (detail.z > 3.5) reach = max(p.x, p.y) * 1.15;
  else if (detail.z > 2.5) reach = max(abs(p.x - p.y) * 2.2, (p.x + p.y) * 0.65);
  else if (detail.z > 1.5) reach = p.x + p.y;
  else if (detail.z > 0.5) reach = abs(reach - 0.78) / 0.22;
  else gl_FragColor.rgb *= 1.1 - 0.3 * distance(detail.xy, vec2(-0.3, 0.4));
  if (reach > 1.0) discard;
  gl_FragColor.rgb *= 1.0 - 0.7 * smoothstep(0.75, 0.95, reach);`;

export interface Dot {
  shape: Shape;
  colour: Color;
  /** The least radius on the screen. */
  pixels: number;
  /** The true radius in the level's units, which applies when it looks larger than `pixels`. */
  radius?: number;
}

/** Symbols that face the camera. */
export class Dots extends Overlay {
  constructor(stage: Stage, style: Style) {
    super(stage, { corners: square, vertex, fragment }, style);
  }

  add(at: Vector3, dot: Dot): void {
    this.push([at.x, at.y, at.z, dot.pixels, dot.radius ?? 0, shapeNames.indexOf(dot.shape), 0, 0], dot.colour, 1);
  }
}
