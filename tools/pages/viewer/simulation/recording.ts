import type { Walking } from "../level/data";
import type { Outcome, Place } from "../needs/flowchart";
import type { MeshData, Obstacle } from "../overlays/obstacles";
import type { Extent, Point } from "../stage";
import { between, shapeBetween } from "./motion";

export type AgentState = "idle" | "waiting" | "moving" | "acting" | "arrived" | "stuck" | "no_path";

export interface Modifier extends Extent {
  cost: number;
  area?: string | null;
  medium?: string | null;
}

export interface Link {
  name: string;
  from: Point;
  to: Point;
  action?: string | null;
  cost?: number | null;
  ability?: string | null;
  one_way?: boolean;
  enabled?: boolean;
}

export interface Entity {
  id: number;
  at: Point;
  /** The obstacle's coordinates are relative to `at`. */
  obstacle?: Obstacle | null;
  properties?: object | null;
  /** The index of the agent that holds the entity, plus 1. */
  holder?: number | null;
  sublevel?: string | null;
}

export interface AgentEvent {
  time: number;
  agent: number;
  event: string;
  action?: string;
  /** The status of the search, for the event `no_path`. */
  status?: string;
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
  needs: { name: string; min: number; max: number; methods: { name: string; actions: string[] }[] }[];
}

/** The positions of a need, one of its methods, and one of that method's actions. */
export type ActionPlace = [need: number, method: number, action: number];

export interface FailedExpectation {
  time: number;
  name: string;
  message: string;
}

export interface Frame {
  time: number;
  /** Set for the frame of an event between the regular frames. It places only the agents that had an event. */
  between?: boolean;
  positions?: [number, ...Point][];
  states?: [number, AgentState][];
  goals?: [number, Point | null][];
  held_back?: [number, ActionPlace | []][];
  routes?: [number, Point[]][];
  levels?: [number, number[]][];
  entities?: Entity[];
  moved_entities?: [number, ...Point][];
  started_entities?: number[];
  removed_entities?: number[];
  sublevels?: string[];
  obstacles?: Obstacle[];
  moved_obstacles?: [number, Obstacle][];
  started_obstacles?: number[];
  modifiers?: Modifier[];
  moved_modifiers?: [number, Modifier][];
  started_modifiers?: number[];
  meshes?: MeshData[];
  absent_pieces?: string[];
  links?: Link[];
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
  profile: { radius: number; voxel_size: number; walk?: Walking };
  /** An agent has `radius` and `walk` where they differ from the profile's. */
  agents: {
    name: string;
    speed: number;
    radius?: number;
    walk?: Walking | null;
    facing?: Point;
    needs_file?: number;
  }[];
  needs_files: NeedsFile[];
  /** These two are as baked, which is how the run starts. */
  modifiers: Modifier[];
  links: Link[];
  frames: Frame[];
  failed_expectations?: FailedExpectation[];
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

  constructor(readonly initial: T) {}

  set(time: number, value: T): void {
    this.times.push(time);
    this.values.push(value);
  }

  at(time: number): T {
    return this.values[lastUpTo(this.times, time)] ?? this.initial;
  }
}

/** The last of the rising `times` that is not after `time`, and the next. Either is infinite if there is none. */
function timesAround(times: number[], time: number): [number, number] {
  const last = lastUpTo(times, time);
  return [times[last] ?? -Infinity, times[last + 1] ?? Infinity];
}

/** What one frame did to a list of obstacles or modifiers. */
export interface ListChange<Shape> {
  time: number;
  /** The list as the frame before left it, after this frame's moves, and after all of this frame. */
  before: Shape[];
  moved: Shape[];
  after: Shape[];
  /** The places of those that set off or jumped in the frame's own step. */
  started: number[];
}

/** The obstacles or the modifiers of a run. */
export class MovingShapes<Shape extends Obstacle> {
  readonly changes: ListChange<Shape>[] = [];
  private readonly times: number[] = [];

  /** `frameTimes` has the times of all frames, since a shape that a frame does not move has stayed until then. */
  constructor(
    readonly initial: Shape[],
    private readonly frameTimes: number[],
  ) {}

  add(time: number, moves: [number, Shape][] = [], started: number[] = [], whole?: Shape[]): void {
    if (moves.length === 0 && !whole) return;
    const before = this.changes.at(-1)?.after ?? this.initial;
    const moved = [...before];
    for (const [place, shape] of moves) moved[place] = shape;
    this.changes.push({ time, before, moved, after: whole ?? moved, started });
    this.times.push(time);
  }

  /** This gives the same array for as long as nothing moves. */
  at(time: number): Shape[] {
    const last = lastUpTo(this.times, time);
    const shapes = this.changes[last]?.after ?? this.initial;
    const [[start, stop], next] = [timesAround(this.frameTimes, time), this.changes.at(last + 1)];
    if (next?.time !== stop || time === start) return shapes;
    return shapes.map((shape, place) => {
      const stays = next.moved[place] === shape || next.started.includes(place);
      return stays ? shape : shapeBetween(shape, next.moved[place], (time - start) / (stop - start));
    });
  }
}

