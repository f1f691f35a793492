// How TOML spells strings, keys and numbers.

export function spellString(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

export function spellKey(name: string): string {
  return /^[\w-]+$/.test(name) ? name : spellString(name);
}

export function spellNumber(number: number): string {
  return Math.abs(number) > Number.MAX_SAFE_INTEGER ? number.toExponential() : String(number);
}
