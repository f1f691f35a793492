import { bytesOf } from "../../shared/data";
import type { Point } from "../stage";

/** What tools/navquery/view/search_replay.cpp writes. Points count from `origin`. */
export interface SearchData {
  name: string;
  /** The position of its path among the page's. */
  path: number;
  origin: Point;
  /** How many steps there were, kept or not. */
  total: number;
  /** What each search runs over, as an index into `graphs`. */
  graphs: number[];
  /** A 32-bit word for each step: its node, and its kind in the low three bits. */
  steps: string;
  /** Six floats for each step but a rejection: the point, cost, estimate and parent. */
  states: string;
  /** Six floats for each node: its lower and upper corner. */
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
  /** The node that each of those searches expanded last. */
  heads: number[] = [];
  readonly closed: Uint8Array;
  private readonly steps: Uint32Array;
  private readonly states: Float32Array;
  private readonly boxes: Float32Array;
  /** Where each node's latest state is in `states`. */
  private readonly stateOf: Uint32Array;
  private nextState = 0;

  constructor(readonly data: SearchData) {
    this.steps = new Uint32Array(bytesOf(data.steps));
    this.states = new Float32Array(bytesOf(data.states));
    this.boxes = new Float32Array(bytesOf(data.boxes));
    this.length = this.steps.length;
    this.closed = new Uint8Array(this.boxes.length / 6);
    this.stateOf = new Uint32Array(this.closed.length);
  }

  seek(taken: number): void {
    if (taken < this.taken) {
      this.taken = this.reached = this.nextState = 0;
      this.starts = [];
      this.heads = [];
    }
    while (this.taken < taken) this.take(this.taken++);
  }

  kindOf(step: number): Kind {
    return kinds[this.steps[step] & 7];
  }

  /** The node of a step. A rejected node may be one that has not been reached. */
  nodeOf(step: number): number {
    return this.steps[step] >>> 3;
  }

  /** How many steps are taken once the node under way, or else the next one, has had all its neighbours examined. */
  afterNode(): number {
    let step = this.taken + 1;
    while (step < this.length && !["started", "expanded", "arrived"].includes(this.kindOf(step))) ++step;
    return step;
  }

  /** `which` is 0 for the node's lower corner, and 1 for the upper. */
  corner(node: number, which: number): Point {
    return this.pointAt(this.boxes, 6 * node + 3 * which);
  }

  point(node: number): Point {
    return this.pointAt(this.states, this.stateOf[node]);
  }

  cost(node: number): number {
    return this.states[this.stateOf[node] + 3];
  }

  estimate(node: number): number {
    return this.states[this.stateOf[node] + 4];
  }

  /** The points from a node back to where its search began. */
  routeBack(node: number): Point[] {
    const route = new Set<number>();
    for (let at = node; at < this.reached && !route.has(at); at = this.states[this.stateOf[at] + 5]) route.add(at);
    return [...route].map((at) => this.point(at));
  }

  private pointAt(numbers: Float32Array, at: number): Point {
    const [x, y, z] = this.data.origin;
    return [x + numbers[at], y + numbers[at + 1], z + numbers[at + 2]];
  }

  private take(step: number): void {
    const [kind, node] = [this.kindOf(step), this.nodeOf(step)];
    if (kind === "rejected") return;
    this.stateOf[node] = this.nextState;
    this.nextState += 6;
    this.reached = Math.max(this.reached, node + 1);
    this.closed[node] = Number(kind === "expanded" || kind === "arrived");
    if (kind === "started") this.starts.push(node);
    if (kind === "started" || this.closed[node]) this.heads[this.starts.length - 1] = node;
  }
}
