// Between what is typed in a field and what is written in the file.

import type { TomlDocument } from "./toml/document";
import { parse } from "./toml/parser";
import { isControl, spellNumber, spellString } from "./toml/scalars";
import { numberOf, TomlError, type Value, valueAt } from "./toml/tree";

function valueSpelled(literal: string): Value | undefined {
  const line = `v=${literal}`;
  try {
    const value = valueAt(parse(line), "v");
    return value?.end === line.length ? value : undefined;
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}

/** As typed if TOML allows that, and nothing if it is no number. */
export function numberLiteral(typed: string): string | undefined {
  const word = typed.trim();
  if (numberOf(valueSpelled(word)) !== undefined) return word;
  return word !== "" && Number.isFinite(Number(word)) ? spellNumber(Number(word)) : undefined;
}

/** Any TOML value, or else plain text. Nothing if it is a list, a table or a quotation that is unfinished. */
export function freeLiteral(typed: string): string | undefined {
  const word = typed.trim();
  const kind = valueSpelled(word)?.kind;
  if (kind !== undefined && kind !== "date") return word;
  return /^["'[{]/.test(word) ? undefined : spellString(word);
}

/** What `freeLiteral` takes for that value. */
export function freeText(file: TomlDocument, value: Value): string {
  const literal = file.spell(value);
  const isPlain = value.kind === "string" && freeLiteral(value.value) === literal && ![...value.value].some(isControl);
  return isPlain ? value.value : literal;
}
