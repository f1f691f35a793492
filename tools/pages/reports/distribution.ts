// One quantity of several runs: histograms, cumulative curves and percentiles.

import { html, svg, table } from "../shared/dom";
import { linearAxis, type Axis } from "./axis";
import { count, keyed } from "./parts";

export interface Series {
  name: string;
  fill: string;
  /** The values are in ascending order, and there is at least one. */
  values: number[];
}

export interface Quantity {
  axis(least: number, most: number): Axis;
  format(value: number): string;
}

const plot = { left: 48, top: 10, width: 430, height: 180 };
const bins = 40;
const curveSteps = 500;

/** Takes a percentile by nearest rank, as navbench does. */
function percentile(values: number[], percent: number): number {
  return values[Math.max(0, Math.ceil((values.length * percent) / 100) - 1)];
}

function median(values: number[]): number {
  return (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
}

const across = (share: number): string => (plot.left + share * plot.width).toFixed(1);
const upwards = (share: number): string => (plot.top + (1 - share) * plot.height).toFixed(1);

function figure(caption: string, x: Axis, quantity: Quantity, y: Axis, shapes: SVGElement[]): HTMLElement {
  const chart = svg("svg", { viewBox: "0 0 510 215", role: "img", "aria-label": caption });
  for (const tick of x.ticks) {
    const at = across(x.share(tick));
    chart.append(svg("line", { x1: at, x2: at, y1: upwards(0), y2: upwards(1) }));
    chart.append(svg("text", { x: at, y: upwards(0), dy: 16, "text-anchor": "middle" }, quantity.format(tick)));
  }
  for (const tick of y.ticks) {
    const at = upwards(y.share(tick));
    chart.append(svg("line", { x1: across(0), x2: across(1), y1: at, y2: at }));
    chart.append(svg("text", { x: plot.left - 6, y: at, dy: 4, "text-anchor": "end" }, `${count(tick)}%`));
  }
  chart.append(...shapes);
  return html("figure", {}, html("figcaption", {}, caption), chart);
}

function histogram(all: Series[], x: Axis, quantity: Quantity): HTMLElement {
  const percents = all.map(({ values }) => {
    const counts = new Array<number>(bins).fill(0);
    for (const value of values) ++counts[Math.max(0, Math.min(bins - 1, Math.floor(x.share(value) * bins)))];
    return counts.map((number) => (100 * number) / values.length);
  });
  const y = linearAxis(0, Math.min(100, Math.max(...percents.flat())));
  const shapes = all.map(({ name, fill }, i) => {
    const steps = percents[i].map((percent, bin) => `V${upwards(y.share(percent))}H${across((bin + 1) / bins)}`);
    const d = `M${across(0)},${upwards(0)}${steps.join("")}V${upwards(0)}`;
    return svg("path", { class: "histogram", d, stroke: fill, fill }, svg("title", {}, name));
  });
  return figure("Share of queries at each value", x, quantity, y, shapes);
}

function cumulative(all: Series[], x: Axis, quantity: Quantity): HTMLElement {
  const shapes = all.map(({ name, fill, values }) => {
    const steps = Math.min(values.length, curveSteps);
    let d = `M${across(x.share(values[0]))},${upwards(0)}`;
    for (let step = 1; step <= steps; ++step) {
      d += `H${across(x.share(values[Math.ceil((step * values.length) / steps) - 1]))}V${upwards(step / steps)}`;
    }
    return svg("path", { class: "curve", d, stroke: fill }, svg("title", {}, name));
  });
  return figure("Share of queries up to each value", x, quantity, linearAxis(0, 100), shapes);
}

/** `all` must not be empty. */
export function distribution(all: Series[], quantity: Quantity): HTMLElement[] {
  const x = quantity.axis(
    Math.min(...all.map(({ values }) => values[0])),
    Math.max(...all.map(({ values }) => percentile(values, 100))),
  );
  const rows = all.map(({ name, fill, values }) => {
    const figures = [values[0], median(values), ...[90, 99, 100].map((percent) => percentile(values, percent))];
    return [keyed(fill, name), ...figures.map((value) => quantity.format(value))];
  });
  return [
    html("div", { class: "figures" }, histogram(all, x, quantity), cumulative(all, x, quantity)),
    table(["", "least", "median", "p90", "p99", "most"], rows),
  ];
}
