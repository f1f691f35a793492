import { Color } from "three";

import { html } from "../../shared/dom";

export const blockedColour = 0xd9705a;
export const pieceColour = 0xe8a850;
export const freeColour = 0x58b4ff;
export const groundColour = 0x5fd38d;

const numbered: number[] = [];

/** Consecutive numbers get very different hues. Only 0, which is usually the open air, is blue. */
export function colourOf(number: number): number {
  const hue = number === 0 ? 0.57 : (0.7 + 0.76 * ((number * 0.381966) % 1)) % 1;
  return (numbered[number] ??= new Color().setHSL(hue, 0.62, [0.62, 0.54, 0.7][number % 3]).getHex());
}

export function swatch(colour: number): HTMLElement {
  const element = html("span", { class: "swatch" });
  element.style.background = new Color(colour).getStyle();
  return element;
}
