import "./paths.css";

import { Color } from "three";

import { button, checkbox } from "../../shared/controls";
import { type Child, html, table } from "../../shared/dom";
import type { Layout } from "../layout";
import type { Switches } from "../level/switches";
import { Dots, shapes } from "../overlays/dots";
import { count, legend, measure, symbol } from "../overlays/legend";
import { edgeColour, Ribbons } from "../overlays/ribbons";
import type { Point, Stage } from "../stage";
import { statusInWords } from "./status";

export interface PathData {
  name: string;
  agent: string;
  from: Point;
  to: Point;
  status: string;
  /** Why there is no path, as `navquery path` says it. It is empty if there is one, and a trace's path lacks it. */
  reason?: string;
  points: Point[];
  /** Each transition runs from its `point` to the next, along its `arc` if it has one. */
  transitions: { point: number; action: string; arc?: Point[] }[];
  length: number;
  cost: number;
  expanded: number;
  visited: number;
  sight_tests: number;
  seconds?: number;
  abstract?: boolean;
  /** Tells which end is at fault when the status fits either. A path from a trace lacks it. */
  start_failed?: boolean;
}

const palette = [0xffd23f, 0xff5fc8, 0x35e0ff, 0x8cff5a, 0xff8c3a, 0xb69cff];
const failure = new Color(0xff4545);
const neutral = new Color(0xdde2ea);

function colourOf(index: number): Color {
  return index < palette.length ? new Color(palette[index]) : new Color().setHSL((index * 0.381966) % 1, 0.85, 0.65);
}

/** Why a path does not reach its goal, or nothing if it does. */
export function failureOf({ status, reason }: PathData): string {
  return status === "found" ? "" : reason || statusInWords(status);
}

/** A path's name, with its agent's where several of those are shown. */
export function labelOf({ name, agent }: PathData, agents: Switches): string {
  return agents.names.filter((one) => agents.isOn(one)).length > 1 ? `${name} (${agent})` : name;
}

function statisticsOf(path: PathData): [string, string][] {
  const ifFound = (text: string): string => (path.points.length > 0 ? text : "–");
  return [
    ["Status", path.status],
    ["Length", ifFound(measure(path.length))],
    ["Cost", ifFound(measure(path.cost))],
    ["Points", count(path.points.length)],
    ["Transitions", path.transitions.map((step) => step.action || "unnamed").join(", ") || "–"],
    ["Expanded", count(path.expanded)],
    ["Visited", count(path.visited)],
    ["Sight tests", count(path.sight_tests)],
    ["Time, ms", path.seconds === undefined ? "–" : (path.seconds * 1000).toFixed(2)],
  ];
}

class PathPicture {
  private readonly outlines: Ribbons;
  private readonly lines: Ribbons;
  private readonly dots: Dots;

  constructor(private readonly stage: Stage) {
    this.outlines = new Ribbons(stage, { hidden: 0.2, order: 3 });
    this.lines = new Ribbons(stage, { hidden: 0.45, order: 4 });
    this.dots = new Dots(stage, { hidden: 0.7, order: 8 });
  }

  show(paths: PathData[], shown: boolean[]): void {
    for (const overlay of [this.outlines, this.lines, this.dots]) overlay.clear();
    // Where a few finders agree, the later ones are narrower, so that every colour shows.
    let left = shown.filter(Boolean).length;
    const few = left <= 4;
    paths.forEach((path, i) => {
      if (shown[i]) this.add(path, colourOf(i), few ? 3.5 + 1.8 * --left : 3);
    });
  }

  private add(path: PathData, colour: Color, width: number): void {
    const points = path.points.map((point) => this.stage.place(point));
    const [from, to] = [this.stage.place(path.from), this.stage.place(path.to)];
    const transitions = new Map(path.transitions.map((step) => [step.point, step.arc]));
    for (let i = 0; i + 1 < points.length; ++i) {
      const segment = points.slice(i, i + 2);
      const dashed = transitions.has(i) || path.abstract === true;
      const line = transitions.get(i)?.map((point) => this.stage.place(point)) ?? segment;
      this.outlines.add(line, { colour: edgeColour, width: width + 2, dashed });
      this.lines.add(line, { colour, width, dashed });
      if (transitions.has(i)) for (const end of segment) this.dots.add(end, { shape: "diamond", colour, pixels: 8 });
    }
    const last = points.at(-1) ?? from;
    const eitherEnd = ["outside", "not_loaded"].includes(path.status);
    const onlyStart = path.start_failed ?? path.status === "start_blocked";
    const startCrossed = path.start_failed ?? (onlyStart || eitherEnd);
    if (startCrossed) this.dots.add(from, { shape: "cross", colour: failure, pixels: 9 });
    else this.dots.add(points[0] ?? from, { shape: "ring", colour, pixels: 9 });
    if (path.status === "found") {
      this.dots.add(last, { shape: "square", colour, pixels: 7 });
      return;
    }
    this.lines.add([last, to], { colour, width: 1.5, dashed: true, edged: true });
    if (onlyStart) this.dots.add(to, { shape: "square", colour, pixels: 7 });
    else this.dots.add(to, { shape: "cross", colour: failure, pixels: 9 });
  }
}

/** The paths of the agents that are switched on, and a table with a switch for each. */
export function showPaths(all: PathData[], stage: Stage, layout: Layout, agents: Switches): void {
  const picture = new PathPicture(stage);
  const hidden = new Set<PathData>();
  const rows = html("div", { class: "rows" });
  let paths: PathData[] = [];
  const redraw = (): void => picture.show(paths, paths.map((path) => !hidden.has(path)));
  const setShown = (path: PathData, shown: boolean): unknown => (shown ? hidden.delete(path) : hidden.add(path));
  const rowOf = (path: PathData, at: number): Child[] => {
    const label = checkbox(labelOf(path, agents), !hidden.has(path), (checked) => {
      setShown(path, checked);
      redraw();
    });
    label.lastElementChild?.prepend(symbol("━", colourOf(at)));
    return [label, ...statisticsOf(path).map(([, value]) => value)];
  };
  const list = (): void => {
    paths = all.filter(({ agent }) => agents.isOn(agent));
    const headings = [`${count(paths.length)} in all`, ...statisticsOf(all[0]).map(([heading]) => heading)];
    const statistics = table(headings, paths.map(rowOf));
    [...statistics.rows].slice(1).forEach((row, at) => {
      const reason = failureOf(paths[at]);
      row.classList.toggle("failed", reason !== "");
      if (reason) row.after(html("tr", { class: "reason" }, html("td", { colspan: headings.length }, reason)));
    });
    rows.replaceChildren(statistics);
    redraw();
  };
  const switchAll = (label: string, shown: boolean): HTMLElement =>
    button(label, () => {
      for (const path of paths) setShown(path, shown);
      list();
    });

  const key = legend([
    [shapes.ring, neutral, "start"],
    [shapes.square, neutral, "goal"],
    [shapes.diamond, neutral, "transition"],
    [shapes.cross, failure, "not reached"],
    ["╌", neutral, "not flown"],
  ]);
  if (all.length > 2) key.append(switchAll("All", true), switchAll("None", false));
  const part = html("details", { class: "paths docked", "aria-label": "Paths", open: "" });
  part.append(html("summary", {}, "Paths"), rows, key);
  layout.dock.append(part);
  agents.listeners.push(list);
  list();
}
