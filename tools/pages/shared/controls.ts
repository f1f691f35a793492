// Labelled inputs. Each calls back when the user changes it, and not at first.

import { html } from "./dom";

export function button(label: string, onClick: () => void): HTMLButtonElement {
  const element = html("button", { type: "button" }, label);
  element.addEventListener("click", onClick);
  return element;
}

export function checkbox(label: string, checked: boolean, onChange: (checked: boolean) => void): HTMLLabelElement {
  const input = html("input", { type: "checkbox" });
  input.checked = checked;
  input.addEventListener("change", () => {
    onChange(input.checked);
  });
  return html("label", { class: "switch" }, input, html("span", {}, label));
}

/** `chosen` and the callback's argument are indices into `names`. */
export function choice(label: string, names: string[], chosen: number, onChange: (at: number) => void): HTMLElement {
  const select = html("select", { "aria-label": label }, ...names.map((name) => html("option", {}, name)));
  select.selectedIndex = chosen;
  select.addEventListener("change", () => {
    onChange(select.selectedIndex);
  });
  return html("label", { class: "field" }, html("span", {}, label), select);
}

/** Changes what a `choice` shows, without calling back. */
export function setChoice(field: HTMLElement, chosen: number): void {
  const select = field.querySelector("select");
  if (select) select.selectedIndex = chosen;
}

export interface Slider {
  element: HTMLElement;
  input: HTMLInputElement;
}

export function slider(
  label: string,
  range: { min: number; max: number; step: number; value: number },
  onChange: (value: number) => void,
): Slider {
  const input = html("input", { type: "range", "aria-label": label, ...range });
  input.addEventListener("input", () => {
    onChange(input.valueAsNumber);
  });
  return { element: html("label", { class: "field" }, html("span", {}, label), input), input };
}
