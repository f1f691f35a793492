// Rows of stacked bars on one scale, against a budget.

import { html, svg, type Child } from "../shared/dom";
import { bytes, failed, sum } from "./parts";

export interface Bar {
  name: string;
  pieces: { name: string; bytes: number; fill: string }[];
  /** Shown after the size, unless the bar is over its budget. */
  remark: string;
}

export function sizeOf(bar: Bar): number {
  return sum(bar.pieces.map((piece) => piece.bytes));
}

function drawing(bar: Bar, scale: number, budget?: number): SVGElement {
  const share = (value: number): string => `${((100 * value) / scale).toFixed(3)}%`;
  const chart = svg("svg", { role: "img", "aria-label": bytes(sizeOf(bar)) });
  let start = 0;
  for (const piece of bar.pieces) {
    const place = { x: share(start), width: share(piece.bytes), y: 3, height: 14, fill: piece.fill };
    chart.append(svg("rect", place, svg("title", {}, `${piece.name}: ${bytes(piece.bytes)}`)));
    start += piece.bytes;
  }
  if (budget !== undefined) {
    chart.append(svg("line", { class: "budget", x1: share(budget), x2: share(budget), y1: 0, y2: 20 }));
  }
  return chart;
}

/** A budget far above every bar is not drawn, since the bars would shrink to nothing. */
export function barRows(bars: Bar[], budget?: number): HTMLElement[] {
  const largest = bars.reduce((most, bar) => Math.max(most, sizeOf(bar)), 1);
  const drawn = budget !== undefined && budget <= 10 * largest ? budget : undefined;
  return bars.map((bar) => {
    const excess = sizeOf(bar) - (budget ?? Infinity);
    const remark: Child = excess > 0 ? failed(`${bytes(excess)} over`) : bar.remark;
    return html(
      "div",
      { class: excess > 0 ? "bar over" : "bar" },
      html("span", { class: "name", title: bar.name }, bar.name),
      drawing(bar, Math.max(largest, drawn ?? 0), drawn),
      html("span", { class: "size" }, bytes(sizeOf(bar))),
      html("span", { class: "note" }, remark),
    );
  });
}
