import type { BufferGeometry, Plane, Raycaster } from "three";
import { Color, DoubleSide, FrontSide, Group, Mesh, ShaderMaterial, Vector3 } from "three";

import type { Stage } from "../stage";
import { pieceColour } from "./colours";

const vertexShader = `
  #include <clipping_planes_pars_vertex>
  varying vec3 place;
  #ifdef RULED
    attribute vec2 grid;
    attribute vec3 tint;
    varying vec2 square;
    varying vec3 paint;
  #endif
  void main() {
    place = (modelMatrix * vec4(position, 1.0)).xyz;
    #ifdef RULED
      square = grid;
      paint = tint;
    #endif
    vec4 mvPosition = modelViewMatrix * vec4(position, 1.0);
    gl_Position = projectionMatrix * mvPosition;
    #include <clipping_planes_vertex>
  }`;

// Each direction has its own brightness, floors have their own tint, and walls are white where they are cut.
const fragmentShader = `
  #include <clipping_planes_pars_fragment>
  uniform vec3 up;
  uniform vec3 sun;
  uniform float height;
  uniform float opacity;
  uniform float whiten;
  uniform vec3 upright;
  uniform vec3 flooring;
  varying vec3 place;
  #ifdef RULED
    varying vec2 square;
    varying vec3 paint;
  #endif
  void main() {
    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
    float light = 0.56 + 0.22 * dot(normal, sun) + 0.1 * dot(normal, up)
        + 0.2 * abs(dot(normal, normalize(cameraPosition - place)));
    float level = clamp(dot(place, up) / height + 0.5, 0.0, 1.0);
    #ifdef RULED
      vec2 pixel = max(fwidth(square), 1e-6);
      vec2 line = (1.0 - min(abs(fract(square + 0.5) - 0.5) / pixel, 1.0)) * (1.0 - smoothstep(0.15, 0.5, pixel));
      vec3 colour = mix(paint, vec3(1.0), whiten) * (0.8 + 0.3 * level) * (1.0 - 0.5 * max(line.x, line.y));
    #else
      float lying = smoothstep(0.5, 0.9, dot(normal, up));
      vec3 colour = mix(upright, flooring, lying) * (0.55 + 0.55 * sqrt(level));
      #if NUM_CLIPPING_PLANES > 0
        float gap = clippingPlanes[0].w - dot(vViewPosition, clippingPlanes[0].xyz);
        colour = mix(vec3(1.0 / light), colour, smoothstep(0.8, 1.8, gap / max(fwidth(gap), 1e-9)));
      #endif
    #endif
    #include <clipping_planes_fragment>
    gl_FragColor = vec4(colour * light, opacity);
  }`;

// The depth pass draws every hidden face too, so it must cost little.
const depthShader = `
  #include <clipping_planes_pars_fragment>
  void main() {
    #include <clipping_planes_fragment>
    gl_FragColor = vec4(0.0);
  }`;

/** The render orders of the depth pass and the colour pass. Other translucent things come first, and show through. */
const orders = { walls: [0.1, 0.2], ceilings: [0.1, 0.2], pieces: [0.1, 0.2], cells: [0.3, 0.4], cap: [0.3, 0.4] };

export interface Hit {
  distance: number;
  /** The face's normal on the side that the ray comes from. */
  normal: Vector3;
  /** The name of the face's geometry, which for a piece is the piece's. */
  name: string;
}

/** Shaded meshes. When they are translucent only the nearest face shows, which keeps them legible. */
export class Surface {
  readonly group = new Group();
  private readonly paint: ShaderMaterial;
  private readonly depth: ShaderMaterial;
  private readonly meshes: Mesh[] = [];

  /** For cells and their cap, the geometries must come from `Quads`. */
  constructor(
    stage: Stage,
    private readonly planes: Plane[],
    private readonly look: keyof typeof orders,
  ) {
    const ruled = look === "cells" || look === "cap";
    const { min, max, up } = stage.frame;
    const sun = new Vector3().setComponent(up, 0.6).setComponent((up + 1) % 3, 0.75);
    const uniforms = {
      up: { value: stage.camera.up },
      sun: { value: sun.setComponent((up + 2) % 3, -0.3) },
      height: { value: max[up] - min[up] || 1 },
      opacity: { value: 1 },
      upright: { value: look === "pieces" ? new Color(pieceColour) : new Color(0.86, 0.82, 0.75) },
      flooring: { value: look === "pieces" ? new Color(pieceColour) : new Color(0.5, 0.58, 0.68) },
      whiten: { value: look === "cap" ? 0.22 : 0 },
    };
    // Cells are closed boxes, so leaving out their backs halves the work and hides nothing.
    const side = look === "cells" || look === "ceilings" ? FrontSide : DoubleSide;
    const material = (colorWrite: boolean): ShaderMaterial => {
      const shaders = { vertexShader, fragmentShader: colorWrite ? fragmentShader : depthShader };
      const made = new ShaderMaterial({ ...shaders, uniforms, defines: ruled ? { RULED: 1 } : {} });
      made.setValues({ side, clipping: true, clippingPlanes: planes, colorWrite, transparent: true });
      // Where geometry lies on the lattice, cells win.
      made.setValues({ polygonOffset: true, polygonOffsetFactor: ruled ? 0.5 : 1.5, polygonOffsetUnits: 1 });
      made.extensions.derivatives = true;
      return made;
    };
    [this.paint, this.depth] = [material(true), material(false)];
    this.setOpacity(1);
    stage.scene.add(this.group);
  }

  /** Replaces the geometries that are shown. */
  show(geometries: BufferGeometry[]): void {
    for (const mesh of this.meshes.splice(0)) {
      if (!geometries.includes(mesh.geometry as BufferGeometry)) mesh.geometry.dispose();
    }
    this.group.remove(...this.group.children);
    for (const geometry of geometries) {
      const [front, mesh] = [new Mesh(geometry, this.depth), new Mesh(geometry, this.paint)];
      [front.renderOrder, mesh.renderOrder] = orders[this.look];
      this.group.add(front, mesh);
      this.meshes.push(mesh);
    }
  }

  setOpacity(opacity: number): void {
    this.paint.uniforms.opacity.value = opacity;
    this.paint.transparent = this.depth.visible = opacity < 1;
    this.group.visible = opacity > 0;
  }

  /** The first face on a ray that is drawn. */
  hit(ray: Raycaster): Hit | undefined {
    // Meshes made since the last frame have no world matrix yet.
    this.group.updateMatrixWorld();
    const hits = this.group.visible ? ray.intersectObjects(this.meshes) : [];
    const seen = hits.find(({ point }) => this.planes.every((plane) => plane.distanceToPoint(point) >= 0));
    if (!seen?.face) return undefined;
    const normal = seen.face.normal.clone().transformDirection(this.group.matrixWorld);
    if (normal.dot(ray.ray.direction) > 0) normal.negate();
    return { distance: seen.distance, normal, name: (seen.object as Mesh).geometry.name };
  }

  /** The distance to the first face that is drawn, or infinity. */
  cast(ray: Raycaster): number {
    return this.hit(ray)?.distance ?? Infinity;
  }
}
