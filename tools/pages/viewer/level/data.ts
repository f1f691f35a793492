// What tools/navquery/view/level.cpp writes.

import type { Extent, Point } from "../stage";

/** A box of voxels: the lowest x, y and z, then one past the highest of each. */
export type Box = number[];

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
}

export interface GeometryData {
  /** The triangles' corners as floats, relative to the middle of the frame. */
  corners: string;
  /** Each of `sublevels` draws the part. `agents` has bit (agent % 32) set for each agent that collides with it. */
  parts: { sublevels: number[]; agents: number; indices: string }[];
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
  entities: { id: number; at: Point; sublevel: string; collidable: boolean; properties: [string, string][] }[];
}

/** Which sublevels and agents are switched on, by their indices in `LevelData`. */
export interface Shown {
  sublevels: boolean[];
  agents: boolean[];
}
