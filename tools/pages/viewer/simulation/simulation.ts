import "./simulation.css";

import { button, checkbox, choice, setChoice } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { Layout } from "../layout";
import type { LevelView } from "../level/level";
import { shapes } from "../overlays/dots";
import { count, legend, type LegendEntry } from "../overlays/legend";
import { obstacleColour, shapeInWords } from "../overlays/obstacles";
import { Player } from "../player/player";
import { type Point, pointText, type Stage } from "../stage";
import { LevelEdits } from "./edits";
import { Events } from "./events";
import { AgentNeeds } from "./needs";
import { entityColour, SimulationPicture, stateColours } from "./picture";
import { type Agent, type Entity, lastUpTo, Recording, type SimulationData } from "./recording";
import { holdOf, troubleOf } from "./timeline";

const factors = [0.1, 0.25, 0.5, 1, 2, 5, 10, 50];
const speeds = { values: factors, names: factors.map((factor) => `${factor}×`) };

function bodyInWords(agent: Agent, time: number): string {
  const facing = agent.facingAt(time);
  const unit = facing.map((part) => Math.round((100 * part) / Math.hypot(...facing)) / 100) as Point;
  return `Its radius is ${agent.radius}, and it faces ${pointText(unit)}.`;
}

/** A run on a timeline, with one agent in detail. */
export class Simulation {
  private readonly recording: Recording;
  private readonly picture: SimulationPicture;
  private readonly edits: LevelEdits;
  private readonly player: Player;
  private readonly events: Events;
  private readonly list: HTMLElement;
  private readonly zoom: HTMLElement;
  private readonly census = html("div");
  private readonly world = html("p", { class: "note" });
  private readonly status = html("span", { role: "status" });
  private readonly body = html("p", { class: "note", "aria-label": "Body" });
  private readonly levels = html("div");
  private readonly chart = html("details", { class: "docked needs-replay", "aria-label": "Agent's needs", open: "" });
  private selected: Agent | undefined;
  private needs: AgentNeeds | undefined;
  private frame = -1;

  constructor(
    data: SimulationData,
    stage: Stage,
    layout: Layout,
    private readonly level: LevelView,
  ) {
    this.recording = new Recording(data);
    this.picture = new SimulationPicture(stage, this.recording);
    this.edits = new LevelEdits(level, this.recording);
    this.player = new Player(stage, "Time", speeds, (time) => this.show(time));
    this.events = new Events(this.recording, ({ time, agent }) => {
      this.player.seek(time);
      if (agent) this.select(agent);
    });
    const { agents } = this.recording;
    this.list = choice("Selected", ["none", ...agents.map(({ name }) => name)], 0, (at) => this.select(agents[at - 1]));
    const paths = checkbox("Every agent's path", true, (checked) => {
      this.picture.withPaths = checked;
      this.show(this.player.position);
    });
    this.zoom = button("Zoom to agent", () => {
      if (this.selected) level.zoomTo(this.recording.positionOf(this.selected, this.player.position));
    });
    const selection = html("div", { class: "row selection" }, this.status, this.zoom);
    const section = layout.firstSection("Agents in the run");
    for (const { name, message } of data.failed_expectations ?? []) {
      section.append(html("p", { class: "failed-expectation" }, `Expectation failed: ${name}: ${message}`));
    }
    section.append(this.census, this.world, paths, this.list, selection, this.body, this.levels, this.events.log);
    layout.dock.append(this.timeline(), this.chart);
    stage.pickers.push(({ ray }) => {
      const [agent, entity] = [this.picture.agentOn(ray), this.picture.entityOn(ray)];
      // Agents and entities show through everything, so they are picked through everything.
      if (agent) return { distance: 0, choose: () => this.select(agent) };
      return entity ? { distance: 0, choose: () => this.inspect(entity) } : null;
    });
    this.player.load(this.recording.end, factors.indexOf(1));
    this.select(undefined);
  }

  private timeline(): HTMLElement {
    const { player, events, recording } = this;
    player.buttons.lastElementChild?.before(
      button("Previous event", () => player.seek(events.before(player.position))),
      button("Next event", () => player.seek(events.after(player.position))),
    );
    const key = html("span", { class: "overlay-legend" }, ...events.key);
    const cut = `This long run is cut short: it went on to ${recording.data.duration} s.`;
    return html(
      "details",
      { class: "docked", "aria-label": "Simulation", open: "" },
      html("summary", {}, `Simulation: ${recording.data.scenario}`),
      html("div", { class: "row" }, player.buttons, key, player.readout),
      player.scrubber,
      events.strip,
      ...(recording.data.cut ? [html("p", { class: "warning" }, cut)] : []),
    );
  }

