import { Color, type Vector3 } from "three";

import type { Stage } from "../stage";
import { Overlay, square, type Style } from "./overlay";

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
  float pixels = position.x < 0.0 ? 0.0 : length(run) * 0.5;
  detail = vec3(pixels * gl_Position.w, gl_Position.w, second.w);`;

// Dividing by w undoes the perspective, so that dashes are even on the screen.
const fragment = "if (detail.z > 0.5 && mod(detail.x / detail.y, 14.0) > 8.0) discard;";

export interface Stroke {
  colour: Color;
  /** The width in pixels. */
  width: number;
  opacity?: number;
  dashed?: boolean;
  /** Adds dark edges, so that the line stands out against pale walls. */
  edged?: boolean;
}

export const edgeColour = new Color(0x0b0d10);

/** Lines that are wider than WebGL's one pixel. */
export class Ribbons extends Overlay {
  constructor(stage: Stage, style: Style) {
    super(stage, { corners: square, vertex, fragment }, style);
  }

  add(points: Vector3[], stroke: Stroke): void {
    if (stroke.edged) this.add(points, { ...stroke, colour: edgeColour, width: stroke.width + 2, edged: false });
    for (let i = 1; i < points.length; ++i) {
      const [a, b] = [points[i - 1], points[i]];
      const dashes = stroke.dashed ? 1 : 0;
      this.push([a.x, a.y, a.z, stroke.width, b.x, b.y, b.z, dashes], stroke.colour, stroke.opacity ?? 1);
    }
  }
}
