import { html } from "../../shared/dom";
import type { Point } from "../stage";

/** Reads a point as it is copied from a flag, a manifest, JSON or an engine: `1,2,3`, `[1, 2, 3]`, `X=1 Y=2 Z=3`. */
function readPoint(text: string): Point | null {
  const bare = text.replaceAll("\u2212", "-").replace(/^\s*[a-z]\w*\s*(?=\()|"?\b[xyz]"?\s*[=:]/gi, " ");
  const numbers = bare.split(/[\s,;()[\]{}]+/).filter(Boolean).map(Number);
  return numbers.length === 3 && numbers.every(Number.isFinite) ? (numbers as Point) : null;
}

export function pointField(label: string, onEnter: (point: Point) => void): HTMLElement {
  const input = html("input", { type: "text", placeholder: "x,y,z", "aria-label": label });
  input.addEventListener("input", () => input.setCustomValidity(""));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const point = readPoint(input.value);
    if (point) return onEnter(point);
    input.setCustomValidity("Give three numbers, such as 4,1.5,-2");
    input.reportValidity();
  });
  return html("label", { class: "field" }, html("span", {}, label), input);
}
