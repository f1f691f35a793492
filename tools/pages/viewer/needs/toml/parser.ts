/*! Includes toml-eslint-parser (copyright 2021 Yosuke Ota; MIT licence) and eslint-visitor-keys (Apache-2.0). */

// Turns toml-eslint-parser's syntax tree into a tree of values that can be looked up by path.

import { type AST, ParseError, parseTOML } from "toml-eslint-parser";

import { type Path, type Span, type Table, TomlError, type Value, valueAt } from "./tree";

/** A lone surrogate, which no decoded text contains. It stands in for a backslash that starts no escape. */
const loneBackslash = "\udc5c";
const restored = (text: string): string => text.replace(/\udc5c/gu, "\\");

/** The C++ reader also takes a byte-order mark, lone CRs and lone backslashes. Hiding them here moves no offset. */
function asStrictToml(text: string): string {
  return text
    .replace(/^\ufeff/, " ")
    .replace(/\r(?!\n)/g, "\n")
    .replace(/\\(?:[btnfr"\\]|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[ \t]*[\r\n])?/g, (escape) =>
      escape === "\\" ? loneBackslash : escape,
    );
}

const spanOf = ({ range: [start, end] }: AST.TOMLNode): Span => ({ start, end });

function newTable(inline: boolean, span: Span): Table {
  return { kind: "table", inline, members: new Map(), statements: [], ...span };
}

/** Makes the tables and lists of tables along a path. The library has already refused paths that conflict. */
function tableAt(from: Table, path: Path, span: Span): Table {
  return path.reduce<Value>((owner, step, i) => {
    const isList = typeof path[i + 1] === "number";
    const member: Value =
      valueAt(owner, step) ?? (isList ? { kind: "list", inline: false, items: [], ...span } : newTable(false, span));
    if (owner.kind === "list") owner.items[Number(step)] = member;
    if (owner.kind === "table") owner.members.set(String(step), member);
    return member;
  }, from) as Table;
}

/** Adds the statements of the root or of an inline table, which is at `path`. */
function addStatements(text: string, holder: Table, path: Path, nodes: AST.TOMLTopLevelTable["body"]): Table {
  let section: Path = [];
  for (const node of nodes.flatMap((each) => (each.type === "TOMLTable" ? [each, ...each.body] : [each]))) {
    const keys = node.key.keys.map((key) => ({ name: restored("name" in key ? key.name : key.value), ...spanOf(key) }));
    const span = spanOf(node);
    if (node.type === "TOMLTable") {
      section = node.resolvedKey.map((step) => (typeof step === "string" ? restored(step) : step));
      // The node spans the whole section, but the statement is only its header.
      span.end = text.indexOf("]", node.key.range[1]) + (node.kind === "array" ? 2 : 1);
      tableAt(holder, section, span);
      holder.statements.push({ header: true, path: section, keys, ...span });
    } else {
      const within = [...section, ...keys.map((key) => key.name)];
      const value = valueOf(text, [...path, ...within], node.value);
      tableAt(holder, within.slice(0, -1), span).members.set(keys[keys.length - 1].name, value);
      holder.statements.push({ header: false, path: [...path, ...within], keys, ...span });
    }
  }
  return holder;
}

function valueOf(text: string, path: Path, node: AST.TOMLContentNode): Value {
  const span = spanOf(node);
  if (node.type === "TOMLInlineTable") return addStatements(text, newTable(true, span), path, node.body);
  if (node.type === "TOMLArray") {
    const items = node.elements.map((item, i) => valueOf(text, [...path, i], item));
    return { kind: "list", inline: true, items, ...span };
  }
  switch (node.kind) {
    case "string":
      if (node.multiline && node.style === "basic" && restored(node.value) !== node.value) {
        throw new TomlError(text, span.start, "a backslash in this text starts no escape; write \\\\");
      }
      return { kind: "string", value: restored(node.value), ...span };
    case "integer":
      if (BigInt.asIntN(64, node.bigint) !== node.bigint) throw new TomlError(text, span.start, "this exceeds 64 bits");
      return { kind: "integer", value: node.bigint, ...span };
    case "float":
      return { kind: "float", value: node.value, ...span };
    case "boolean":
      return { kind: "boolean", value: node.value, ...span };
    default:
      return { kind: "date", value: node.datetime, ...span };
  }
}

/** Throws `TomlError` unless the text is TOML 1.0. */
export function parse(text: string): Table {
  try {
    const [{ body }] = parseTOML(asStrictToml(text), { tomlVersion: "1.0" }).body;
    return addStatements(text, newTable(false, { start: 0, end: 0 }), [], body);
  } catch (error) {
    throw error instanceof ParseError ? new TomlError(text, error.index, error.message) : error;
  }
}
