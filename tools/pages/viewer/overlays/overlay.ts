import {
  type Color,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  LineSegments,
  Mesh,
  ShaderMaterial,
  Vector2,
} from "three";

import type { Stage } from "../stage";

export interface Style {
  /** The share of its opacity that an item keeps behind geometry. */
  hidden: number;
  /** Overlays of a higher order are drawn over those of a lower one. */
  order: number;
}

/** How one kind of item is drawn. */
export interface Recipe {
  /** The vertices of one item, as triangles or as pairs for lines. */
  corners: number[];
  lines?: boolean;
  /** The body of the shader. It has the item's `first` and `second`, and sets `gl_Position` and maybe `detail`. */
  vertex: string;
  /** May change `gl_FragColor`, which starts as the item's colour. */
  fragment?: string;
}

const stride = 12;

/** Any number of items of one kind, drawn at once. They show faintly through geometry, and no plane cuts them. */
export abstract class Overlay {
  readonly object = new Group();
  private readonly passes: (Mesh | LineSegments)[];
  private geometry = new InstancedBufferGeometry();
  private numbers = new Float32Array(0);
  private buffer = new InstancedInterleavedBuffer(this.numbers, stride, 1);
  private count = 0;

  protected constructor(
    private readonly stage: Stage,
    private readonly recipe: Recipe,
    style: Style,
  ) {
    this.passes = [this.pass(style.hidden, false, 2 * style.order), this.pass(1, true, 2 * style.order + 1)];
    this.object.add(...this.passes);
    stage.scene.add(this.object);
    this.clear();
  }

  clear(): void {
    this.count = 0;
    this.object.visible = false;
    this.stage.redraw();
  }

  /** `values` are the four numbers of `first` and the four of `second`. */
  protected push(values: number[], colour: Color, opacity: number): void {
    if (this.count * stride === this.numbers.length) this.grow();
    const at = this.count++ * stride;
    for (let i = 0; i < 8; ++i) this.numbers[at + i] = values[i];
    colour.toArray(this.numbers, at + 8);
    this.numbers[at + 11] = opacity;
    this.geometry.maxInstancedCount = this.count;
    this.buffer.needsUpdate = true;
    this.object.visible = true;
  }

  private grow(): void {
    const numbers = new Float32Array(Math.max(2 * this.numbers.length, 64 * stride));
    numbers.set(this.numbers);
    this.numbers = numbers;
    this.buffer = new InstancedInterleavedBuffer(numbers, stride, 1);
    this.geometry.dispose();
    this.geometry = new InstancedBufferGeometry();
    this.geometry.setAttribute("position", new Float32BufferAttribute(this.recipe.corners, 3));
    ["first", "second", "paint"].forEach((name, i) => {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * i));
    });
    for (const pass of this.passes) pass.geometry = this.geometry;
  }

  private pass(strength: number, depthTest: boolean, order: number): Mesh | LineSegments {
    const screen = new Vector2();
    const shared = "varying vec4 tint; varying vec3 detail;";
    const material = new ShaderMaterial({
      uniforms: { screen: { value: screen }, strength: { value: strength } },
      vertexShader: `${shared} attribute vec4 first, second, paint; uniform vec2 screen;
        void main() { tint = paint; detail = vec3(0.0); ${this.recipe.vertex} }`,
      fragmentShader: `${shared} uniform float strength;
        void main() { gl_FragColor = tint; ${this.recipe.fragment ?? ""} gl_FragColor.a *= strength; }`,
      transparent: true,
      depthWrite: false,
      depthTest,
      side: DoubleSide,
    });
    const pass = this.recipe.lines ? new LineSegments(this.geometry, material) : new Mesh(this.geometry, material);
    pass.frustumCulled = false;
    pass.renderOrder = 100 + order;
    pass.onBeforeRender = (renderer) => renderer.getSize(screen);
    return pass;
  }
}

/** A square from -1 to 1. */
export const square = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0];
