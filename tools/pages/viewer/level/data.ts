// What tools/navquery/view/level.cpp writes.

import type { MeshData, Obstacle } from "../overlays/obstacles";
import type { Extent, Point } from "../stage";

/** A box of voxels: the lowest x, y and z, then one past the highest of each. */
export type Box = number[];

export interface Walking {
  height: number;
  step: number;
  /** In degrees. */
  slope: number;
}

export interface LeapData {
  action: "drop" | "jump";
  cost: number;
  arc: Point[];
}

export interface AgentData {
  name: string;
  voxelSize: number;
  /** How far the agent keeps from geometry: its radius and its clearance. */
  reach: number;
  /** The page has the cells of only these voxels. */
  known: Box;
  finestLayer: number;
  areas: string[];
  /** For each sublevel, the voxels of its volumes. */
  coverage: Box[][];
  /** The packed boxes that `Space` reads. */
  cells: string;
  /** Only a walker has this and the members below. */
  walk?: Walking;
  fly?: boolean;
  swim?: boolean;
  /** The axis that points up: 1 or 2. */
  up?: number;
  /** For each of `areas`, whether the walker is on its feet there. */
  afoot?: boolean[];
  leaps?: LeapData[];
}

export interface GeometryData {
  /** The triangles' corners as floats, relative to the middle of the frame. */
  corners: string;
  /**
   * Each of `sublevels` draws the part. `agents` has bit (agent % 32) set for each agent that collides with it. `piece`
   * is empty for fixed geometry.
   */
  parts: { sublevels: number[]; agents: number; piece: string; indices: string }[];
}

export interface LinkData {
  name: string;
  from: Point;
  to: Point;
  action: string;
  cost: number;
  ability: string;
  oneWay: boolean;
  enabled: boolean;
}

export interface SublevelData {
  name: string;
  volumes: Extent[];
}

export interface LevelData {
  /** The loaded sublevels, with the volumes that the page shows. */
  sublevels: SublevelData[];
  /** All the world's sublevels, with all their volumes, sorted by name. */
  baked: SublevelData[];
  agents: AgentData[];
  geometry: GeometryData;
  modifiers: { volume: Extent; cost: number; area: string; medium: string }[];
  links: LinkData[];
  entities: { id: number; at: Point; sublevel: string; obstacle: Obstacle | null; properties: [string, string][] }[];
  pieces: (Extent & { name: string })[];
  /** The meshes that the entities' obstacles name. */
  meshes: MeshData[];
}

/** The parts of a level that a run may replace. */
export type Annotations = Pick<LevelData, "modifiers" | "links">;

/** What is switched on. Sublevels and agents go by their indices in `LevelData`. */
export interface Shown {
  /** The names of the pieces that are switched on. */
  pieces: Set<string>;
  sublevels: boolean[];
  agents: boolean[];
}
