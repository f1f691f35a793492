import type { Color, Vector3 } from "three";

import type { Stage } from "../stage";
import { Overlay, square, type Style } from "./overlay";

// The axis is projected, and then widened on the screen. `detail` is the place and the axis' length, in radii.
const vertex = `
  vec4 a = projectionMatrix * modelViewMatrix * vec4(first.xyz, 1.0);
  vec4 b = projectionMatrix * modelViewMatrix * vec4(second.xyz, 1.0);
  float radius = max(first.w, second.w * projectionMatrix[1][1] * screen.y / (a.w + b.w));
  vec2 run = (b.xy / b.w - a.xy / a.w) * screen * 0.5;
  vec2 along = length(run) > 0.0 ? normalize(run) : vec2(0.0, 1.0);
  vec4 end = position.x < 0.0 ? a : b;
  vec2 offset = (along * position.x + vec2(-along.y, along.x) * position.y) * 2.0 * radius / screen;
  gl_Position = min(a.w, b.w) > 0.0 ? vec4(end.xy / end.w + offset, end.z / end.w, 1.0) : vec4(0.0, 0.0, 2.0, 1.0);
  float span = length(run) / radius;
  detail = vec3(position.x < 0.0 ? -1.0 : span + 1.0, position.y, span);`;

const fragment = `
  vec2 p = vec2(detail.x - clamp(detail.x, 0.0, detail.z), detail.y);
  if (length(p) > 1.0) discard;
  gl_FragColor.rgb *= 1.1 - 0.3 * distance(p, vec2(0.4, 0.3));
  gl_FragColor.rgb *= 1.0 - 0.7 * smoothstep(0.75, 0.95, length(p));`;

/** Bodies that are all within a radius of a line. Like a dot, each has a least radius in pixels. */
export class Capsules extends Overlay {
  constructor(stage: Stage, style: Style) {
    super(stage, { corners: square, vertex, fragment }, style);
  }

  add(from: Vector3, to: Vector3, { colour, pixels, radius }: { colour: Color; pixels: number; radius: number }): void {
    this.push([from.x, from.y, from.z, pixels, to.x, to.y, to.z, radius], colour, 1);
  }
}
