// The parts of a needs file: needs, methods, actions, requirements and effects. They may be unfinished or wrong.

import { numberOf, type Path, stringOf, type Value, valueAt } from "./toml/tree";

/** Each is also the key of its list. */
export type Kind = "need" | "method" | "action" | "requirement" | "effect";

export interface Part {
  kind: Kind;
  path: Path;
  value: Value;
  /** Its position among those of its kind. */
  index: number;
}

export type Owner = Pick<Part, "path" | "value">;
export type CurvePoint = [level: number, weight: number];

/** A need is pursued only above this weight. */
export const leastWeight = 0.15;

export const kindsWithin: Record<Kind, Kind[]> = {
  need: ["method"],
  method: ["requirement", "action", "effect"],
  action: ["requirement"],
  requirement: [],
  effect: [],
};

/** A lone table stands for a list of one. */
export function partsOf(owner: Owner, kind: Kind): Part[] {
  const value = valueAt(owner.value, kind);
  const path = [...owner.path, kind];
  if (value?.kind !== "list") return value === undefined ? [] : [{ kind, path, value, index: 0 }];
  return value.items.map((item, index) => ({ kind, path: [...path, index], value: item, index }));
}

export function needsOf(root: Value): Part[] {
  return partsOf({ path: [], value: root }, "need");
}

/** Each comes before those within it. */
export function allParts(root: Value): Part[] {
  const family = (part: Part): Part[] => [
    part,
    ...kindsWithin[part.kind].flatMap((kind) => partsOf(part, kind)).flatMap(family),
  ];
  return needsOf(root).flatMap(family);
}

export function typeOf(part: Part): string {
  return stringOf(valueAt(part.value, "type")) ?? "";
}

export function titleOf(part: Part): string {
  const key = part.kind === "need" || part.kind === "method" ? "name" : "type";
  return stringOf(valueAt(part.value, key)) || `${part.kind} ${part.index + 1}`;
}

export function rangeOf(need: Part): [min: number, max: number] {
  return [numberOf(valueAt(need.value, "min")) ?? 0, numberOf(valueAt(need.value, "max")) ?? 100];
}

/** The default if the need has no curve, and no points if what it has is not one. */
export function curveOf(need: Part): CurvePoint[] {
  const curve = valueAt(need.value, "curve");
  if (curve === undefined) return rangeOf(need).map((level, weight) => [level, weight]);
  const points: CurvePoint[] = [];
  for (const pair of curve.kind === "list" ? curve.items : []) {
    const [level, weight, extra] = [0, 1, 2].map((i) => valueAt(pair, i));
    const point = [numberOf(level), numberOf(weight)];
    if (point[0] === undefined || point[1] === undefined || extra !== undefined) return [];
    points.push([point[0], point[1]]);
  }
  return points;
}
