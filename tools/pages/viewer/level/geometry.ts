import { BufferAttribute, BufferGeometry } from "three";

import { bytesOf } from "../../shared/data";
import type { Frame } from "../stage";
import type { GeometryData, Shown } from "./data";

/** The collision triangles. */
export class Geometry {
  private readonly corners: Float32Array;
  private readonly parts: { sublevel: number; agents: number; indices: Uint32Array }[];

  constructor(data: GeometryData) {
    this.corners = new Float32Array(bytesOf(data.corners));
    this.parts = data.parts.map((part) => ({ ...part, indices: new Uint32Array(bytesOf(part.indices)) }));
  }

  get empty(): boolean {
    return this.parts.length === 0;
  }

  /** Those of the shown sublevels that a shown agent collides with; with no agent shown, that any does. */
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

  /** How far up the frame a cut takes the most roofs off floors, or null when hardly anything is roofed. */
  revealingCut(frame: Frame): number | null {
    const columns = this.columns(frame);
    const shares = Array.from({ length: 49 }, (_, i) => (i + 1) / 50);
    const opened = shares.map((at) => columns.filter(([low, high]) => low < at - 0.02 && at < high).length);
    const most = Math.max(...opened);
    if (most <= 0.15 * columns.length) return null;
    return Math.max(...shares.filter((_, i) => opened[i] >= 0.9 * most)) - 0.01;
  }

  /** The lowest and highest surface over each point of a coarse grid that has any, as shares of the frame. */
  private columns({ min, max, up }: Frame): number[][] {
    const side = 48;
    const columns = new Map<number, number[]>();
    const share = (corner: number, axis: number): number =>
      this.corners[3 * corner + (axis % 3)] / (max[axis % 3] - min[axis % 3] || 1) + 0.5;
    const covered = (values: number[]): number[] => [
      Math.max(Math.ceil(Math.min(...values)), 0),
      Math.min(Math.max(...values), side - 1),
    ];
    for (const { indices } of this.parts) {
      for (let first = 0; first < indices.length; first += 3) {
        const triangle = [indices[first], indices[first + 1], indices[first + 2]];
        const [u, v] = [1, 2].map((turn) => triangle.map((corner) => share(corner, up + turn) * side - 0.5));
        const [[iFirst, iLast], [jFirst, jLast]] = [covered(u), covered(v)];
        for (let i = iFirst; i <= iLast; ++i) {
          for (let j = jFirst; j <= jLast; ++j) {
            const area = (a: number, b: number): number => (u[a] - i) * (v[b] - j) - (u[b] - i) * (v[a] - j);
            const areas = [area(1, 2), area(2, 0), area(0, 1)];
            const weights = areas.map((part) => part / (areas[0] + areas[1] + areas[2]));
            if (!weights.every((weight) => weight >= 0)) continue;
            const height = weights.reduce((sum, weight, k) => sum + weight * share(triangle[k], up), 0);
            const [low, high] = columns.get(i * side + j) ?? [height, height];
            columns.set(i * side + j, [Math.min(low, height), Math.max(high, height)]);
          }
        }
      }
    }
    return [...columns.values()];
  }
}
