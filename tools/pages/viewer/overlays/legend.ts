import "./legend.css";

import type { Color } from "three";

import { html } from "../../shared/dom";

export function symbol(character: string, colour: Color): HTMLElement {
  const element = html("span", { class: "overlay-symbol", "aria-hidden": "true" }, character);
  element.style.color = colour.getStyle();
  return element;
}

export type LegendEntry = [character: string, colour: Color, meaning: string];

export function legend(entries: LegendEntry[]): HTMLElement {
  const items = entries.map(([character, colour, meaning]) => html("span", {}, symbol(character, colour), meaning));
  return html("div", { class: "overlay-legend" }, ...items);
}

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });

export function count(value: number): string {
  return numbers.format(value);
}

/** Formats a number with four significant digits, or as a whole number if it has more. */
export function measure(value: number): string {
  return count(Math.abs(value) < 1000 ? Number(value.toPrecision(4)) : Math.round(value));
}
