// How TOML spells strings, keys, numbers and dates.

import { type Scalar, TomlError } from "./tree";

const escapes = new Map(Object.entries({ b: "\b", t: "\t", n: "\n", f: "\f", r: "\r", '"': '"', "\\": "\\" }));
const digits = String.raw`\d(?:_?\d)*`;
const decimal = String.raw`[+-]?(?:0|[1-9](?:_?\d)*)`;
const integer = new RegExp(`^(?:${decimal}|0x[\\da-fA-F](?:_?[\\da-fA-F])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*)$`);
const float = new RegExp(`^(?:${decimal}(?:\\.${digits})?(?:[eE][+-]?${digits})?|[+-]?(?:inf|nan))$`);
const clock = String.raw`(?:[01]\d|2[0-3]):[0-5]\d`;
const time = String.raw`${clock}:[0-5]\d(?:\.\d+)?`;
const date = new RegExp(String.raw`^(?:(\d{4}-\d\d-\d\d)(?:[Tt ]${time}(?:[Zz]|[+-]${clock})?)?|${time})$`);

/** What a sticky pattern matches at a place, or nothing. */
export function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

export function isControl(character: string): boolean {
  return (character < " " && character !== "\t") || character === "\x7f";
}

/** The meaning and the length of what starts with a backslash. */
function readEscape(text: string, at: number, multiLine: boolean): [string, number] {
  const simple = escapes.get(text[at + 1]);
  if (simple !== undefined) return [simple, 2];
  const unicode = matchAt(/\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8})/y, text, at);
  if (unicode !== "") {
    const code = parseInt(unicode.slice(2), 16);
    const isSurrogate = code >= 0xd800 && code <= 0xdfff;
    if (code > 0x10ffff || isSurrogate) throw new TomlError(text, at, `${unicode} is no character`);
    return [String.fromCodePoint(code), unicode.length];
  }
  // As in the programs' reader, which takes "props\door" for what it looks like.
  if (!multiLine) return ["\\", 1];
  const fold = matchAt(/\\[ \t]*[\r\n][ \t\r\n]*/y, text, at);
  if (fold === "") throw new TomlError(text, at, "this backslash starts no escape; write \\\\");
  return ["", fold.length];
}

export function readString(text: string, start: number, mayBeMultiLine: boolean): Scalar & { value: string } {
  const quote = text[start];
  const multiLine = mayBeMultiLine && text.startsWith(quote.repeat(3), start);
  let at = start + (multiLine ? 3 + matchAt(/\r\n?|\n/y, text, start + 3).length : 1);
  let value = "";
  while (at < text.length) {
    let [meaning, length] = [text[at], 1];
    if (meaning === quote) {
      if (!multiLine) return { kind: "string", value, start, end: at + 1 };
      const quotes = matchAt(/"{3,5}|'{3,5}/y, text, at);
      if (quotes !== "") return { kind: "string", value: value + quotes.slice(3), start, end: at + quotes.length };
    } else if (meaning === "\\" && quote === '"') {
      [meaning, length] = readEscape(text, at, multiLine);
    } else if (meaning === "\r" || meaning === "\n") {
      if (!multiLine) break;
      [meaning, length] = ["\n", text.startsWith("\r\n", at) ? 2 : 1];
    } else if (isControl(meaning)) {
      throw new TomlError(text, at, "there is a control character in this text");
    }
    value += meaning;
    at += length;
  }
  throw new TomlError(text, start, "this text has no closing quote");
}

function isDate(word: string): boolean {
  const match = date.exec(word);
  const day = match?.[1];
  return day === undefined ? match !== null : (new Date(day).toJSON() as string | null)?.startsWith(day) === true;
}

export function readScalar(text: string, start: number): Scalar {
  if (text[start] === '"' || text[start] === "'") return readString(text, start, true);
  const word = matchAt(/(?:\d{4}-\d\d-\d\d (?=\d))?[^\s,\]}#]*/y, text, start);
  const span = { start, end: start + word.length };
  const plain = word.replaceAll("_", "");
  if (word === "true" || word === "false") return { kind: "boolean", value: word === "true", ...span };
  if (integer.test(word)) {
    const value = BigInt(plain);
    if (BigInt.asIntN(64, value) !== value) throw new TomlError(text, start, `${word} does not fit in 64 bits`);
    return { kind: "integer", value, ...span };
  }
  if (float.test(word)) return { kind: "float", value: Number(plain.replace("inf", "Infinity")), ...span };
  if (isDate(word)) return { kind: "date", value: word, ...span };
  const cause = word === "" ? "a value is missing" : `'${word.slice(0, 40)}' is not a value; text goes in quotes`;
  throw new TomlError(text, start, cause);
}

export function spellString(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

export function spellKey(name: string): string {
  return /^[\w-]+$/.test(name) ? name : spellString(name);
}

export function spellNumber(number: number): string {
  return Math.abs(number) > Number.MAX_SAFE_INTEGER ? number.toExponential() : String(number);
}
