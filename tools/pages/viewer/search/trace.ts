import { bytesOf } from "../../shared/data";
import type { Point } from "../stage";

/** What tools/navquery/view/search_replay.cpp writes. Points count from `origin`. */
export interface SearchData {
  name: string;
  origin: Point;
  /** How many steps there were, kept or not. */
  total: number;
  /** What each search runs over, as in `graphs`. */
  graphs: number[];
  /** A word for each: the node, and in the low three bits the kind. */
  steps: string;
  /** Six floats for each step but a rejection: the point, cost, estimate and parent. */
  ways: string;
  /** Six floats for each node. */
  boxes: string;
}

export const graphs = ["octree cells", "boxes", "regions"];
export const kinds = ["started", "opened", "improved", "rejected", "expanded", "arrived"] as const;
export type Kind = (typeof kinds)[number];

/** What a trace's searches knew after some number of its steps. Nodes are numbered as they are first reached. */
export class SearchState {
  readonly length: number;
  taken = 0;
  /** How many nodes have been reached. */
  reached = 0;
  /** The first node of each search so far. */
  starts: number[] = [];
  /** The node at which each of them last stood. */
  heads: number[] = [];
  readonly closed: Uint8Array;
  private readonly steps: Uint32Array;
  private readonly ways: Float32Array;
  private readonly boxes: Float32Array;
  /** Where each node's latest way is in `ways`. */
  private readonly wayOf: Uint32Array;
  private nextWay = 0;

  constructor(readonly data: SearchData) {
    this.steps = new Uint32Array(bytesOf(data.steps));
    this.ways = new Float32Array(bytesOf(data.ways));
    this.boxes = new Float32Array(bytesOf(data.boxes));
    this.length = this.steps.length;
    this.closed = new Uint8Array(this.boxes.length / 6);
    this.wayOf = new Uint32Array(this.closed.length);
  }

  seek(taken: number): void {
    if (taken < this.taken) {
      this.taken = this.reached = this.nextWay = 0;
      this.starts = [];
      this.heads = [];
    }
    while (this.taken < taken) this.take(this.taken++);
  }

  kindOf(step: number): Kind {
    return kinds[this.steps[step] & 7];
  }

  /** May be one that has not been reached, if the step is a rejection. */
  nodeOf(step: number): number {
    return this.steps[step] >>> 3;
  }

  /** How many steps are taken once the node under way, or else the next one, has had all its neighbours examined. */
  afterNode(): number {
    let step = this.taken + 1;
    while (step < this.length && !["started", "expanded", "arrived"].includes(this.kindOf(step))) ++step;
    return step;
  }

  /** 0 for the lower corner, and 1 for the upper. */
  corner(node: number, which: number): Point {
    return this.pointAt(this.boxes, 6 * node + 3 * which);
  }

  point(node: number): Point {
    return this.pointAt(this.ways, this.wayOf[node]);
  }

  cost(node: number): number {
    return this.ways[this.wayOf[node] + 3];
  }

  estimate(node: number): number {
    return this.ways[this.wayOf[node] + 4];
  }

  /** From a node back to where its search began. */
  wayBack(node: number): Point[] {
    const way = new Set<number>();
    for (let at = node; at < this.reached && !way.has(at); at = this.ways[this.wayOf[at] + 5]) way.add(at);
    return [...way].map((at) => this.point(at));
  }

  private pointAt(numbers: Float32Array, at: number): Point {
    const [x, y, z] = this.data.origin;
    return [x + numbers[at], y + numbers[at + 1], z + numbers[at + 2]];
  }

  private take(step: number): void {
    const [kind, node] = [this.kindOf(step), this.nodeOf(step)];
    if (kind === "rejected") return;
    this.wayOf[node] = this.nextWay;
    this.nextWay += 6;
    this.reached = Math.max(this.reached, node + 1);
    this.closed[node] = Number(kind === "expanded" || kind === "arrived");
    if (kind === "started") this.starts.push(node);
    if (kind === "started" || this.closed[node]) this.heads[this.starts.length - 1] = node;
  }
}
