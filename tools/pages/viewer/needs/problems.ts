// What `navquery simulate` would refuse in a needs file: all of it, where the reader stops at the first.

import { curveOf, needsOf, type Part, partsOf, rangeOf, titleOf, typeOf } from "./parts";
import { type Field, fieldsOf, isCustom, iterators, otherKeysOf } from "./schema";
import { isTrue, numberOf, type Path, stringOf, type Table, type Value, valueAt } from "./toml/tree";

export interface Problem {
  /** That of the part, which is empty for the file as a whole. */
  path: Path;
  message: string;
}

/** A condition that must not hold, and what to say if it does. */
type Rule = [broken: boolean, message: string];

const deepestProperty = 64;

function isProperty(value: Value, depth: number): boolean {
  if (value.kind !== "list" && value.kind !== "table") {
    return value.kind === "float" ? Number.isFinite(value.value) : value.kind !== "date";
  }
  const members = value.kind === "list" ? value.items : [...value.members.values()];
  return depth < deepestProperty && members.every((member) => isProperty(member, depth + 1));
}

/** What the value must be, if it is not. */
function wantedOf(field: Field, value: Value, needNames: (string | undefined)[]): string | false {
  const number = numberOf(value) ?? NaN;
  const text = stringOf(value) ?? "";
  switch (field.form) {
    case "name":
      return text === "" && "text that is not empty";
    case "need":
      return !needNames.includes(text) && "the name of a need";
    case "number":
      return Number.isNaN(number) && "a number";
    case "amount":
      return !(number >= 0) && "a number, 0 or more";
    case "positive":
      return !(number > 0) && "a number above 0";
    case "flag":
      return value.kind !== "boolean" && "true or false";
    case "point": {
      const numbers = value.kind === "list" ? value.items.map(numberOf) : [];
      return (numbers.length !== 3 || numbers.includes(undefined)) && "three numbers";
    }
    case "properties":
      return !(value.kind === "table" && isProperty(value, -1)) && "a table of properties, without dates, inf or nan";
    case "choice":
      return !field.choices?.includes(text.toLowerCase()) && `one of ${field.choices?.join(", ")}`;
    case "special":
      return false;
  }
}

function typeRule(kind: string, type: string, custom: boolean): Rule {
  if (type === "") return [true, `the ${kind} needs a type`];
  return [custom, `'${type}' is a custom ${kind}: a game can register it, but simulate cannot run it`];
}

function keyRules(part: Part, needNames: (string | undefined)[]): Rule[] {
  const rules = fieldsOf(part).map((field): Rule => {
    const value = valueAt(part.value, field.key);
    if (value === undefined) return [field.initial !== undefined, `'${field.key}' is missing`];
    const wanted = wantedOf(field, value, needNames);
    return [wanted !== false, `'${field.key}' must be ${wanted}`];
  });
  if (isCustom(part)) return [typeRule(part.kind, typeOf(part), true), ...rules];
  return [...rules, ...otherKeysOf(part).map((key): Rule => [true, `unknown key '${key}'`])];
}

function iteratorRules(iterator: Value | undefined): Rule[] {
  if (iterator === undefined) return [];
  const type = stringOf(valueAt(iterator, "type") ?? iterator) ?? "";
  const hasParameters = iterator.kind === "table" && iterator.members.size > 1;
  return [
    typeRule("iterator", type, !iterators.includes(type)),
    [iterators.includes(type) && hasParameters, `the iterator '${type}' takes no parameters`],
  ];
}

