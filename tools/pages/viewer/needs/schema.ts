// The keys that libnav/needs reads. The tests hold this to `navquery simulate`.

import { type Kind, kindsWithin, type Part, typeOf } from "./parts";

export interface Field {
  key: string;
  /** An amount is a number from 0 up. */
  form: "name" | "need" | "number" | "amount" | "positive" | "flag" | "point" | "properties" | "choice" | "special";
  /** What leaving it out means. */
  fallback?: string;
  /** Only a required field has the value that a new part starts with. */
  initial?: string;
  choices?: string[];
}

const optional = (key: string, form: Field["form"], fallback = ""): Field => ({ key, form, fallback });
const required = (key: string, form: Field["form"], initial: string): Field => ({ key, form, initial });

const bounds = [optional("at_least", "number"), optional("at_most", "number")];
const someWhere = required("where", "properties", '{ kind = "item" }');
const anyWhere = optional("where", "properties");
const reach = optional("reach", "amount", "from the agent's size");
const free = optional("free", "flag");
const whichNeed = optional("need", "need", "its own");

export const iterators = ["in_order", "random", "in_turn"];

export const builtInTypes: Partial<Record<Kind, Map<string, Field[]>>> = {
  action: new Map([
    ["find", [someWhere, optional("max_cost", "amount", "no limit")]],
    [
      "go_to",
      [
        optional("at", "point", "the item, or x, y, z"),
        optional("offset", "point", "0, 0, 0"),
        optional("distance", "amount", "the agent's radius"),
        { key: "guide", form: "choice", fallback: "path", choices: ["path", "flow_field"] },
        optional("re_aim", "flag"),
      ],
    ],
    ["wait", [required("seconds", "amount", "1")]],
    ["use", [optional("seconds", "amount", "0"), reach, optional("consume", "flag")]],
    ["pick_up", [reach]],
    ["drop", [optional("set", "properties")]],
  ]),
  requirement: new Map([
    ["level", [whichNeed, ...bounds]],
    ["carrying", [anyWhere]],
    ["exists", [someWhere, free]],
    ["near", [required("distance", "amount", "1"), anyWhere, free]],
    ["item", [anyWhere, optional("property", "name"), ...bounds]],
  ]),
};

const commonFields: Record<Kind, Field[]> = {
  need: [
    required("name", "name", '"need"'),
    optional("min", "number", "0"),
    optional("max", "number", "100"),
    optional("start", "number", "min"),
    optional("rate", "number", "0 each second"),
    optional("retry", "amount", "1 second"),
    optional("iterator", "special"),
    optional("curve", "special"),
  ],
  method: [optional("name", "name"), optional("interruptible", "flag")],
  action: [optional("timeout", "positive", "none"), optional("in_use", "flag"), optional("keep_in_use", "flag")],
  requirement: [optional("not", "flag")],
  effect: [whichNeed, required("change", "number", "-50")],
};

export function isCustom(part: Part): boolean {
  return builtInTypes[part.kind]?.has(typeOf(part)) === false;
}

/** Without `type` and the lists of parts. */
export function fieldsOf(part: Part): Field[] {
  return [...(builtInTypes[part.kind]?.get(typeOf(part)) ?? []), ...commonFields[part.kind]];
}

export function knownKeysOf(part: Part): string[] {
  const type = part.kind in builtInTypes ? ["type"] : [];
  return [...type, ...fieldsOf(part).map((field) => field.key), ...kindsWithin[part.kind]];
}

/** The parameters of a custom type, and mistakes anywhere else. */
export function otherKeysOf(part: Part): string[] {
  const known = knownKeysOf(part);
  return part.value.kind === "table" ? [...part.value.members.keys()].filter((key) => !known.includes(key)) : [];
}
