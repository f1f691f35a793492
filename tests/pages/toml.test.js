// The needs editor's TOML model, held to Python's reader.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { modules, seeded, spell } from "./needs_support.js";

const { TomlDocument, TomlError, decodeText } = await modules("toml/document", "toml/tree", "toml/encoding");

/** Each text's values, tagged with their types, or null where it is not TOML. */
function readByPython(texts) {
  const script = `
import json, struct, sys, tomllib
def tagged(v):
    if isinstance(v, dict): return {"." + key: tagged(member) for key, member in v.items()}
    if isinstance(v, list): return [tagged(item) for item in v]
    if isinstance(v, float): return "nan" if v != v else "float " + struct.pack(">d", v).hex()
    if isinstance(v, bool): return "boolean " + str(v).lower()
    if isinstance(v, int) and not -2**63 <= v < 2**63: raise ValueError
    return f"integer {v}" if isinstance(v, int) else "string " + v if isinstance(v, str) else "date"
def read(text):
    try: return tagged(tomllib.loads(text))
    except ValueError: return None
json.dump([read(text) for text in json.load(sys.stdin.buffer)], sys.stdout)`;
  return JSON.parse(execFileSync("python3", ["-c", script], { input: JSON.stringify(texts), maxBuffer: 1 << 28 }));
}

function tagged(value) {
  if (value.kind === "table") return Object.fromEntries([...value.members].map(([key, v]) => [`.${key}`, tagged(v)]));
  if (value.kind === "list") return value.items.map(tagged);
  if (value.kind !== "float") return value.kind === "date" ? "date" : `${value.kind} ${value.value}`;
  const bits = Buffer.alloc(8);
  bits.writeDoubleBE(value.value);
  return Number.isNaN(value.value) ? "nan" : `float ${bits.toString("hex")}`;
}

function readByModel(text) {
  try {
    return tagged(new TomlDocument(text).root);
  } catch (error) {
    if (error instanceof TomlError) return null;
    throw error;
  }
}

const literals = [
  ...["0", "+17", "-1_000", "0xDEAD_beef", "0o17", "0b101", "9223372036854775807", "-9007199254740993"],
  ...["1.50", "-0.0", "6e-3", "1_0.2_5E+2", "-inf", "nan", "true", "false"],
  ...["2024-02-29", "1979-05-27 07:32:00.5-07:00", "1979-05-27T07:32:00Z", "07:32:00"],
  ...['""', '"a # b"', String.raw`"\t\"\\\u00e9\U0001F600"`, String.raw`'c:\dir'`, '"é\u2028😀"', "'[[a]]'"],
  ...['"""\nline\n# no comment\n[x]\\\n   "quoted"""""', "'''\n\n'it''s'\n'''"],
];
const names = ["need", "method", "a", "b", "1", "with space", "a.b", "é", "__proto__", ""];

function randomTable(random, depth) {
  const some = (make) => Array.from({ length: random.below(4) }, make);
  const value = (level) =>
    [
      () => random.pick(literals),
      () => some(() => value(level - 1)),
      () => randomTable(random, level - 1),
      () => some(() => randomTable(random, level - 1)),
    ][level > 0 ? random.below(4) : 0]();
  return new Map(some(() => [random.pick(names), value(depth)]));
}

function plainly(value) {
  if (value instanceof Map) return `{${[...value].map(([key, member]) => `"${key}"=${plainly(member)}`).join()}}`;
  return Array.isArray(value) ? `[${value.map(plainly).join()}]` : value;
}

function containersOf(value, path = []) {
  if (typeof value === "string") return [];
  return [[path, value], ...[...value.entries()].flatMap(([step, member]) => containersOf(member, [...path, step]))];
}

/** Makes the same edit in a tree and in its document. Returns the new document, and whether it may lose comments. */
function editBoth(tree, file, { pick, below }) {
  const [path, container] = pick(containersOf(tree));
  const literal = pick(literals.filter((each) => !each.includes("\n")));
  const kind = below(4);
  if (Array.isArray(container)) {
    const [from, to] = [below(container.length), below(container.length)];
    if (kind === 0 && container.length > 1) {
      container.splice(from, 1);
      return [file.remove([...path, from]), true];
    }
    if (kind < 3 && container.length > 0) {
      container.splice(to, 0, ...container.splice(from, 1));
      return [file.move(path, from, to), false];
    }
    container.push(new Map([["new", literal]]));
    return [file.appendTable(path, [["new", literal]]), false];
  }
  const key = pick([...container.keys(), ...container.keys(), pick(names)]);
  const old = container.get(key);
  const unused = `${pick(names)}${container.size}${below(1e6)}`;
  if (kind === 0) return container.delete(key), [file.remove([...path, key]), true];
  if (kind === 1 && old !== undefined) {
    container.set(unused, old).delete(key);
    return [file.rename([...path, key], unused), false];
  }
  if (kind === 2) return container.set(key, literal), [file.set([...path, key], literal), typeof old === "object"];
  container.set(key, [...[old ?? []].flat(), new Map([["new", literal]])]);
  return [file.appendTable([...path, key], [["new", literal]]), false];
}

