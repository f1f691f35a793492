import { BufferAttribute, BufferGeometry } from "three";

import { bytesOf } from "../../shared/data";
import type { GeometryData, Shown } from "./data";

/** The collision triangles. */
export class Geometry {
  readonly corners: Float32Array;
  readonly parts: { sublevel: number; agents: number; indices: Uint32Array }[];

  constructor(data: GeometryData) {
    this.corners = new Float32Array(bytesOf(data.corners));
    this.parts = data.parts.map((part) => ({ ...part, indices: new Uint32Array(bytesOf(part.indices)) }));
  }

  get empty(): boolean {
    return this.parts.length === 0;
  }

  /** The shown sublevels' triangles that a shown agent collides with, or that any does if no agent is shown. */
  select(shown: Shown): BufferGeometry {
    const agents = shown.agents.reduce((bits, on, agent) => (on ? bits | (1 << agent % 32) : bits), 0) || ~0;
    const parts = this.parts.filter((part) => shown.sublevels[part.sublevel] && (part.agents & agents) !== 0);
    const indices = new Uint32Array(parts.reduce((sum, part) => sum + part.indices.length, 0));
    parts.reduce((at, part) => (indices.set(part.indices, at), at + part.indices.length), 0);
    const geometry = new BufferGeometry();
    geometry.setIndex(new BufferAttribute(indices, 1));
    geometry.setAttribute("position", new BufferAttribute(this.corners, 3));
    return geometry;
  }
}
