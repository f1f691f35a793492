// Edits of a needs file that take more than setting a key.

import { allParts, builtInType, curveOf, type CurvePoint, fieldsOf, type Part, partsOf } from "./parts";
import { titleOf, typeOf } from "./parts";
import type { Kind } from "./schema";
import type { Pairs, TomlDocument } from "./toml/document";
import { spellNumber, spellString } from "./toml/spelling";
import { numberOf, type Path, samePath } from "./toml/tree";

export function partAt(file: TomlDocument, path: Path): Part | undefined {
  return allParts(file.root).find((part) => samePath(part.path, path));
}

export function unusedName(stem: string, taken: string[]): string {
  let name = stem;
  for (let number = 2; taken.includes(name); ++number) name = `${stem}_${number}`;
  return name;
}

function withRequiredKeys(file: TomlDocument, path: Path): TomlDocument {
  const part = partAt(file, path);
  return (part ? fieldsOf(part) : [])
    .filter(({ name, initial }) => initial !== "" && file.get([...path, name]) === undefined)
    .reduce((edited, { name, initial }) => edited.set([...path, name], initial), file);
}

/** Adds a part that is valid as it stands. */
export function addPart(file: TomlDocument, owner: Path, kind: Kind): TomlDocument {
  const siblings = partsOf({ path: owner, value: file.get(owner) ?? file.root }, kind);
  const name: Pairs = [["name", spellString(unusedName(kind, siblings.map(titleOf)))]];
  const pairs: Record<Kind, Pairs> = {
    need: [...name, ["rate", "1"]],
    method: name,
    action: [["type", '"wait"']],
    requirement: Object.entries({ type: '"level"', at_least: "0" }),
    effect: [],
  };
  const path = [...owner, kind, siblings.length];
  const added = withRequiredKeys(file.appendTable([...owner, kind], pairs[kind]), path);
  return kind === "method" ? addPart(added, path, "action") : added;
}

/** Adds the keys that the new type requires. Between built-in types, it removes those that only the old one has. */
export function changeType(file: TomlDocument, part: Part, type: string): TomlDocument {
  const [old, fresh] = [typeOf(part), type].map((name) => builtInType(part.kind, name)?.keys);
  const stale = (old ?? []).filter(({ name }) => fresh?.every((key) => key.name !== name));
  const retyped = file.set([...part.path, "type"], spellString(type));
  return withRequiredKeys(stale.reduce((edited, { name }) => edited.unset([...part.path, name]), retyped), part.path);
}

const spellPoint = (point: CurvePoint): string => `[${point.map(spellNumber).join(", ")}]`;

/** Writes out the default curve where the file has no curve to edit. */
function withCurve(file: TomlDocument, need: Path): TomlDocument {
  const part = partAt(file, need);
  if (part === undefined || (file.get([...need, "curve"]) !== undefined && curveOf(part).length > 0)) return file;
  return file.set([...need, "curve"], `[${curveOf(part).map(spellPoint).join(", ")}]`);
}

export function movePoint(file: TomlDocument, need: Path, index: number, point: CurvePoint): TomlDocument {
  return point.reduce((edited, number, axis) => {
    const path = [...need, "curve", index, axis];
    return numberOf(edited.get(path)) === number ? edited : edited.set(path, spellNumber(number));
  }, withCurve(file, need));
}

export function insertPoint(file: TomlDocument, need: Path, index: number, point: CurvePoint): TomlDocument {
  const path = [...need, "curve"];
  const longer = withCurve(file, need).appendItem(path, spellPoint(point));
  const curve = longer.get(path);
  return curve?.kind === "list" ? longer.move(path, curve.items.length - 1, index) : longer;
}

export function removePoint(file: TomlDocument, need: Path, index: number): TomlDocument {
  return withCurve(file, need).remove([...need, "curve", index]);
}
