// The edits are splices of the text. Libraries that patch TOML from values drop comments or leave them behind when a
// table moves, and cannot be told how to spell a number.

import { afterBlankLines, type Block, blocksOf, commaAfter, indentAt, itemLines } from "./lines";
import { lineStart, matchAt, nextLine, textStart } from "./lines";
import { parse } from "./parser";
import { spellKey, spellString } from "./spelling";
import { isInline, isWithin, lineEnd, samePath, valueAt } from "./tree";
import type { List, Path, Span, Statement, Table, Value } from "./tree";

/** Keys, and values as TOML spells them. */
export type Pairs = [key: string, literal: string][];

type Splice = [span: Span, text: string];

const place = (at: number): Span => ({ start: at, end: at });
const namesIn = (path: Path): string[] => path.filter((step) => typeof step === "string");
const dottedKey = (path: Path): string => namesIn(path).map(spellKey).join(".");
const braced = (pairs: string[]): string => (pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`);

/** Returns the length of the path of the table that a statement opens or is written in. */
function depthOf(statement: Statement): number {
  return statement.path.length - (statement.header ? 0 : statement.keys.length);
}

/** A TOML text. Each edit gives a new document, whose text differs only where it must. */
export class TomlDocument {
  readonly root: Table;
  /** The text with its last line ended, so that no edit needs a special case for it. */
  private readonly ended: string;

  /** Throws `TomlError`. */
  constructor(
    readonly text: string,
    private readonly newline = lineEnd.exec(text)?.[0] ?? "\n",
  ) {
    this.root = parse(text);
    this.ended = /(?:^\ufeff?|[\r\n])$/.test(text) ? text : text + this.newline;
  }

  get(path: Path): Value | undefined {
    return valueAt(this.root, ...path);
  }

  /** Spells a value on one line, with numbers and dates as they are written. */
  spell(value: Value): string {
    if (value.kind === "list") return `[${value.items.map((item) => this.spell(item)).join(", ")}]`;
    if (value.kind !== "table") return value.kind === "string" ? spellString(value.value) : this.slice(value);
    return braced([...value.members].map(([key, member]) => `${spellKey(key)} = ${this.spell(member)}`));
  }

  /** Replaces a value, or adds a key and any tables that lead to it. */
  set(path: Path, literal: string): TomlDocument {
    const old = this.get(path);
    if (old !== undefined) return isInline(old) ? this.spliced([old, literal]) : this.remove(path).set(path, literal);
    const parent = path.slice(0, -1);
    const table = this.get(parent);
    const pair = (depth: number): string => `${dottedKey(path.slice(depth))} = ${literal}`;
    if (table?.kind !== "table") return this.set(parent, braced([pair(parent.length)]));

    const holder = this.holderOf(parent);
    const within = holder.statements.filter((statement) => isWithin(statement.path, parent));
    const last = within.filter((statement) => depthOf(statement) <= parent.length).at(-1);
    if (holder !== this.root) {
      if (last === undefined) return this.spliced([holder, braced([pair(parent.length)])]);
      return this.spliced([place(last.end), `, ${pair(depthOf(last))}`]);
    }
    if (last !== undefined) {
      const line = indentAt(this.ended, last.start) + pair(depthOf(last));
      return this.spliced([place(nextLine(this.ended, last.end)), this.lines(line)]);
    }
    if (table === this.root) return this.spliced([place(textStart(this.text)), this.lines(pair(0))]);
    const section = this.lines(`[${dottedKey(parent)}]`, pair(parent.length), "");
    return this.spliced([place(this.runsOf(parent)[0][0].lead), section]);
  }

  /** Removes a key or an item. A list of [[sections]] goes with its last item. */
  remove(path: Path): TomlDocument {
    const parent = path.slice(0, -1);
    const owner = this.get(parent);
    if (owner === undefined || this.get(path) === undefined) return this;
    if (owner.kind === "list" && owner.inline) return this.removeItem(owner, Number(path.at(-1)));
    const rest = this.removeStatements(path);
    // A table that only its members' dotted keys defined must stay, as an empty one.
    const table = owner.kind === "list" ? parent.slice(0, -1) : parent;
    return rest.get(table) === undefined ? rest.set(table, "{}") : rest;
  }

  /** Removes a key, but leaves the comment at the end of its line on a line of its own. */
  unset(path: Path): TomlDocument {
    const pair = this.root.statements.find((each) => !each.header && samePath(each.path, path));
    const comment = pair ? matchAt(/[ \t]*#[^\r\n]*/y, this.ended, pair.end).trimStart() : "";
    if (!pair || comment === "") return this.remove(path);
    const line = this.lines(indentAt(this.ended, pair.start) + comment);
    return this.spliced([place(lineStart(this.ended, pair.start)), line]).remove(path);
  }

  /** The table must not have that key already. */
  rename(path: Path, name: string): TomlDocument {
    if (name === path.at(-1)) return this;
    const statements = this.holderOf(path.slice(0, -1)).statements.filter((each) => isWithin(each.path, path));
    const keys = statements.flatMap((each) => each.keys.at(-1 - namesIn(each.path.slice(path.length)).length) ?? []);
    return this.spliced(...keys.map((key): Splice => [key, spellKey(name)]));
  }

  /** Adds to the end of a list in [ ]. */
  appendItem(path: Path, literal: string): TomlDocument {
    const list = this.listAt(path);
    const last = list.items.at(-1);
    if (last === undefined) return this.spliced([place(list.start + 1), literal]);
    const lines = itemLines(this.ended, list, list.items.length - 1);
    if (lines === undefined) return this.spliced([place(last.end), `, ${literal}`]);
    const [before, after] = commaAfter(this.ended, last) === undefined ? [",", ""] : ["", ","];
    const line = indentAt(this.ended, last.start) + literal + after;
    return this.spliced([place(last.end), before], [place(lines.end), this.lines(line)]);
  }

  /** Adds a table to a list, in the list's own style. An existing value that is no list becomes the first item. */
  appendTable(path: Path, pairs: Pairs): TomlDocument {
    const list = this.get(path);
    if (list !== undefined && list.kind !== "list") return this.wrapInList(path, list).appendTable(path, pairs);
    const written = pairs.map(([key, literal]) => `${spellKey(key)} = ${literal}`);
    if (list?.inline) return this.appendItem(path, braced(written));
    if (this.holderOf(path) !== this.root) return this.set(path, `[${braced(written)}]`);
    const section = this.lines(`[[${dottedKey(path)}]]`, ...written);
    return this.addSection(list === undefined ? path.slice(0, -1) : path, section);
  }

  /** Moves an item of a list to another position, with its comments. */
  move(path: Path, from: number, to: number): TomlDocument {
    if (from === to) return this;
    const next = from + Math.sign(to - from);
    const list = this.listAt(path);
    const swap = list.inline ? this.swapItems(list, from, next) : this.swapSections(path, from, next);
    return this.spliced(...swap).move(path, next, to);
  }

  private slice(span: Span): string {
    return this.ended.slice(span.start, span.end);
  }

  private lines(...lines: string[]): string {
    return lines.map((line) => line + this.newline).join("");
  }

  private spliced(...splices: Splice[]): TomlDocument {
    let [text, at] = ["", 0];
    for (const [span, replacement] of splices.sort(([a], [b]) => a.start - b.start || a.end - b.end)) {
      text += this.ended.slice(at, span.start) + replacement;
      at = span.end;
    }
    text += this.ended.slice(at);
    return new TomlDocument(this.ended === this.text ? text : text.replace(/(?:\r\n?|\n)$/, ""), this.newline);
  }

  private listAt(path: Path): List {
    const list = this.get(path);
    if (list?.kind !== "list") throw new Error(`${dottedKey(path)} is not a list`);
    return list;
  }

  /** Returns the innermost inline table on a path, or else the root. */
  private holderOf(path: Path): Table {
    if (path.length === 0) return this.root;
    const value = this.get(path);
    return value?.kind === "table" && value.inline ? value : this.holderOf(path.slice(0, -1));
  }

  /** Returns the sections at and under a path, as runs of adjacent blocks. Other tables may lie between runs. */
  private runsOf(path: Path): Block[][] {
    const runs: Block[][] = [[]];
    for (const block of blocksOf(this.ended, this.root.statements)) {
      const belongs = isWithin(block.statement.path, path) && depthOf(block.statement) >= path.length;
      if (belongs) runs[runs.length - 1].push(block);
      else runs.push([]);
    }
    return runs.filter((run) => run.length > 0);
  }

  private spansOf(path: Path): Span[] {
    return this.runsOf(path).map((run) => ({ start: run[0].lead, end: run[run.length - 1].end }));
  }

  /** Inserts sections after the last section that holds any part of `owner`. */
  private addSection(owner: Path, text: string): TomlDocument {
    const blocks = blocksOf(this.ended, this.root.statements);
    let last = blocks.map((block) => isWithin(block.statement.path, owner)).lastIndexOf(true);
    while (blocks[last + 1]?.statement.header === false) ++last;
    const at = blocks[last]?.end ?? this.ended.length;
    return this.spliced([place(at), (at > textStart(this.text) ? this.newline : "") + text]);
  }

  private removeStatements(path: Path): TomlDocument {
    const holder = this.holderOf(path.slice(0, -1));
    const pairs = holder.statements.filter((each) => isWithin(each.path, path) && depthOf(each) < path.length);
    if (holder !== this.root) {
      return pairs.length === 0 ? this : this.removePair(holder, pairs[0]).removeStatements(path);
    }
    const text = this.ended;
    const lines = pairs.map(({ start, end }) => ({ start: lineStart(text, start), end: nextLine(text, end) }));
    const sections = this.runsOf(path).map((run) => {
      const [{ previous, lead, start }, { end }] = [run[0], run[run.length - 1]];
      // One gap of blank lines goes with the section. Comments set apart stay, since they may head other tables too.
      const keepsGapAbove = lead < start || run[0].statement === this.root.statements[0];
      return keepsGapAbove ? { start, end: afterBlankLines(this.ended, end) } : { start: previous, end };
    });
    return this.spliced(...[...lines, ...sections].map((span): Splice => [span, ""]));
  }

  private removePair(table: Table, pair: Statement): TomlDocument {
    const index = table.statements.indexOf(pair);
    const [before, after] = [table.statements[index - 1], table.statements[index + 1]];
    if (after !== undefined) return this.spliced([{ start: pair.start, end: after.start }, ""]);
    return this.spliced(before === undefined ? [table, "{}"] : [{ start: before.end, end: pair.end }, ""]);
  }

  private removeItem(list: List, index: number): TomlDocument {
    const lines = itemLines(this.ended, list, index);
    if (lines !== undefined) return this.spliced([lines, ""]);
    const comma = commaAfter(this.ended, list.items[index]) ?? commaAfter(this.ended, list.items[index - 1]);
    if (comma === undefined) return this.spliced([list.items[index], ""]);
    const end = comma + matchAt(/,(?:[ \t]*(?=[^\s#]))?/y, this.ended, comma).length;
    return this.spliced([list.items[index], ""], [{ start: comma, end }, ""]);
  }

  private swapItems(list: List, ...indices: [number, number]): Splice[] {
    const swap = (a: Span, b: Span): Splice[] => [
      [a, this.slice(b)],
      [b, this.slice(a)],
    ];
    const [a, b] = indices.map((index) => itemLines(this.ended, list, index));
    const comments = a && b ? [...swap(a.above, b.above), ...swap(a.beside, b.beside)] : [];
    return [...swap(list.items[indices[0]], list.items[indices[1]]), ...comments];
  }

  private swapSections(path: Path, ...indices: [number, number]): Splice[] {
    const [a, b] = indices.map((index) => this.spansOf([...path, index]));
    const replace = (old: Span[], fresh: Span[]): Splice[] =>
      old.map((span, i) => [span, i > 0 ? "" : fresh.map((each) => this.slice(each)).join(this.newline)]);
    return [...replace(a, b), ...replace(b, a)];
  }

  private wrapInList(path: Path, value: Value): TomlDocument {
    if (isInline(value)) return this.spliced([value, `[${this.slice(value)}]`]);
    const holder = this.holderOf(path);
    const within = holder.statements.filter((statement) => isWithin(statement.path, path));
    const header = `[[${dottedKey(path)}]]`;
    if (within[0].header && within[0].path.length === path.length) return this.spliced([within[0], header]);

    // The table is spread over dotted keys, or its subtables come first, so its statements are gathered.
    const own = within.filter((statement) => depthOf(statement) <= path.length);
    const from = (pair: Statement, end: number): string =>
      this.ended.slice(pair.keys[path.length - depthOf(pair)].start, end);
    if (holder !== this.root) return this.set(path, `[${braced(own.map((pair) => from(pair, pair.end)))}]`);
    const dotted = own.filter((statement) => depthOf(statement) < path.length);
    const runs = this.runsOf(path);
    const blocks = runs.flat();
    const written = ({ statement, lead, start, end }: Block): string => {
      const words = statement.header && own.includes(statement) ? header : this.slice(statement);
      // Comments that stand apart above a run stay where they are.
      const top = runs.some((run) => run[0].statement === statement) ? start : lead;
      return this.ended.slice(top, statement.start) + words + this.ended.slice(statement.end, end);
    };
    const text = [
      own.some((statement) => statement.header) ? "" : this.lines(header),
      ...dotted.map((pair) => from(pair, nextLine(this.ended, pair.end))),
      ...blocks.filter((block) => own.includes(block.statement)).map(written),
      ...blocks.filter((block) => !own.includes(block.statement)).map(written),
    ];
    const rest = this.removeStatements(path);
    let owner = path;
    while (rest.get(owner) === undefined) owner = owner.slice(0, -1);
    return rest.addSection(owner, text.join(""));
  }
}
