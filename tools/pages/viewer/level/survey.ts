// A rough look at the level's shape, from which the first cut and the first view are chosen.

import type { Frame, Point } from "../stage";
import type { Geometry } from "./geometry";
import { boxesOf, type Space } from "./space";

const side = 96;

/** The lowest and highest surface over each point of a coarse grid. Positions are shares of the frame, from 0 to 1. */
export class Survey {
  private readonly columns = new Map<number, [number, number]>();

  /** A level without triangles is surveyed by its blocked cells. */
  constructor(
    private readonly frame: Frame,
    geometry: Geometry,
    space: Space,
  ) {
    if (geometry.empty) this.addCells(space);
    for (const { indices } of geometry.parts) {
      for (let first = 0; first < indices.length; first += 3) this.addTriangle(geometry.corners, indices, first);
    }
  }

  /** How far up a cut takes the most roofs off floors, or null when little is roofed. */
  revealingCut(): number | null {
    const columns = [...this.columns.values()];
    const shares = Array.from({ length: 49 }, (_, i) => (i + 1) / 50);
    const opened = shares.map((at) => columns.filter(([low, high]) => low < at - 0.04 && at < high).length);
    const most = Math.max(...opened);
    if (most <= 0.2 * columns.length) return null;
    return Math.max(...shares.filter((_, i) => opened[i] >= 0.9 * most)) - 0.01;
  }

  /** Points that outline what lies below a cut. */
  outline(cut: number | null): Point[] {
    const { min, up } = this.frame;
    return [...this.columns].flatMap(([key, [low, high]]) =>
      [low, Math.max(Math.min(high, cut ?? 1), low)].map((height) => {
        const shares = [Math.min(Math.max(height, 0), 1), Math.floor(key / side) / side, (key % side) / side];
        return min.map((start, axis) => start + shares[(axis + 3 - up) % 3] * this.length(axis)) as Point;
      }),
    );
  }

  private length(axis: number): number {
    return this.frame.max[axis] - this.frame.min[axis] || 1;
  }

  private add(i: number, j: number, height: number): void {
    const [low, high] = this.columns.get(i * side + j) ?? [height, height];
    this.columns.set(i * side + j, [Math.min(low, height), Math.max(high, height)]);
  }

  private addCells(space: Space): void {
    const { min, up } = this.frame;
    const { finestLayer, voxelSize } = space.data;
    const [u, v] = [(up + 1) % 3, (up + 2) % 3];
    for (const box of space.groups("blocked", Math.max(finestLayer, 2)).flatMap(boxesOf)) {
      // Each side is taken at the middle of the box's outermost voxels.
      const shares = box.map((at, i) => ((at + (i < 3 ? 0.5 : -0.5)) * voxelSize - min[i % 3]) / this.length(i % 3));
      for (let i = Math.floor(shares[u] * side); i < shares[u + 3] * side; ++i) {
        for (let j = Math.floor(shares[v] * side); j < shares[v + 3] * side; ++j) {
          for (const height of [shares[up], shares[up + 3]]) this.add(i, j, height);
        }
      }
    }
  }

  private addTriangle(corners: Float32Array, indices: Uint32Array, first: number): void {
    const along = (turn: number): number[] => {
      const axis = (this.frame.up + turn) % 3;
      return [0, 1, 2].map((k) => corners[3 * indices[first + k] + axis] / this.length(axis) + 0.5);
    };
    const [u, v] = [along(1), along(2)];
    const start = (of: number[]): number => Math.max(Math.ceil(Math.min(of[0], of[1], of[2]) * side), 0);
    const end = (of: number[]): number => Math.min(Math.max(of[0], of[1], of[2]) * side, side - 1);
    for (let i = start(u); i <= end(u); ++i) {
      for (let j = start(v); j <= end(v); ++j) {
        const [x, y] = [i / side, j / side];
        const area = (a: number, b: number): number => (u[a] - x) * (v[b] - y) - (u[b] - x) * (v[a] - y);
        const areas = [area(1, 2), area(2, 0), area(0, 1)];
        const weights = areas.map((part) => part / (areas[0] + areas[1] + areas[2]));
        if (!weights.every((weight) => weight >= 0)) continue;
        this.add(i, j, along(0).reduce((sum, height, k) => sum + height * weights[k], 0));
      }
    }
  }
}
