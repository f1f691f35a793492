import "./paths.css";

import { Color } from "three";

import { button, checkbox } from "../../shared/controls";
import { html, table } from "../../shared/dom";
import type { Layout } from "../layout";
import { Dots, shapes } from "../overlays/dots";
import { count, legend, measure, symbol } from "../overlays/legend";
import { edgeColour, Ribbons } from "../overlays/ribbons";
import type { Point, Stage } from "../stage";

export interface PathData {
  name: string;
  from: Point;
  to: Point;
  status: string;
  points: Point[];
  /** Each transition runs from its `point` to the next. */
  transitions: { point: number; action: string }[];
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
    const transitions = new Set(path.transitions.map((step) => step.point));
    for (let i = 0; i + 1 < points.length; ++i) {
      const segment = points.slice(i, i + 2);
      const dashed = transitions.has(i) || path.abstract === true;
      this.outlines.add(segment, { colour: edgeColour, width: width + 2, dashed });
      this.lines.add(segment, { colour, width, dashed });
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

/** The paths, and a table with a switch for each. */
export function showPaths(paths: PathData[], stage: Stage, layout: Layout): void {
  const picture = new PathPicture(stage);
  const redraw = (): void => {
    picture.show(paths, switches.map((label) => label.querySelector("input")?.checked === true));
  };
  const switches = paths.map((path, i) => {
    const label = checkbox(path.name, true, redraw);
    label.lastElementChild?.prepend(symbol("━", colourOf(i)));
    return label;
  });
  const switchAll = (label: string, checked: boolean): HTMLElement =>
    button(label, () => {
      for (const input of statistics.querySelectorAll("input")) input.checked = checked;
      redraw();
    });

  const headings = [`${count(paths.length)} in all`, ...statisticsOf(paths[0]).map(([heading]) => heading)];
  const statistics = table(headings, paths.map((path, i) => [switches[i], ...statisticsOf(path).map(([, v]) => v)]));
  paths.forEach((path, i) => statistics.rows[i + 1].classList.toggle("failed", path.status !== "found"));
  const key = legend([
    [shapes.ring, neutral, "start"],
    [shapes.square, neutral, "goal"],
    [shapes.diamond, neutral, "transition"],
    [shapes.cross, failure, "not reached"],
    ["╌", neutral, "not flown"],
  ]);
  if (paths.length > 2) key.append(switchAll("All", true), switchAll("None", false));
  const part = html("details", { class: "paths docked", "aria-label": "Paths", open: "" });
  part.append(html("summary", {}, "Paths"), html("div", { class: "rows" }, statistics), key);
  layout.dock.append(part);
  redraw();
}