test("random edits of any spelling mean what they should, and keep the comments", () => {
  const commentsOf = (text) => (text.match(/# note \d+\./g) ?? []).sort();
  const [texts, expected] = [[], []];
  for (let seed = 1; seed <= 300; ++seed) {
    const random = seeded(seed * 7919);
    const tree = randomTable(random, 3);
    let file = new TomlDocument(spell(tree, random));
    for (let step = 0; step < 8; ++step) {
      texts.push(file.text);
      expected.push(`root = ${plainly(tree)}`);
      const [edited, mayLose] = editBoth(tree, file, random);
      const change = `${file.text}\n=>\n${edited.text}`;
      if (!mayLose) assert.deepEqual(commentsOf(edited.text), commentsOf(file.text), change);
      if (file.text.includes("\r\n")) assert.doesNotMatch(edited.text, /(?<!\r)\n/);
      file = edited;
    }
  }
  const [read, meant] = [readByPython(texts), readByPython(expected)];
  texts.forEach((text, i) => {
    assert.deepEqual(read[i], meant[i][".root"], `${texts[i - 1]}\n=>\n${text}`);
    assert.deepEqual(readByModel(text), read[i], text);
  });
});

test("damaged texts are refused or read just as Python does", () => {
  const texts = [];
  for (let seed = 1; texts.length < 3000; ++seed) {
    const random = seeded(seed * 104729);
    const text = spell(randomTable(random, 2), random).replaceAll("\r", "");
    const [characters, lines] = [[...text], text.split("\n")];
    characters.splice(random.below(characters.length), random.below(2), random.pick(["", ..."[]{}\"'.,=#_0e \n\x01"]));
    lines.splice(random.below(lines.length), random.below(2), random.pick(lines));
    // A lone backslash is where the two are meant to differ.
    texts.push(...[characters.join(""), lines.join("\n")].filter((each) => !each.includes("\\")));
  }
  const read = readByPython(texts);
  assert.ok(read.filter((each) => each === null).length > 500);
  texts.forEach((text, i) => assert.deepEqual(readByModel(text), read[i], text));
});

test("an edit changes only what it touches", () => {
  const top = "\ufeff# The file.\n\n";
  const a = '# About a.\n[[n]]\nx   = 0x10  # hex\npath = "c:\\dir"\n# y = 2\n\n[[n.m]]\nw.k = 1\n';
  const b = "# -- b --\n\n[[n]]\nc = [\n  # low\n  1.0,  # one\n  2 # two\n]\n";
  for (const newline of ["\n", "\r\n", "\r"]) {
    const text = `${top}${a}\n${b}`;
    const file = new TomlDocument(text.replaceAll("\n", newline));
    const same = (edited, expected) => assert.equal(edited.text, expected.replaceAll("\n", newline));
    assert.equal(file.get(["n", 0, "path"]).value, "c:\\dir");
    same(file.set(["n", 0, "x"], "3"), text.replace("0x10", "3"));
    same(file.set(["n", 0, "m", 0, "w", "j"], "2"), text.replace("w.k = 1\n", "w.k = 1\nw.j = 2\n"));
    same(file.remove(["n", 0, "x"]), text.replace("x   = 0x10  # hex\n", ""));
    same(file.remove(["n", 0]), top + b);
    same(file.move(["n"], 0, 1), `${top}${b}\n${a}`);
    same(file.move(["n", 1, "c"], 0, 1), text.replace(/ {2}# low[^]*two/, "  2, # two\n  # low\n  1.0  # one"));
    same(file.appendTable(["n", 0, "m"], [["z", "1"]]), `${top}${a}\n[[n.m]]\nz = 1\n\n${b}`);
    same(file.appendTable(["n", 0, "m"], []).remove(["n", 0, "m", 1]), text);
    assert.throws(() => new TomlDocument(`${file.text}c = 1`), /line 20: .*multiple times.*'c'/);
  }
});

test("a backslash that starts no escape stands for itself, except in a multi-line string", () => {
  const file = new TomlDocument(String.raw`["a\d"]` + "\n" + String.raw`'k\' = "👜\d\\d\t" # c:\d`);
  assert.equal(file.get(["a\\d", "k\\"]).value, "👜\\d\\d\t");
  assert.throws(() => new TomlDocument('a = """\\d"""'), /line 1: .*starts no escape/);
});

test("a space that only looks like one is named", () => {
  assert.throws(() => new TomlDocument("a = 1\nb =\u00a02"), /line 2: .*no-break/);
});

test("files are read in every encoding that the programs take", () => {
  const text = 'name = "é😀"\r\n';
  const utf16 = (words) => Buffer.from(words, "utf16le");
  const utf32 = () => Buffer.from(Uint32Array.from(`\ufeff${text}`, (each) => each.codePointAt(0)).buffer);
  const marked = `\ufeff${text}`;
  const wide = [utf16(text), utf16(text).swap16(), utf16(marked), utf16(marked).swap16(), utf32(), utf32().swap32()];
  for (const bytes of [Buffer.from(text), ...wide]) assert.equal(decodeText(bytes), text);
  assert.equal(decodeText(Buffer.from(marked)), marked);
  assert.equal(decodeText(Buffer.concat([Buffer.from("é", "latin1"), Buffer.from(" é")])), "é é");
  assert.equal(decodeText(Buffer.from([0x80, 0x20, 0x92, 0x9f, 0xed, 0xa0, 0x80])), "€ ’Ÿí\xa0€");
  assert.throws(() => decodeText(utf16(marked).subarray(0, 9)), /UTF-16 text is damaged/);
  assert.throws(() => decodeText(Buffer.from("a = 1\n\0")), /line 2: there is a zero byte/);
});
