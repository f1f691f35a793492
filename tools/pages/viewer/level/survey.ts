// A rough look at the level's shape, from which its ceilings, the first cut and the first view are chosen.

import type { Frame, Point } from "../stage";
import type { Geometry } from "./geometry";
import { boxesOf, type Space } from "./space";

const side = 96;
/** The heights at which a cut is tried. */
const levels = 100;
/** A triangle counts as lying when its normal has more than this share along the up axis. */
const lying = 0.25;

/** Where a vertical line crosses a surface. */
interface Crossing {
  height: number;
  facesUp: boolean;
}

/** The surfaces over each point of a coarse grid. Positions are shares of the frame, from 0 to 1, with height first. */
export class Survey {
  /** For each part of the geometry, a 1 for each triangle that faces down over a floor. */
  readonly ceilings: Uint8Array[];
  /** Each column's crossings are sorted from the bottom up. */
  private readonly columns = new Map<number, Crossing[]>();
  /** How many triangles or boxes there are in each slice across each axis. Detail is where the level's content is. */
  private readonly detail = [0, 1, 2].map(() => new Float64Array(levels));
  private readonly hasTriangles: boolean;
  /** The least height of a gap that the agent fits into. */
  private readonly headroom: number;

  /** A level without triangles is surveyed by its blocked cells. */
  constructor(
    private readonly frame: Frame,
    geometry: Geometry,
    space: Space,
  ) {
    this.hasTriangles = !geometry.empty;
    this.headroom = (2 * space.data.reach + space.data.voxelSize) / this.length(frame.up);
    if (geometry.empty) this.addCells(space);
    const lowered = geometry.parts.map(({ indices }) =>
      Array.from({ length: indices.length / 3 }, (_, i) => this.addTriangle(geometry.corners, indices, 3 * i)),
    );
    for (const column of this.columns.values()) column.sort((a, b) => a.height - b.height || +a.facesUp - +b.facesUp);
    this.ceilings = lowered.map((middles) => Uint8Array.from(middles, (at) => (at && this.isOverFloor(at) ? 1 : 0)));
  }

  /**
   * How far up to cut, or null for no cut. A cut is worth the floor that it shows of rooms, times the share of the
   * level's detail that it keeps. Floors that show through their ceilings need no cut.
   */
  revealingCut(): number | null {
    const floors = new Float64Array(levels + 1);
    for (const column of this.columns.values()) this.addRoomFloors(column, floors);
    const total = this.detail[0].reduce((sum, count) => sum + count, 0);
    let below = 0;
    const worths = Array.from(floors, (area, level) => {
      below += this.detail[0][level - 1] ?? 0;
      return (area / this.columns.size) * (below / total);
    });
    const most = Math.max(...worths);
    if (!(most > 0.03) || worths[levels] >= 0.95 * most) return null;
    // Taller walls read better, so the cut rises for as long as that loses little.
    let highest = worths.indexOf(most);
    while (highest < levels - 1 && worths[highest + 1] >= 0.9 * most) ++highest;
    // Just under a ceiling there are beams and lamps.
    return (worths[highest - 3] >= 0.8 * most ? highest - 3 : highest) / levels;
  }

  /** Points that outline what lies below a cut. Of a small level on a vast plain, they outline the level. */
  outline(cut: number | null): Point[] {
    const { min, up } = this.frame;
    const [across, along] = [this.busyRange(1), this.busyRange(2)];
    const isSpeck = Math.max(across[1] - across[0], along[1] - along[0]) < 0.25;
    const within = (at: number, [low, high]: number[]): boolean => !isSpeck || (low <= at && at <= high);
    return [...this.columns].flatMap(([key, column]) => {
      const [u, v] = [Math.floor(key / side) / side, (key % side) / side];
      const [low, high] = [column[0].height, column[column.length - 1].height];
      if (low > (cut ?? Infinity) || !within(u, across) || !within(v, along)) return [];
      return [low, Math.min(high, cut ?? 1)].map((height) => {
        const shares = [Math.min(Math.max(height, 0), 1), u, v];
        return min.map((start, axis) => start + shares[(axis + 3 - up) % 3] * this.length(axis)) as Point;
      });
    });
  }

  private length(axis: number): number {
    return this.frame.max[axis] - this.frame.min[axis] || 1;
  }

  /** The stretch of an axis that has all but a fiftieth of the detail. */
  private busyRange(turn: number): number[] {
    let sum = 0;
    const sums = this.detail[turn].map((count) => (sum += count));
    return [0.01, 0.99].map((share, end) => (sums.findIndex((below) => below >= share * sum) + end) / levels);
  }

