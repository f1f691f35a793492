// The values of a TOML text, each with the span of offsets at which it is written.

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

export interface List extends Span {
  kind: "list";
  /** Whether the list is written in [ ]. A list of [[sections]] spans only its first header. */
  inline: boolean;
  items: Value[];
}

export interface Key extends Span {
  name: string;
}

/** A header or a `key = value`, whose keys are the last names of its path. */
export interface Statement extends Span {
  header: boolean;
  path: Path;
  keys: Key[];
}

export interface Table extends Span {
  kind: "table";
  /** Whether the table is written in { }. Only then does its span cover its members. */
  inline: boolean;
  members: Map<string, Value>;
  /** An inline table has its own statements, and the root has all the others. */
  statements: Statement[];
}

export type Value = Scalar | List | Table;

export const lineEnd = /\r\n|\r|\n/;

export class TomlError extends Error {
  constructor(text: string, at: number, cause: string) {
    const hint = /[^\S \t\r\n]/.test(text.charAt(at)) ? "; there is a special space here, such as a no-break one" : "";
    const word = /^[\w.-]+/.exec(text.slice(at, at + 40))?.[0];
    super(`line ${text.slice(0, at).split(lineEnd).length}: ${cause}${word ? `, at '${word}'` : ""}${hint}`);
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
  return !("inline" in value) || value.inline;
}

export function valueAt(from: Value | undefined, ...path: Path): Value | undefined {
  let value = from;
  for (const step of path) {
    if (typeof step === "number") value = value?.kind === "list" ? value.items[step] : undefined;
    else value = value?.kind === "table" ? value.members.get(step) : undefined;
  }
  return value;
}

/** Returns nothing unless the value is a finite number. */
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
