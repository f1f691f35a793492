// Finds everything that `navquery simulate` would refuse in a needs file, where the C++ reader stops at the first.

import { builtInType, curveOf, fieldsOf, isCustom, needsOf, otherKeysOf, type Part, partsOf } from "./parts";
import { rangeOf, titleOf, typeOf } from "./parts";
import { type KeySchema, schema, type TypeSchema } from "./schema";
import { isTrue, numberOf, type Path, stringOf, type Table, type Value, valueAt } from "./toml/tree";

export interface Problem {
  /** The path of the faulty part, or an empty path for the file as a whole. */
  path: Path;
  message: string;
}

/** A condition that must not hold, and what to say if it does. */
type Rule = [broken: boolean, message: string];

function isProperty(value: Value, depth: number): boolean {
  if (value.kind !== "list" && value.kind !== "table") {
    return value.kind === "float" ? Number.isFinite(value.value) : value.kind !== "date";
  }
  const members = value.kind === "list" ? value.items : [...value.members.values()];
  return depth < schema.deepest_property && members.every((member) => isProperty(member, depth + 1));
}

/** Returns what the value must be, or false if it is valid. */
function wantedOf(field: KeySchema, value: Value, needNames: (string | undefined)[]): string | false {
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
      return !field.choices.includes(text.toLowerCase()) && `one of ${field.choices.join(", ")}`;
    default:
      return false;
  }
}

function typeRule(kind: string, type: string, custom: boolean): Rule {
  if (type === "") return [true, `the ${kind} needs a type`];
  return [custom, `'${type}' is a custom ${kind}: a game can register it, but simulate cannot run it`];
}

const has = (part: Part, key: string): boolean => valueAt(part.value, key) !== undefined;

function keyRules(part: Part, needNames: (string | undefined)[]): Rule[] {
  const rules = fieldsOf(part).map((field): Rule => {
    const value = valueAt(part.value, field.name);
    if (value === undefined) return [field.initial !== "", `'${field.name}' is missing`];
    const floor = field.not_below === "" ? undefined : numberOf(valueAt(part.value, field.not_below));
    if ((numberOf(value) ?? NaN) < (floor ?? NaN)) return [true, `'${field.name}' is below '${field.not_below}'`];
    const wanted = wantedOf(field, value, needNames);
    return [wanted !== false, `'${field.name}' must be ${wanted}`];
  });
  if (isCustom(part)) return [typeRule(part.kind, typeOf(part), true), ...rules];
  for (const { given, wanted, message } of builtInType(part.kind, typeOf(part))?.dependencies ?? []) {
    const applies = given.length === 0 || given.some((key) => has(part, key));
    rules.push([applies && !wanted.some((key) => has(part, key)), message]);
  }
  return [...rules, ...otherKeysOf(part).map((key): Rule => [true, `unknown key '${key}'`])];
}

function iteratorRules(iterator: Value | undefined): Rule[] {
  if (iterator === undefined) return [];
  const type = stringOf(valueAt(iterator, "type") ?? iterator) ?? "";
  const hasParameters = iterator.kind === "table" && iterator.members.size > 1;
  return [
    typeRule("iterator", type, !schema.iterators.includes(type)),
    [schema.iterators.includes(type) && hasParameters, `the iterator '${type}' takes no parameters`],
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

function itemUseOf(part: Part): TypeSchema["item"] {
  const type = builtInType(part.kind, typeOf(part));
  if (type === undefined) return "may_choose";
  return has(part, type.item_unless) ? "none" : type.item;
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
        const message = builtInType(each.kind, typeOf(each))?.without_item ?? "";
        check([...line, each], [[!hasItem && itemUseOf(each) === "needs", message]]);
      }
    };
    check([need, method], [[actions.length === 0, "it needs at least one action"]]);
    checkRequirements(need, method);
    for (const action of actions) {
      const use = itemUseOf(action);
      const needsItem = use !== "none" || ["in_use", "keep_in_use"].some((key) => isTrue(valueAt(action.value, key)));
      hasItem ||= use === "chooses" || use === "may_choose";
      check([need, method, action], [[!hasItem && needsItem, "it has no item; put a 'find' before it"]]);
      hasItem &&= use !== "takes";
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
