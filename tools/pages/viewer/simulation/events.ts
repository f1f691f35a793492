import { html, svg } from "../../shared/dom";
import { type Agent, lastUpTo, type Recording } from "./recording";
import { lanes, type TimelineEvent, timelineOf } from "./timeline";

const columns = 300;
const viewBox = `0 0 ${columns} ${lanes.length}`;
const listed = 8;

function inWords({ time, text }: TimelineEvent): string {
  return `${time.toFixed(2)} s  ${text}`;
}

/** The markers on the timeline, and a list of the latest ones. */
export class Events {
  readonly strip = svg("svg", { class: "events", viewBox, preserveAspectRatio: "none" });
  readonly key = lanes.map((lane) => html("span", {}, html("span", { class: `overlay-symbol ${lane}` }, "▮"), lane));
  readonly log = html("ol", { class: "event-log", "aria-label": "Latest events" });
  private readonly all: TimelineEvent[];
  private shown: TimelineEvent[] = [];
  private times: number[] = [];
  private latest: number | null = null;

  constructor(
    private readonly recording: Recording,
    private readonly goTo: (event: TimelineEvent) => void,
  ) {
    this.all = timelineOf(recording);
  }

  /** Keeps to one agent's events and the world's, or with none shows them all. */
  filter(agent: Agent | undefined): void {
    this.shown = this.all.filter((one) => agent === undefined || (one.agent ?? agent) === agent);
    this.times = this.shown.map((one) => one.time);
    this.latest = null;
    // Events that would overlap share a marker.
    const markers = new Map<number, TimelineEvent[]>();
    for (const one of this.shown) {
      const column = Math.min(Math.floor((one.time / (this.recording.end || 1)) * columns), columns - 1);
      const cell = lanes.indexOf(one.lane) * columns + column;
      if (markers.get(cell)?.push(one) === undefined) markers.set(cell, [one]);
    }
    this.strip.replaceChildren(...[...markers].map(([cell, group]) => this.marker(cell, group)));
  }

  show(time: number): void {
    const latest = lastUpTo(this.times, time);
    if (latest === this.latest) return;
    this.latest = latest;
    // Every event of the latest moment is listed, since no other time would show the ones left out.
    const first = Math.min(latest + 1 - listed, this.times.indexOf(this.times[latest]));
    const recent = this.shown.slice(Math.max(first, 0), latest + 1).reverse();
    this.log.replaceChildren(...recent.map((one) => html("li", { class: one.lane }, inWords(one))));
  }

  after(time: number): number {
    return this.times.find((then) => then > time) ?? this.recording.end;
  }

  before(time: number): number {
    return this.times.filter((then) => then < time).at(-1) ?? 0;
  }

  private marker(cell: number, group: TimelineEvent[]): SVGElement {
    const lines = group.slice(0, listed).map(inWords);
    if (group.length > listed) lines.push(`and ${group.length - listed} more`);
    const place = { x: cell % columns, y: Math.floor(cell / columns), width: 1, height: 0.85 };
    const marker = svg("rect", { class: group[0].lane, ...place }, svg("title", {}, lines.join("\n")));
    marker.addEventListener("click", () => this.goTo(group[0]));
    return marker;
  }
}