  private inspect({ id, at, holder, obstacle, properties }: Entity): void {
    const rows: [string, string][] = [
      ["Time", `${this.player.position.toFixed(2)} s`],
      ["At", pointText(at)],
      ["Held by", holder ? this.recording.agents[holder - 1].name : ""],
      ["Obstacle", obstacle ? shapeInWords(obstacle) : ""],
    ];
    for (const [name, value] of Object.entries(properties ?? {})) rows.push([name, JSON.stringify(value)]);
    this.level.inspector.show({ title: `Entity ${id}`, rows, extent: { min: at, max: at } });
  }

  private select(agent: Agent | undefined): void {
    this.selected = agent;
    this.zoom.hidden = this.body.hidden = agent === undefined;
    setChoice(this.list, agent === undefined ? 0 : this.recording.agents.indexOf(agent) + 1);
    this.needs = agent?.needs && new AgentNeeds(agent, agent.needs);
    this.levels.replaceChildren(this.needs?.levels ?? "");
    this.chart.hidden = this.needs === undefined;
    this.chart.replaceChildren(html("summary", {}, `Needs of ${agent?.name}`), this.needs?.chart ?? "");
    this.events.filter(agent);
    this.show(this.player.position);
  }

  private show(time: number): void {
    this.picture.show(time, this.selected);
    this.edits.show(time);
    this.events.show(time);
    this.needs?.show(time);
    this.player.readout.value = `${time.toFixed(2)} s of ${this.recording.end.toFixed(2)} s`;
    this.status.textContent = this.selected ? this.describe(this.selected, time) : "Click an agent, or choose one.";
    this.body.textContent = this.selected ? bodyInWords(this.selected, time) : "";
    const { times, sublevels } = this.recording;
    const frame = lastUpTo(times, time);
    if (frame === this.frame) return;
    const loaded = sublevels.at(time);
    if (this.frame < 0 || loaded !== sublevels.at(times[this.frame])) this.level.showSublevels(loaded);
    this.frame = frame;
    this.showCounts(time);
  }

  private describe(agent: Agent, time: number): string {
    const [state, goal, hold] = [agent.state.at(time), agent.goal.at(time), holdOf(agent, time)];
    const failed = state === "stuck" || state === "no_path";
    const journey = failed ? troubleOf(agent, state, time) : goal ? `, with the goal ${pointText(goal)}` : "";
    const at = pointText(this.recording.positionOf(agent, time).map((value) => Number(value.toFixed(4))) as Point);
    return `${agent.name}: ${state.replace("_", " ")}${journey}. It is at ${at}.${hold ? ` ${hold}.` : ""}`;
  }

  private showCounts(time: number): void {
    const { agents, sublevels, disabledLinks, absentPieces, entities, obstacles } = this.recording;
    const states = agents.map((agent) => agent.state.at(time));
    const present = [...entities.values()].flatMap((track) => track.at(time) ?? []);
    const blockers = obstacles.at(time).length + present.filter((entity) => entity.obstacle).length;
    const entries = Object.entries(stateColours).map(([state, colour]): LegendEntry => {
      return [shapes.ball, colour, `${state.replace("_", " ")} ${count(states.filter((s) => s === state).length)}`];
    });
    entries.push([shapes.diamond, entityColour, `entities ${count(present.length)}`]);
    entries.push(["□", obstacleColour, `obstacles ${count(blockers)}`]);
    this.census.replaceChildren(legend(entries));
    const inShort = (names: string[]): string => (names.length > 8 ? count(names.length) : names.join(", ") || "none");
    const [disabled, absent] = [disabledLinks.at(time), absentPieces.at(time)];
    this.world.textContent =
      `Sublevels loaded: ${inShort(sublevels.at(time))}.` +
      (disabled.length > 0 ? ` Links disabled: ${inShort(disabled)}.` : "") +
      (absent.length > 0 ? ` Pieces absent: ${inShort(absent)}.` : "");
  }
}
