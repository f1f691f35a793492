import type { Layout } from "./layout";
import { type PathData, showPaths } from "./paths/paths";
import { showSearches } from "./search/search";
import type { SearchData } from "./search/trace";
import type { SimulationData } from "./simulation/recording";
import { Simulation } from "./simulation/simulation";
import type { Stage } from "./stage";

/** What tools/navquery/view/replays.cpp writes. */
export interface ReplayData {
  paths: PathData[];
  searches: SearchData[];
  simulation: SimulationData | null;
}

/** `showSublevels` is told which sublevels a simulation has loaded, whenever that changes. */
export function showReplays(
  data: ReplayData,
  stage: Stage,
  layout: Layout,
  showSublevels?: (names: string[]) => void,
): void {
  if (data.paths.length > 0) showPaths(data.paths, stage, layout);
  if (data.searches.length > 0) showSearches(data.searches, stage, layout);
  if (data.simulation) new Simulation(data.simulation, stage, layout, showSublevels);
}
