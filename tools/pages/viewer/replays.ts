import { Box3, Sphere } from "three";

import type { Layout } from "./layout";
import type { LevelView } from "./level/level";
import { type PathData, showPaths } from "./paths/paths";
import { showSearches } from "./search/search";
import type { SearchData } from "./search/trace";
import type { SimulationData } from "./simulation/recording";
import { Simulation } from "./simulation/simulation";
import type { Point, Stage } from "./stage";

/** What tools/navquery/view/replays.cpp writes. */
export interface ReplayData {
  paths: PathData[];
  searches: SearchData[];
  simulation: SimulationData | null;
}

/** The points that the paths and the simulation's agents visit. */
function placesOf({ paths, simulation }: ReplayData): Point[] {
  const moves = simulation?.frames.flatMap((frame) => frame.positions ?? []) ?? [];
  return [...paths.flatMap((path) => [path.from, path.to, ...path.points]), ...moves.map(([, ...point]) => point)];
}

export function showReplays(data: ReplayData, stage: Stage, layout: Layout, level: LevelView): void {
  if (data.paths.length > 0) showPaths(data.paths, stage, layout, level.agents);
  if (data.searches.length > 0) showSearches(data.searches, data.paths, stage, layout, level);
  if (data.simulation) new Simulation(data.simulation, stage, layout, level);

  const world = new Box3().setFromPoints([stage.place(stage.frame.min), stage.place(stage.frame.max)]);
  const box = new Box3();
  for (const point of placesOf(data)) box.expandByPoint(stage.place(point));
  // A walker's points are its feet, and the picture must have room for the rest of it.
  const bodies = data.simulation ? [data.simulation.profile, ...data.simulation.agents] : [];
  box.expandByScalar(bodies.reduce((tallest, { walk }) => Math.max(tallest, walk?.height ?? 0), 0));
  if (!box.intersect(world).isEmpty()) level.camera.approach(box.getBoundingSphere(new Sphere()));
}
