// The short labels of the flowchart's parts.

import { type Part, titleOf } from "./parts";
import { isTrue, numberOf, stringOf, type Value, valueAt } from "./toml/tree";

function inWords(value: Value): string {
  if (value.kind === "list") return `[${value.items.map(inWords).join(", ")}]`;
  if (value.kind !== "table") return String(value.value);
  return [...value.members].map(([key, member]) => `${key} = ${inWords(member)}`).join(", ") || "anything";
}

/** Returns a label for each key that the flowchart does not show in another way. */
export function detailsOf(part: Part): string[] {
  const shown = {
    need: ["name", "method", "curve"],
    method: ["name", "requirement", "action", "effect"],
    action: ["type", "requirement"],
    requirement: ["type", "not"],
    effect: ["need", "change"],
  }[part.kind];
  const members = part.value.kind === "table" ? [...part.value.members] : [];
  return members
    .filter(([key]) => !shown.includes(key))
    .map(([key, value]) => key.replaceAll("_", " ") + (isTrue(value) ? "" : ` ${inWords(value)}`));
}

export function requirementInWords(requirement: Part): string {
  const negation = isTrue(valueAt(requirement.value, "not")) ? "not " : "";
  return `${negation}${titleOf(requirement)} ${detailsOf(requirement).join(", ")}`.trim();
}

export function effectInWords(effect: Part, need: Part): string {
  const change = numberOf(valueAt(effect.value, "change"));
  const amount = change === undefined ? "?" : `${change < 0 ? "−" : "+"}${Math.abs(change)}`;
  return `${stringOf(valueAt(effect.value, "need")) ?? titleOf(need)} ${amount}`;
}
