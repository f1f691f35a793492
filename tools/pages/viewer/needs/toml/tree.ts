// A TOML text's values, and where each is written. Places are offsets into the text.

/** Keys of tables and positions in lists, from the root. */
export type Path = readonly (string | number)[];

export interface Span {
  start: number;
  end: number;
}

export type Scalar = Span &
  (
    | { kind: "string" | "date"; value: string }
    | { kind: "integer"; value: bigint }
    | { kind: "float"; value: number }
    | { kind: "boolean"; value: boolean }
  );

/** An item of a list in [ ], or a pair of a table in { }. */
export interface Slot extends Span {
  comma?: number;
}

export interface List extends Span {
  kind: "list";
  /** A list of [[sections]] has no slots, and spans its first header. */
  form: "inline" | "sections";
  items: Value[];
  slots: Slot[];
}

export interface Key extends Span {
  name: string;
}

/** A header or a `key = value`, whose keys are the last names of its path. */
export interface Statement extends Slot {
  header: boolean;
  path: Path;
  keys: Key[];
}

export interface Table extends Span {
  kind: "table";
  /** An implied table is only named on the way to another's header. Only an inline one spans its members. */
  form: "section" | "implied" | "dotted" | "inline";
  members: Map<string, Value>;
  /** Those of an inline table. The root has all that are in no inline table. */
  statements: Statement[];
}

export type Value = Scalar | List | Table;

export const lineEnd = /\r\n|\r|\n/;

export class TomlError extends Error {
  constructor(text: string, at: number, cause: string) {
    const hint = /[^\S \t\r\n]/.test(text.charAt(at)) ? "; there is a special space here, such as a no-break one" : "";
    super(`line ${text.slice(0, at).split(lineEnd).length}: ${cause}${hint}`);
  }
}

export function isWithin(path: Path, outer: Path): boolean {
  return outer.length <= path.length && outer.every((step, i) => step === path[i]);
}

export function samePath(a: Path, b: Path): boolean {
  return a.length === b.length && isWithin(a, b);
}

/** Whether the value's span is all of its text. */
export function isInline(value: Value): boolean {
  return !("form" in value) || value.form === "inline";
}

export function valueAt(from: Value | undefined, ...path: Path): Value | undefined {
  let value = from;
  for (const step of path) {
    if (typeof step === "number") value = value?.kind === "list" ? value.items[step] : undefined;
    else value = value?.kind === "table" ? value.members.get(step) : undefined;
  }
  return value;
}

/** Only finite ones. */
export function numberOf(value: Value | undefined): number | undefined {
  const number = value?.kind === "integer" || value?.kind === "float" ? Number(value.value) : NaN;
  return Number.isFinite(number) ? number : undefined;
}

export function stringOf(value: Value | undefined): string | undefined {
  return value?.kind === "string" ? value.value : undefined;
}

export function isTrue(value: Value | undefined): boolean {
  return value?.kind === "boolean" && value.value;
}
