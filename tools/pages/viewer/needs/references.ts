// Effects and requirements refer to needs by name, and follow when a need is renamed.

import { allParts, fieldsOf, needsOf } from "./parts";
import type { TomlDocument } from "./toml/document";
import { spellString } from "./toml/spelling";
import { stringOf, valueAt } from "./toml/tree";

/**
 * For each need, the name by which it is referred to. While a need has no name, or shares one, its references keep the
 * last name that was its alone. Otherwise they could not be told from the other need's.
 */
export type Labels = (string | undefined)[];

function namesOf(file: TomlDocument): Labels {
  return needsOf(file.root).map((need) => stringOf(valueAt(need.value, "name")));
}

/** Of needs that share a name, the first is taken to be the one that is referred to. */
export function labelsOf(file: TomlDocument): Labels {
  return namesOf(file).map((name, at, names) => (names.indexOf(name) === at ? name : undefined));
}

/** Rewrites the references to each need that has a new name of its own. `before` are the labels before the edit. */
export function followNames(file: TomlDocument, before: Labels): { file: TomlDocument; labels: Labels } {
  const names = namesOf(file);
  let labels = names.map((name, at) => (name && names.indexOf(name) === names.lastIndexOf(name) ? name : before[at]));
  // A need cannot take a label that another still holds, and going back to its old one may displace a third.
  const clashes = (label: string | undefined, at: number): boolean =>
    label !== before[at] && labels.indexOf(label) !== labels.lastIndexOf(label);
  while (labels.some(clashes)) labels = labels.map((label, at) => (clashes(label, at) ? before[at] : label));

  const referring = allParts(file.root).filter((part) => fieldsOf(part).some((field) => field.form === "need"));
  const followed = referring.reduce((edited, part) => {
    const old = stringOf(valueAt(part.value, "need"));
    const label = old === undefined ? undefined : labels[before.indexOf(old)];
    return label === undefined || label === old ? edited : edited.set([...part.path, "need"], spellString(label));
  }, file);
  return { file: followed, labels };
}
