// What both reports are made of.

import { html, type Child } from "../shared/dom";

// The palette has no red, which is kept for failures.
const colours = ["#58b4ff", "#f2c14e", "#5cc98a", "#b48cf2", "#4fd1d9", "#e87fc4", "#b5d65a", "#6f7ff0", "#c49a7a"];

export function colour(number: number): string {
  return colours[number % colours.length];
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return html("section", { "aria-label": title }, html("h2", {}, title), ...children);
}

export function note(text: string): HTMLElement {
  return html("p", { class: "note" }, text);
}

export function keyed(fill: string, name: string): HTMLElement {
  const swatch = html("i");
  swatch.style.background = fill;
  return html("span", { class: "key" }, swatch, name);
}

export function failed(text: string): HTMLElement {
  return html("strong", { class: "failed" }, text);
}

export function count(value: number): string {
  return value.toLocaleString("en");
}

/** Formats a size as the programs do: "512 B", "1.50 kB". */
export function bytes(value: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; ++unit) value /= 1000;
  return `${unit === 0 ? String(value) : value.toPrecision(3)} ${units[unit]}`;
}

export function rounded(value: number, digits: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: digits });
}

export function duration(microseconds: number): string {
  if (microseconds < 999.5) return `${rounded(microseconds, 3)} µs`;
  return microseconds < 999500 ? `${rounded(microseconds / 1e3, 3)} ms` : `${rounded(microseconds / 1e6, 3)} s`;
}

export function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
