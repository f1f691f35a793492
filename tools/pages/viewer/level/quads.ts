import { BufferAttribute, BufferGeometry } from "three";

import type { Box } from "./data";

/** Axis-aligned rectangles, gathered into one geometry that counts voxels from `origin`. */
export class Quads {
  count = 0;
  private positions = new Float32Array(12 * 256);
  private grids = new Float32Array(8 * 256);
  private colours = new Uint8Array(12 * 256);

  constructor(private readonly origin: number[]) {}

  /**
   * Adds the section of `box` at position `at` along `axis`. It is ruled into squares of `spacing` voxels, or only
   * outlined when that is 0.
   */
  add(box: Box, axis: number, at: number, colour: number, spacing: number): void {
    if (12 * this.count === this.positions.length) this.grow();
    // The order of the two axes makes each side of a box face outwards.
    const u = (axis + (at === box[axis] ? 2 : 1)) % 3;
    const v = 3 - axis - u;
    for (let corner = 0; corner < 4; ++corner) {
      const vertex = 4 * this.count + corner;
      this.positions[3 * vertex + axis] = at - this.origin[axis];
      for (let side = 0; side < 2; ++side) {
        const along = side === 0 ? u : v;
        const upper = (corner >> side) & 1;
        const value = box[along + 3 * upper];
        this.positions[3 * vertex + along] = value - this.origin[along];
        this.grids[2 * vertex + side] = spacing === 0 ? upper : value / spacing - Math.floor(box[along] / spacing);
      }
      for (let channel = 0; channel < 3; ++channel) this.colours[3 * vertex + channel] = colour >> (16 - 8 * channel);
    }
    ++this.count;
  }

  /** Adds the six sides of `box`. */
  addBox(box: Box, colour: number, spacing: number): void {
    for (let side = 0; side < 6; ++side) this.add(box, side % 3, box[side], colour, spacing);
  }

  geometry(): BufferGeometry {
    const corners = [0, 1, 2, 2, 1, 3];
    const indices = new Uint32Array(6 * this.count).map((_, i) => 4 * Math.floor(i / 6) + corners[i % 6]);
    const geometry = new BufferGeometry();
    geometry.setIndex(new BufferAttribute(indices, 1));
    geometry.setAttribute("position", new BufferAttribute(this.positions.slice(0, 12 * this.count), 3));
    geometry.setAttribute("grid", new BufferAttribute(this.grids.slice(0, 8 * this.count), 2));
    geometry.setAttribute("tint", new BufferAttribute(this.colours.slice(0, 12 * this.count), 3, true));
    return geometry;
  }

  private grow(): void {
    const copied = <T extends Float32Array | Uint8Array>(from: T, to: T): T => (to.set(from), to);
    this.positions = copied(this.positions, new Float32Array(24 * this.count));
    this.grids = copied(this.grids, new Float32Array(16 * this.count));
    this.colours = copied(this.colours, new Uint8Array(24 * this.count));
  }
}
