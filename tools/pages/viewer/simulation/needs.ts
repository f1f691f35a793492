import { button } from "../../shared/controls";
import { html } from "../../shared/dom";
import { measure } from "../overlays/legend";
import { openEditor } from "../needs/editor";
import { Flowchart } from "../needs/flowchart";
import type { Agent, NeedEvent, NeedsFile } from "./recording";

/** The latest event of each box. A need or a method that starts again wipes those of its parts. */
function latestOf(events: NeedEvent[]): NeedEvent[] {
  let latest: NeedEvent[] = [];
  for (const event of events) {
    const place = [event.need, event.method, event.action];
    const depth = event.outcome === "running" ? place.filter((index) => typeof index === "number").length : 3;
    latest = latest.filter((old) => [old.need, old.method, old.action].some((v, i) => i < depth && v !== place[i]));
    latest.push(event);
  }
  return latest;
}

/** One agent's levels, and its needs as a flowchart. */
export class AgentNeeds {
  readonly levels = html("div", { class: "need-levels" });
  readonly chart: HTMLElement;
  private readonly flowchart: Flowchart | undefined;
  private readonly gauges: { meter: HTMLMeterElement; value: HTMLElement }[];
  private eventCount = -1;

  constructor(
    private readonly agent: Agent,
    file: NeedsFile,
  ) {
    this.gauges = file.needs.map(({ name, min, max }) => {
      const [meter, value] = [html("meter", { min, max, "aria-label": name }), html("span")];
      this.levels.append(html("span", {}, name), meter, value);
      return { meter, value };
    });
    try {
      this.flowchart = new Flowchart(file.text);
      const outcomes = ["running", "succeeded", "failed"].map((outcome) =>
        html("span", {}, html("span", { class: `overlay-symbol ${outcome}` }, "■"), outcome),
      );
      const edit = button(`Edit ${file.file}`, () => openEditor(file.text, file.file));
      this.chart = html("div", {}, this.flowchart.element, html("div", { class: "overlay-legend" }, ...outcomes, edit));
    } catch (error) {
      this.chart = html("p", { class: "warning" }, `The trace's copy of ${file.file} is damaged: ${String(error)}`);
    }
  }

  show(time: number): void {
    this.agent.levels.at(time).forEach((level, need) => {
      this.gauges[need].meter.value = level;
      this.gauges[need].value.textContent = measure(level);
    });
    const events = this.agent.needEvents.filter((event) => event.time <= time);
    if (events.length === this.eventCount) return;
    this.eventCount = events.length;
    this.flowchart?.clearOutcomes();
    for (const event of latestOf(events)) this.flowchart?.setOutcome(event, event.outcome, event.reason ?? "");
    this.scrollToRunning();
  }

  /** Moves only the chart, where `scrollIntoView` would move the timeline from under the pointer too. */
  private scrollToRunning(): void {
    const chart = this.flowchart?.element;
    const box = [...(chart?.querySelectorAll("[data-outcome=running]") ?? [])].at(-1)?.getBoundingClientRect();
    if (chart === undefined || box === undefined) return;
    const { top, bottom } = chart.getBoundingClientRect();
    chart.scrollTop += Math.min(box.top - top - 8, 0) + Math.max(box.bottom - bottom + 8, 0);
  }
}
