import type { Outcome, Place } from "../needs/flowchart";
import type { Point } from "../stage";

export type AgentState = "idle" | "waiting" | "moving" | "acting" | "arrived" | "stuck" | "no_path";
export type Obstacle = Partial<{ min: Point; max: Point; centre: Point; radius: number; voxel: Point }>;

export interface Entity {
  id: number;
  at: Point;
  /** The obstacle's coordinates are relative to `at`. */
  obstacle?: Obstacle | null;
  properties?: object | null;
  /** The index of the agent that holds the entity, plus 1. */
  holder?: number | null;
}

export interface AgentEvent {
  time: number;
  agent: number;
  event: string;
  action?: string;
}

export interface NeedEvent extends Place {
  time: number;
  agent: number;
  outcome: Outcome;
  reason?: string;
}

export interface NeedsFile {
  file: string;
  text: string;
  needs: { name: string; min: number; max: number; methods: { name: string }[] }[];
}

interface Frame {
  time: number;
  positions?: [number, ...Point][];
  states?: [number, AgentState][];
  routes?: [number, Point[]][];
  levels?: [number, number[]][];
  entities?: Entity[];
  moved_entities?: [number, ...Point][];
  removed_entities?: number[];
  sublevels?: string[];
  obstacles?: Obstacle[];
  disabled_links?: string[];
  events?: AgentEvent[];
  need_events?: NeedEvent[];
}

/** A simulation's trace, checked by tools/navquery/view/simulation_replay.cpp. */
export interface SimulationData {
  scenario: string;
  duration: number;
  /** Set when the run's later frames were left out. */
  cut: boolean;
  profile: { radius: number; voxel_size: number };
  agents: { name: string; speed: number; needs_file?: number }[];
  needs_files: NeedsFile[];
  frames: Frame[];
}

/** The index of the last of the rising `times` that is not after `time`, or -1. */
export function lastUpTo(times: number[], time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** A value that changes from time to time. */
export class Track<T> {
  readonly times: number[] = [];
  readonly values: T[] = [];

  constructor(private readonly initial: T) {}

  set(time: number, value: T): void {
    this.times.push(time);
    this.values.push(value);
  }

  at(time: number): T {
    return this.values[lastUpTo(this.times, time)] ?? this.initial;
  }
}

export class Agent {
  readonly position = new Track<Point>([0, 0, 0]);
  readonly state = new Track<AgentState>("idle");
  readonly path = new Track<Point[]>([]);
  readonly levels = new Track<number[]>([]);
  readonly needEvents: NeedEvent[] = [];

  constructor(
    readonly name: string,
    readonly speed: number,
    readonly needs: NeedsFile | undefined,
  ) {}
}

/** A run, to be asked about any moment. */
export class Recording {
  readonly agents: Agent[];
  readonly entities = new Map<number, Track<Entity | null>>();
  readonly sublevels = new Track<string[]>([]);
  readonly obstacles = new Track<Obstacle[]>([]);
  readonly disabledLinks = new Track<string[]>([]);
  /** The time of each frame. */
  readonly times: number[];
  readonly end: number;

  constructor(readonly data: SimulationData) {
    this.agents = data.agents.map((one) => new Agent(one.name, one.speed, data.needs_files[one.needs_file ?? -1]));
    this.times = data.frames.map((frame) => frame.time);
    this.end = this.times[this.times.length - 1];
    for (const frame of data.frames) {
      this.addAgents(frame);
      this.addWorld(frame);
    }
  }

  /** Between two frames a thing moves evenly, unless that is faster than `speed`, as in a teleport. */
  glide(time: number, speed: number, pointAt: (time: number) => Point): Point {
    const frame = lastUpTo(this.times, time);
    const [start, stop] = [this.times[frame], this.times[frame + 1] ?? Infinity];
    const [from, to] = [pointAt(start), pointAt(stop)];
    const [x, y, z] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
    if (Math.sqrt(x * x + y * y + z * z) > speed * (stop - start)) return from;
    const share = (time - start) / (stop - start);
    return [from[0] + x * share, from[1] + y * share, from[2] + z * share];
  }

  private addAgents({ time, ...frame }: Frame): void {
    for (const [agent, ...point] of frame.positions ?? []) this.agents[agent].position.set(time, point);
    for (const [agent, state] of frame.states ?? []) this.agents[agent].state.set(time, state);
    for (const [agent, path] of frame.routes ?? []) this.agents[agent].path.set(time, path);
    for (const [agent, levels] of frame.levels ?? []) this.agents[agent].levels.set(time, levels);
    for (const event of frame.need_events ?? []) this.agents[event.agent].needEvents.push(event);
  }

  private addWorld({ time, ...frame }: Frame): void {
    for (const entity of frame.entities ?? []) {
      if (!this.entities.has(entity.id)) this.entities.set(entity.id, new Track<Entity | null>(null));
      this.entities.get(entity.id)?.set(time, entity);
    }
    for (const [id, ...at] of frame.moved_entities ?? []) {
      const track = this.entities.get(id);
      track?.set(time, { id, ...track.at(time), at });
    }
    for (const id of frame.removed_entities ?? []) this.entities.get(id)?.set(time, null);
    if (frame.sublevels) this.sublevels.set(time, frame.sublevels);
    if (frame.obstacles) this.obstacles.set(time, frame.obstacles);
    if (frame.disabled_links) this.disabledLinks.set(time, frame.disabled_links);
  }
}
