import { Color, Line3, type Ray, Vector3 } from "three";

import { Capsules } from "../overlays/capsules";
import { Dots } from "../overlays/dots";
import { Noses } from "../overlays/noses";
import { type Obstacle, Obstacles } from "../overlays/obstacles";
import { Ribbons } from "../overlays/ribbons";
import type { Point, Stage } from "../stage";
import type { Agent, AgentState, Entity, Recording } from "./recording";

export const stateColours: Record<AgentState, Color> = {
  idle: new Color(0xc3cad4),
  waiting: new Color(0xf5f08c),
  moving: new Color(0x35c8ff),
  acting: new Color(0xc08cff),
  arrived: new Color(0x5cf08a),
  stuck: new Color(0xff8c3a),
  no_path: new Color(0xff4545),
};
export const entityColour = new Color(0xffd24a);
const selectionColour = new Color(0xffffff);
const agentPixels = 6;

/** The part of a path that lies ahead of `at`. A trace records each path only once, when it is found. */
function restOf(path: Vector3[], at: Vector3): Vector3[] {
  const [segment, foot] = [new Line3(), new Vector3()];
  let [next, least] = [1, Infinity];
  for (let i = 1; i < path.length; ++i) {
    const distance = segment.set(path[i - 1], path[i]).closestPointToPoint(at, true, foot).distanceToSquared(at);
    if (distance < least) [next, least] = [i, distance];
  }
  return [at].concat(path.slice(next));
}

export class SimulationPicture {
  withPaths = true;
  private readonly lines: Ribbons;
  private readonly dots: Dots;
  private readonly capsules: Capsules;
  private readonly noses: Noses;
  private readonly obstacles: Obstacles;
  private readonly placedPaths = new Map<Point[], Vector3[]>();
  private positions: Vector3[] = [];
  private entities: { entity: Entity; at: Vector3 }[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly recording: Recording,
  ) {
    this.lines = new Ribbons(stage, { hidden: 0.35, order: 5 });
    this.dots = new Dots(stage, { hidden: 0.55, order: 9 });
    this.capsules = new Capsules(stage, { hidden: 0.55, order: 9 });
    this.noses = new Noses(stage, { hidden: 0.55, order: 10 });
    this.obstacles = new Obstacles(stage);
  }

  show(time: number, selected: Agent | undefined): void {
    this.lines.clear();
    this.dots.clear();
    this.capsules.clear();
    this.noses.clear();
    this.obstacles.clear();
    this.positions = this.recording.agents.map((agent) => this.stage.place(this.recording.positionOf(agent, time)));
    this.addWorld(time);
    this.recording.agents.forEach((agent, i) => {
      this.addAgent(agent, this.positions[i], time, agent === selected);
    });
  }

  agentOn(ray: Ray): Agent | undefined {
    const { agents } = this.recording;
    const centres = this.positions.map((at, i) => {
      const centre = new Vector3();
      ray.distanceSqToSegment(...this.axisOf(agents[i], at), undefined, centre);
      return agents[i].walk ? centre : at;
    });
    return agents[this.nearest(ray, centres, (i) => agents[i].radius)];
  }

  entityOn(ray: Ray): Entity | undefined {
    return this.entities[this.nearest(ray, this.entities.map(({ at }) => at), () => 0)]?.entity;
  }

  /** The index of the ball that looks nearest to the ray, or -1 if the ray is not on or just beside any. */
  private nearest(ray: Ray, centres: Vector3[], radiusOf: (index: number) => number): number {
    const { camera, canvas } = this.stage;
    const pixel = (2 * Math.tan((camera.fov * Math.PI) / 360)) / canvas.clientHeight;
    let [nearest, least] = [-1, 1];
    centres.forEach((at, i) => {
      const reach = Math.max(radiusOf(i), 1.5 * agentPixels * pixel * at.distanceTo(ray.origin));
      const miss = ray.distanceToPoint(at) / reach;
      if (miss < least) [nearest, least] = [i, miss];
    });
    return nearest;
  }

  /** The ends of the line that a body is all within a radius of. A walker's is upright, from a step over its feet. */
  private axisOf({ walk, radius }: Agent, at: Vector3): [Vector3, Vector3] {
    const above = (height: number): Vector3 => at.clone().addScaledVector(this.stage.camera.up, height);
    return walk ? [above(walk.step + radius), above(walk.height - radius)] : [at, at];
  }

  private addAgent(agent: Agent, at: Vector3, time: number, selected: boolean): void {
    const colour = stateColours[agent.state.at(time)];
    const { radius } = agent;
    const crowded = this.recording.agents.length > 100;
    const ball = { colour, pixels: crowded ? 4 : agentPixels, radius };
    const [low, high] = this.axisOf(agent, at);
    if (agent.walk) this.capsules.add(low, high, ball);
    else this.dots.add(at, { shape: "ball", ...ball });
    this.noses.add(high, new Vector3(...agent.facingAt(time)).multiply(this.stage.mirror).normalize(), ball);
    if (selected) this.addGoal(agent, at, time);
    if (selected) this.dots.add(at, { shape: "ring", colour: selectionColour, pixels: 14, radius: 2 * radius });
    if (!selected && !this.withPaths) return;
    const path = restOf(this.pathOf(agent, time), at);
    if (selected) this.lines.add(path, { colour: selectionColour, width: 4, edged: true });
    else this.lines.add(path, { colour, width: crowded ? 1 : 2.5, opacity: crowded ? 0.15 : 1, edged: !crowded });
  }

  private addGoal(agent: Agent, from: Vector3, time: number): void {
    const goal = agent.goal.at(time);
    if (!goal) return;
    const [at, state] = [this.stage.place(goal), agent.state.at(time)];
    if (state !== "no_path" && state !== "stuck") {
      return this.dots.add(at, { shape: "square", colour: selectionColour, pixels: 6 });
    }
    this.dots.add(at, { shape: "cross", colour: stateColours.no_path, pixels: 9 });
    this.lines.add([from, at], { colour: stateColours[state], width: 1.5, dashed: true, edged: true });
  }

  private pathOf(agent: Agent, time: number): Vector3[] {
    const points = agent.path.at(time);
    const path = this.placedPaths.get(points) ?? points.map((point) => this.stage.place(point));
    this.placedPaths.set(points, path);
    return path;
  }

  private addWorld(time: number): void {
    for (const obstacle of this.recording.obstacles.at(time)) this.addObstacle(obstacle, [0, 0, 0]);
    this.entities = [];
    for (const track of this.recording.entities.values()) {
      const entity = track.at(time);
      if (entity === null) continue;
      const at = this.recording.entityPosition(entity, time);
      this.dots.add(this.stage.place(at), { shape: "diamond", colour: entityColour, pixels: 7 });
      this.entities.push({ entity, at: this.stage.place(at) });
      if (entity.obstacle) this.addObstacle(entity.obstacle, at);
    }
  }

  private addObstacle(obstacle: Obstacle, origin: Point): void {
    this.obstacles.add(obstacle, origin, this.recording.data.profile.voxel_size, this.recording.meshes);
  }
}
