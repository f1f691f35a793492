import { BufferAttribute, BufferGeometry } from "three";

import { bytesOf } from "../../shared/data";
import type { GeometryData, Shown } from "./data";

/** The collision triangles. */
export class Geometry {
  readonly corners: Float32Array;
  readonly parts: { sublevels: number[]; agents: number; piece: string; indices: Uint32Array }[];

  constructor(data: GeometryData) {
    this.corners = new Float32Array(bytesOf(data.corners));
    this.parts = data.parts.map((part) => ({ ...part, indices: new Uint32Array(bytesOf(part.indices)) }));
  }

  get empty(): boolean {
    return this.parts.length === 0;
  }

  /**
   * The shown sublevels' triangles that a shown agent collides with, or that any does if no agent is shown. `keeps` is
   * given the positions of a part and of a triangle in it. An empty `piece` chooses the fixed geometry.
   */
  select(shown: Shown, piece: string, keeps: (part: number, triangle: number) => boolean): BufferGeometry {
    const agents = shown.agents.reduce((bits, on, agent) => (on ? bits | (1 << agent % 32) : bits), 0) || ~0;
    const own = this.parts.filter((part) => part.piece === piece);
    const kept = new Uint32Array(own.reduce((sum, part) => sum + part.indices.length, 0));
    let count = 0;
    this.parts.forEach(({ indices, ...part }, at) => {
      if (part.piece !== piece) return;
      if (!part.sublevels.some((sublevel) => shown.sublevels[sublevel]) || (part.agents & agents) === 0) return;
      for (let i = 0; i < indices.length; ++i) if (keeps(at, Math.floor(i / 3))) kept[count++] = indices[i];
    });
    const geometry = new BufferGeometry();
    geometry.name = piece;
    geometry.setIndex(new BufferAttribute(kept.slice(0, count), 1));
    geometry.setAttribute("position", new BufferAttribute(this.corners, 3));
    return geometry;
  }
}
