import type { Color, Vector3 } from "three";

import type { Stage } from "../stage";
import { Marks, square, type Style } from "./marks";

// A segment is cut where it passes behind the camera, and then widened on the screen.
const vertex = `
  vec4 a = projectionMatrix * modelViewMatrix * vec4(first.xyz, 1.0);
  vec4 b = projectionMatrix * modelViewMatrix * vec4(second.xyz, 1.0);
  float aheadA = a.z + a.w, aheadB = b.z + b.w;
  if (aheadA < 0.0 && aheadB > 0.0) a = mix(a, b, aheadA / (aheadA - aheadB));
  else if (aheadB < 0.0 && aheadA > 0.0) b = mix(b, a, aheadB / (aheadB - aheadA));
  vec2 run = (b.xy / b.w - a.xy / a.w) * screen;
  vec2 along = length(run) > 0.0 ? normalize(run) : vec2(1.0, 0.0);
  gl_Position = position.x < 0.0 ? a : b;
  vec2 offset = along * position.x * 0.5 + vec2(-along.y, along.x) * position.y;
  gl_Position.xy += offset * first.w / screen * gl_Position.w;
  detail = vec3(position.x * 0.5 + 0.5, second.w, 0.0);`;

const fragment = "if (detail.y > 0.0 && fract(detail.x * detail.y) > 0.55) discard;";

export interface Stroke {
  colour: Color;
  /** In pixels. */
  width: number;
  opacity?: number;
  dashed?: boolean;
}

/** Lines that are wider than WebGL's one pixel. */
export class Ribbons extends Marks {
  constructor(stage: Stage, style: Style) {
    super(stage, { corners: square, vertex, fragment }, style);
  }

  add(points: Vector3[], stroke: Stroke): void {
    for (let i = 1; i < points.length; ++i) {
      const [a, b] = [points[i - 1], points[i]];
      const dashes = stroke.dashed ? 8.55 : 0;
      this.push([a.x, a.y, a.z, stroke.width, b.x, b.y, b.z, dashes], stroke.colour, stroke.opacity ?? 1);
    }
  }
}