  /** Adds to each level at which a cut would leave a floor of this column in sight. The last level is no cut. */
  private addRoomFloors(column: Crossing[], floors: Float64Array): void {
    const lowestFloor = column.findIndex(({ facesUp }) => facesUp);
    const isSeenThrough = (at: number): boolean =>
      this.hasTriangles && !column[at].facesUp && lowestFloor >= 0 && lowestFloor < at;
    let coversRoom = false;
    column.forEach(({ height, facesUp }, at) => {
      const roof = column.at(at + 1);
      if (!roof || roof.height - height < this.headroom || isSeenThrough(at)) return;
      // A gap whose sides face away from it is mostly the inside of a solid, but may be a room that is wound wrongly.
      const certainty = facesUp ? 1 : this.hasTriangles ? 0.15 : 0;
      // An upper floor hides the room below, and may be no more than its roof.
      const weight = coversRoom ? 0.6 * certainty : certainty;
      coversRoom ||= facesUp;
      const cover = column.findIndex((_, above) => above > at && !isSeenThrough(above));
      // A cut through the inside of a slab would show the room too, but behind the slab's hollow rim.
      const [underside, top] = [cover - 1, cover].map((index) => column[Math.max(index, at + 1)].height);
      const limit = top - underside < (underside - height) / 2 ? underside : top;
      const last = cover < 0 ? levels : Math.min(Math.ceil(limit * levels) - 1, levels - 1);
      const first = Math.max(Math.ceil((height + this.headroom) * levels), 1);
      const ceiling = roof.height * levels;
      // A cut gives a cleaner picture than a ceiling that is seen through, whose beams and lamps stay.
      for (let level = first; level <= last; ++level) floors[level] += level > ceiling ? 0.7 * weight : weight;
    });
  }

  /** A narrow triangle may lie between the grid's points, so all four around it are asked. */
  private isOverFloor([height, u, v]: number[]): boolean {
    const [i, j] = [Math.floor(u * side), Math.floor(v * side)];
    const isFloor = (crossing: Crossing): boolean => crossing.facesUp && crossing.height < height - this.headroom / 2;
    return [0, 1, side, side + 1].some((step) => this.columns.get(i * side + j + step)?.some(isFloor));
  }

  private addCrossing(i: number, j: number, crossing: Crossing): void {
    if (this.columns.get(i * side + j)?.push(crossing) === undefined) this.columns.set(i * side + j, [crossing]);
  }

  private addDetail(middle: number[]): void {
    if (middle.some((share) => share < 0 || share > 1)) return;
    middle.forEach((share, turn) => ++this.detail[turn][Math.min(Math.floor(share * levels), levels - 1)]);
  }

  private addCells(space: Space): void {
    const { min, up } = this.frame;
    const { finestLayer, voxelSize } = space.data;
    const [u, v] = [(up + 1) % 3, (up + 2) % 3];
    for (const box of space.groups("blocked", Math.max(finestLayer, 2)).flatMap(boxesOf)) {
      // Each side is taken a little inside the box.
      const shares = box.map((at, i) => ((at + (i < 3 ? 0.25 : -0.25)) * voxelSize - min[i % 3]) / this.length(i % 3));
      this.addDetail([up, u, v].map((axis) => (shares[axis] + shares[axis + 3]) / 2));
      for (let i = Math.floor(shares[u] * side); i < shares[u + 3] * side; ++i) {
        for (let j = Math.floor(shares[v] * side); j < shares[v + 3] * side; ++j) {
          this.addCrossing(i, j, { height: shares[up], facesUp: false });
          this.addCrossing(i, j, { height: shares[up + 3], facesUp: true });
        }
      }
    }
  }

  /** Returns the triangle's middle if it faces down. */
  private addTriangle(corners: Float32Array, indices: Uint32Array, first: number): number[] | null {
    const axes = [0, 1, 2].map((turn) => (this.frame.up + turn) % 3);
    const lengths = axes.map((axis) => this.length(axis));
    const [h, u, v] = axes.map((axis, turn) =>
      [0, 1, 2].map((k) => corners[3 * indices[first + k] + axis] / lengths[turn] + 0.5),
    );
    const middle = [h, u, v].map((of) => (of[0] + of[1] + of[2]) / 3);
    this.addDetail(middle);
    const cross = (a: number[], b: number[]): number => (a[1] - a[0]) * (b[2] - b[0]) - (a[2] - a[0]) * (b[1] - b[0]);
    const normal = [cross(u, v) / lengths[0], cross(v, h) / lengths[1], cross(h, u) / lengths[2]];
    const start = (of: number[]): number => Math.max(Math.ceil(Math.min(of[0], of[1], of[2]) * side), 0);
    const end = (of: number[]): number => Math.min(Math.max(of[0], of[1], of[2]) * side, side - 1);
    for (let i = start(u); i <= end(u); ++i) {
      for (let j = start(v); j <= end(v); ++j) {
        const [x, y] = [i / side, j / side];
        const area = (a: number, b: number): number => (u[a] - x) * (v[b] - y) - (u[b] - x) * (v[a] - y);
        const areas = [area(1, 2), area(2, 0), area(0, 1)];
        const weights = areas.map((part) => part / (areas[0] + areas[1] + areas[2]));
        if (!weights.every((weight) => weight >= 0)) continue;
        const height = h.reduce((sum, at, k) => sum + at * weights[k], 0);
        this.addCrossing(i, j, { height, facesUp: normal[0] > 0 });
      }
    }
    return normal[0] < -lying * Math.hypot(...normal) ? middle : null;
  }
}
