import type { Vector3 } from "three";

import type { Stage } from "../stage";
import type { Dot } from "./dots";
import { Overlay, type Style } from "./overlay";

// The base lies across the middle of the ball. The tip is foreshortened as the direction turns to or from the camera.
const vertex = `
  vec4 middle = modelViewMatrix * vec4(first.xyz, 1.0);
  vec3 direction = (modelViewMatrix * vec4(second.xyz, 0.0)).xyz;
  vec2 ahead = direction.xy - middle.xy * direction.z / middle.z;
  vec2 aside = length(ahead) > 0.0 ? normalize(vec2(-ahead.y, ahead.x)) : vec2(0.0);
  gl_Position = projectionMatrix * middle;
  float trueSize = second.w * projectionMatrix[1][1] * screen.y * 0.5 / gl_Position.w;
  vec2 corner = ahead * 1.9 * position.x + aside * 0.6 * position.y;
  gl_Position.xy += corner * 2.0 * max(first.w, trueSize) / screen * gl_Position.w;
  detail = position;`;

// It is paler than its ball, and has the same dark edge.
const fragment = `
  float reach = detail.x + abs(detail.y);
  gl_FragColor.rgb = mix(gl_FragColor.rgb, vec3(1.0), 0.5) * (1.0 - 0.7 * smoothstep(0.75, 0.95, reach));`;

/** Pointers that show which way the balls of `Dots` face. */
export class Noses extends Overlay {
  constructor(stage: Stage, style: Style) {
    super(stage, { corners: [0, -1, 0, 1, 0, 0, 0, 1, 0], vertex, fragment }, style);
  }

  /** `direction` is a unit vector. */
  add(at: Vector3, direction: Vector3, ball: Omit<Dot, "shape">): void {
    const { x, y, z } = direction;
    this.push([at.x, at.y, at.z, ball.pixels, x, y, z, ball.radius ?? 0], ball.colour, 1);
  }
}
