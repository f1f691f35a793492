// The parts of a needs file: needs, methods, actions, requirements and effects. They may be unfinished or wrong.

import { type KeySchema, type Kind, schema, type TypeSchema } from "./schema";
import { numberOf, type Path, stringOf, type Value, valueAt } from "./toml/tree";

export interface Part {
  kind: Kind;
  path: Path;
  value: Value;
  /** The part's position in its list. */
  index: number;
}

export type Owner = Pick<Part, "path" | "value">;
export type CurvePoint = [level: number, weight: number];

export function kindsWithin(kind: Kind): Kind[] {
  return schema.keys[kind].filter((key) => key.form === "tables").map((key) => key.name as Kind);
}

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

/** Each part comes before the parts within it. */
export function allParts(root: Value): Part[] {
  const family = (part: Part): Part[] => [
    part,
    ...kindsWithin(part.kind).flatMap((kind) => partsOf(part, kind)).flatMap(family),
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

export function builtInType(kind: Kind, name: string): TypeSchema | undefined {
  return schema.types[kind]?.find((type) => type.name === name);
}

export function isCustom(part: Part): boolean {
  return part.kind in schema.types && builtInType(part.kind, typeOf(part)) === undefined;
}

/** Returns the keys that a form shows, which are all but `type` and the lists of parts. */
export function fieldsOf(part: Part): KeySchema[] {
  const keys = [...(builtInType(part.kind, typeOf(part))?.keys ?? []), ...schema.keys[part.kind]];
  return keys.filter((key) => key.form !== "tables");
}

export function knownKeysOf(part: Part): string[] {
  const type = part.kind in schema.types ? ["type"] : [];
  return [...type, ...fieldsOf(part).map((field) => field.name), ...kindsWithin(part.kind)];
}

/** Returns the keys that the schema lacks. They are the parameters of a custom type, and mistakes anywhere else. */
export function otherKeysOf(part: Part): string[] {
  const known = knownKeysOf(part);
  return part.value.kind === "table" ? [...part.value.members.keys()].filter((key) => !known.includes(key)) : [];
}

export function rangeOf(need: Part): [min: number, max: number] {
  const bound = (name: string): number =>
    numberOf(valueAt(need.value, name)) ?? schema.keys.need.find((key) => key.name === name)?.fallback ?? NaN;
  return [bound("min"), bound("max")];
}

/** Returns the default curve if the need has none, and no points if its `curve` is malformed. */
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
