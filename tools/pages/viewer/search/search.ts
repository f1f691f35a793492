import { button, checkbox, choice } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { Layout } from "../layout";
import type { LevelView } from "../level/level";
import { count, legend, measure } from "../overlays/legend";
import { failureOf, labelOf, type PathData } from "../paths/paths";
import { Player } from "../player/player";
import type { Stage } from "../stage";
import { searchColours, SearchPicture } from "./picture";
import { graphs, type Kind, type SearchData, SearchState } from "./trace";

const stepsInWords: Record<Kind, string> = {
  started: "started",
  opened: "opened a neighbour",
  improved: "improved a neighbour",
  rejected: "rejected a neighbour",
  expanded: "expanded a node",
  arrived: "arrived",
};

function describe(state: SearchState, path: PathData): string {
  const failure = failureOf(path) && `The status is ${path.status}: ${failureOf(path)}.`;
  if (state.length === 0) return failure || "The path needed no search: its ends see each other, or share a box.";
  const [first, head] = [state.starts.at(-1), state.heads.at(-1)];
  if (first === undefined || head === undefined) return "Play or step to watch the search.";
  const closed = state.closed.subarray(first, state.reached).reduce((sum, flag) => sum + flag, 0);
  const searches = state.data.graphs;
  const which = searches.length > 1 ? `Search ${state.starts.length} of ${searches.length}, over` : "Over";
  return (
    `${which} ${graphs[searches[state.starts.length - 1]]}: ${count(state.reached - first - closed)} open, ` +
    `${count(closed)} closed; cost ${measure(state.cost(head))}, estimate ${measure(state.estimate(head))}; ` +
    `${stepsInWords[state.kindOf(state.taken - 1)]}.${failure && state.taken === state.length ? ` ${failure}` : ""}`
  );
}

/** Replays one search at a time, of an agent that is switched on. */
export function showSearches(
  searches: SearchData[],
  paths: PathData[],
  stage: Stage,
  layout: Layout,
  level: LevelView,
): void {
  const states = searches.map((search) => new SearchState(search));
  const picture = new SearchPicture(stage);
  const status = html("div", { role: "status" });
  const cut = html("p", { class: "warning" });
  let [state] = states;
  let withBoxes = true;
  const zoom = button("Zoom to node", () => level.zoomTo(state.point(state.heads.at(-1) ?? 0)));

  const values = [2, 10, 50, 250, 1000, 5000, 25000];
  const names = values.map((value) => `${count(value)} steps/s`);
  const player = new Player(stage, "Step", { values, names }, (at) => {
    state.seek(Math.floor(at));
    picture.show(state, withBoxes);
    zoom.disabled = state.taken === 0;
    status.textContent = describe(state, paths[state.data.path]);
    player.readout.value = `Step ${count(state.taken)} of ${count(state.length)}`;
  });
  const choose = (chosen: SearchState): void => {
    state = chosen;
    cut.hidden = state.length === state.data.total;
    cut.textContent = `This long search is cut short: these are the first of its ${count(state.data.total)} steps.`;
    // The slowest speed that plays it all in half a minute.
    player.load(state.length, values.slice(0, -1).filter((value) => value * 30 < state.length).length);
  };
  player.buttons.lastElementChild?.before(
    button("Back", () => player.seek(state.taken - 1)),
    button("Next neighbour", () => {
      // Expanding a node examines nothing, so it goes with its first neighbour.
      const expands = state.kindOf(state.taken) === "expanded" && state.afterNode() > state.taken + 1;
      player.seek(state.taken + (expands ? 2 : 1));
    }),
    button("Next node", () => player.seek(state.afterNode())),
  );
  const finder = html("span");
  const key = legend([
    ["●", searchColours.open, "open"],
    ["●", searchColours.closed, "closed"],
    ["□", searchColours.current, "current"],
    ["□", searchColours.rejected, "rejected"],
    ["━", searchColours.best, "best path so far"],
    ["●", searchColours.earlier, "earlier search"],
  ]);
  const boxes = checkbox("Outline the nodes", withBoxes, (checked) => {
    withBoxes = checked;
    picture.show(state, withBoxes);
  });
  key.append(boxes, zoom);
  const part = html("details", { class: "docked", "aria-label": "Search", open: "" }, html("summary", {}, "Search"));
  part.append(html("div", { class: "row" }, finder, player.buttons, player.readout), player.scrubber, status, cut, key);
  layout.dock.append(part);
  let offered: SearchState[] = [];
  const offer = (): void => {
    const wasOffered = offered.includes(state);
    offered = states.filter(({ data }) => level.agents.isOn(paths[data.path].agent));
    const labels = offered.map(({ data }) => labelOf(paths[data.path], level.agents));
    if (!wasOffered || !offered.includes(state)) {
      choose(offered.find((one) => one.length > 0) ?? offered[0] ?? state);
    }
    finder.replaceChildren(choice("Of", labels, offered.indexOf(state), (at) => choose(offered[at])));
    part.hidden = offered.length === 0;
    if (part.hidden) player.seek(0);
  };
  level.agents.listeners.push(offer);
  offer();
}