function offsetOf(from: Point, to: Point): Point {
  return [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
}

/** Whether a move is far too fast for an agent to have flown it, as a teleport is. */
function isJump(from: Point, to: Point, speed: number, seconds: number): boolean {
  return Math.hypot(...offsetOf(from, to)) > 3 * speed * seconds;
}

export class Agent {
  readonly position = new Track<Point>([0, 0, 0]);
  readonly state = new Track<AgentState>("idle");
  /** The status of the search that last left the agent without a path. */
  readonly failure = new Track("");
  readonly goal = new Track<Point | null>(null);
  /** The action that has done its work and waits for its requirements, if there is one. */
  readonly heldBack = new Track<ActionPlace | []>([]);
  readonly path = new Track<Point[]>([]);
  readonly levels = new Track<number[]>([]);
  readonly needEvents: NeedEvent[] = [];
  /** Directions of any length but 0, each with the time at which the agent sets off in it. */
  readonly facing: Track<Point>;

  constructor(
    readonly name: string,
    readonly speed: number,
    readonly radius: number,
    readonly walk: Walking | null,
    facing: Point,
    readonly needs: NeedsFile | undefined,
  ) {
    this.facing = new Track(facing);
  }

  /** The direction of the latest motion before `time`. */
  facingAt(time: number): Point {
    const { times, values, initial } = this.facing;
    const last = lastUpTo(times, time);
    return values[times[last] === time ? last - 1 : last] ?? initial;
  }
}

/** A run, to be asked about any moment. */
export class Recording {
  readonly agents: Agent[];
  readonly entities = new Map<number, Track<Entity | null>>();
  readonly sublevels = new Track<string[]>([]);
  readonly obstacles: MovingShapes<Obstacle>;
  readonly modifiers: MovingShapes<Modifier>;
  readonly meshes: MeshData[];
  readonly absentPieces = new Track<string[]>([]);
  readonly links: Track<Link[]>;
  readonly disabledLinks = new Track<string[]>([]);
  /** The time of each frame. */
  readonly times: number[];
  readonly end: number;
  /** The times of the frames that place every agent. */
  private readonly wholeTimes: number[];
  /** The entities that began to move in the step before each time. */
  private readonly starts = new Map<number, number[]>();

  constructor(readonly data: SimulationData) {
    this.agents = data.agents.map(({ name, speed, facing, needs_file: file, ...body }) => {
      const radius = body.radius ?? data.profile.radius;
      const { walk = data.profile.walk ?? null } = body;
      return new Agent(name, speed, radius, walk, facing ?? [1, 0, 0], data.needs_files[file ?? -1]);
    });
    this.times = data.frames.map((frame) => frame.time);
    this.wholeTimes = data.frames.filter((frame) => frame.between !== true).map((frame) => frame.time);
    this.end = this.times[this.times.length - 1];
    this.obstacles = new MovingShapes<Obstacle>([], this.times);
    this.modifiers = new MovingShapes(data.modifiers, this.times);
    this.meshes = data.frames.flatMap((frame) => frame.meshes ?? []);
    this.links = new Track(data.links);
    for (const frame of data.frames) {
      this.addAgents(frame);
      this.addWorld(frame);
    }
    for (const agent of this.agents) this.addFacings(agent);
  }

  /** Between the frames that place it, an agent moves evenly, unless that is far too fast, as in a teleport. */
  positionOf({ position, speed }: Agent, time: number): Point {
    const [whole, own] = [timesAround(this.wholeTimes, time), timesAround(position.times, time)];
    const [start, stop] = [Math.max(whole[0], own[0]), Math.min(whole[1], own[1])];
    const [from, to] = [position.at(start), position.at(stop)];
    return isJump(from, to, speed, stop - start) ? from : between(from, to, (time - start) / (stop - start));
  }

  /** Between two frames an entity moves evenly, unless it sets off only just before the second. */
  entityPosition({ id, at }: Entity, time: number): Point {
    const [start, stop] = timesAround(this.times, time);
    const next = this.starts.get(stop)?.includes(id) ? null : this.entities.get(id)?.at(stop);
    return next ? between(at, next.at, (time - start) / (stop - start)) : at;
  }

  private addAgents({ time, ...frame }: Frame): void {
    for (const [agent, ...point] of frame.positions ?? []) this.agents[agent].position.set(time, point);
    for (const [agent, state] of frame.states ?? []) this.agents[agent].state.set(time, state);
    for (const [agent, path] of frame.routes ?? []) this.agents[agent].path.set(time, path);
    for (const [agent, levels] of frame.levels ?? []) this.agents[agent].levels.set(time, levels);
    for (const [agent, goal] of frame.goals ?? []) this.agents[agent].goal.set(time, goal);
    for (const [agent, place] of frame.held_back ?? []) this.agents[agent].heldBack.set(time, place);
    for (const { agent, status } of frame.events ?? []) if (status) this.agents[agent].failure.set(time, status);
    for (const event of frame.need_events ?? []) this.agents[event.agent].needEvents.push(event);
  }

  /** Positions are rounded, so short moves add up until their direction can be trusted. A jump turns no one. */
  private addFacings({ position: { times, values }, speed, facing }: Agent): void {
    const shortest = this.data.profile.voxel_size / 20;
    let from = values[0];
    for (let i = 1; i < times.length; ++i) {
      const whole = lastUpTo(this.wholeTimes, times[i]);
      const wholeBefore = this.wholeTimes[this.wholeTimes[whole] === times[i] ? whole - 1 : whole] ?? 0;
      const start = Math.max(wholeBefore, times[i - 1]);
      if (isJump(values[i - 1], values[i], speed, times[i] - start)) from = values[i];
      const offset = offsetOf(from, values[i]);
      if (Math.hypot(...offset) <= shortest) continue;
      facing.set(start, offset);
      from = values[i];
    }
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
    if (frame.started_entities) this.starts.set(time, frame.started_entities);
    if (frame.sublevels) this.sublevels.set(time, frame.sublevels);
    this.obstacles.add(time, frame.moved_obstacles, frame.started_obstacles, frame.obstacles);
    this.modifiers.add(time, frame.moved_modifiers, frame.started_modifiers, frame.modifiers);
    if (frame.absent_pieces) this.absentPieces.set(time, frame.absent_pieces);
    if (frame.links) this.links.set(time, frame.links);
    if (frame.disabled_links) this.disabledLinks.set(time, frame.disabled_links);
  }
}
