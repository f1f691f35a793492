// Converts between the text of a field and the TOML literal in the file.

import type { TomlDocument } from "./toml/document";
import { parse } from "./toml/parser";
import { spellNumber, spellString } from "./toml/spelling";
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

/**
 * Keeps the typed spelling if TOML allows it. A decimal comma is taken too, unless it could separate thousands. Returns
 * nothing if the text is no number.
 */
export function numberLiteral(typed: string): string | undefined {
  const plain = typed.trim().replace("\u2212", "-");
  const word = /^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain) ? plain : plain.replace(/^([+-]?\d*),(?=\d)/, "$1.");
  if (numberOf(valueSpelled(word)) !== undefined) return word;
  return word !== "" && Number.isFinite(Number(word)) ? spellNumber(Number(word)) : undefined;
}

/** Reads a TOML value, or else plain text. Returns nothing for an unfinished list, table or quoted string. */
export function freeLiteral(typed: string): string | undefined {
  const word = typed.trim();
  const kind = valueSpelled(word)?.kind;
  if (kind !== undefined && kind !== "date") return word;
  return /^["'[{]/.test(word) ? undefined : spellString(word);
}

/** Returns the text that `freeLiteral` reads as this value. */
export function freeText(file: TomlDocument, value: Value): string {
  const literal = file.spell(value);
  const isPlain = value.kind === "string" && freeLiteral(value.value) === literal && !/[^\t\P{Cc}]/u.test(value.value);
  return isPlain ? value.value : literal;
}