function needRules(need: Part, needNames: (string | undefined)[]): Rule[] {
  const [min, max] = rangeOf(need);
  const name = needNames[need.index];
  const isOutside = (level: number): boolean => max > min && (level < min || level > max);
  const curve = curveOf(need);
  return [
    [name !== undefined && needNames.indexOf(name) < need.index, `there is already a need '${name}'`],
    [max <= min, "'max' must be above 'min'"],
    [!Number.isFinite(max - min), "'min' and 'max' are too far apart"],
    [isOutside(numberOf(valueAt(need.value, "start")) ?? min), `'start' must be from ${min} to ${max}`],
    [curve.length === 0, "'curve' must be a list of [level, weight]"],
    [curve.some(([level]) => isOutside(level)), `the curve's levels must be from ${min} to ${max}`],
    [curve.some(([, weight]) => weight < 0 || weight > 1), "the curve's weights must be from 0 to 1"],
    [max > min && curve.some(([level], i) => i > 0 && level <= curve[i - 1][0]), "the curve's levels must rise"],
    ...iteratorRules(valueAt(need.value, "iterator")),
  ];
}

function requirementRules(requirement: Part, hasItem: boolean): Rule[] {
  const has = (key: string): boolean => valueAt(requirement.value, key) !== undefined;
  const [least, most] = ["at_least", "at_most"].map((key) => numberOf(valueAt(requirement.value, key)) ?? NaN);
  const type = typeOf(requirement);
  const isBounded = has("at_least") || has("at_most");
  const isNearItem = type === "near" && !has("where");
  return [
    [!isCustom(requirement) && most < least, "'at_most' is below 'at_least'"],
    [type === "level" && !isBounded, "it needs 'at_least' or 'at_most'"],
    [isNearItem && has("free"), "'free' goes together with 'where'"],
    [isNearItem && !hasItem, "there is no item here to be near; give 'where', or put this after a 'find'"],
    [type === "item" && !hasItem, "there is no item here; put this on a 'find' or a later action"],
    [type === "item" && isBounded !== has("property"), "'property' goes together with 'at_least' or 'at_most'"],
  ];
}

function needsItem(action: Part): boolean {
  if (typeOf(action) === "go_to" && valueAt(action.value, "at") === undefined) return true;
  return typeOf(action) === "pick_up" || ["in_use", "keep_in_use"].some((key) => isTrue(valueAt(action.value, key)));
}

export function problemsOf(root: Table): Problem[] {
  const needs = needsOf(root);
  const needNames = needs.map((need) => stringOf(valueAt(need.value, "name")) || undefined);
  const problems: Problem[] = [];
  const report = (path: Path, place: string, rules: Rule[]): void => {
    for (const [broken, message] of rules) if (broken) problems.push({ path, message: place + message });
  };
  const check = (line: Part[], rules: Rule[]): void => {
    const part = line[line.length - 1];
    const all: Rule[] = part.value.kind === "table" ? keyRules(part, needNames) : [[true, "it must be a table"]];
    report(part.path, `${line.map(titleOf).join(" › ")}: `, [...all, ...rules]);
  };
  const checkMethod = (need: Part, method: Part): void => {
    const actions = partsOf(method, "action");
    let hasItem = false;
    const checkRequirements = (...line: Part[]): void => {
      for (const each of partsOf(line[line.length - 1], "requirement")) {
        check([...line, each], requirementRules(each, hasItem));
      }
    };
    check([need, method], [[actions.length === 0, "it needs at least one action"]]);
    checkRequirements(need, method);
    for (const action of actions) {
      hasItem ||= isCustom(action) || ["find", "drop"].includes(typeOf(action));
      check([need, method, action], [[!hasItem && needsItem(action), "it has no item; put a 'find' before it"]]);
      hasItem &&= typeOf(action) !== "pick_up";
      checkRequirements(need, method, action);
    }
    for (const effect of partsOf(method, "effect")) check([need, method, effect], []);
  };

  report([], "", [[needs.length === 0, "there is no need in the file"]]);
  for (const key of root.members.keys()) report([], "", [[key !== "need", `unknown key '${key}' outside the needs`]]);
  for (const need of needs) {
    check([need], needRules(need, needNames));
    for (const method of partsOf(need, "method")) checkMethod(need, method);
  }
  return problems;
}
