// Reads TOML 1.0, with the liberties of libnav/config: a byte-order mark, lone CRs and lone backslashes.

import { isControl, matchAt, readScalar, readString } from "./scalars";
import { type Key, type List, type Path, type Span, type Statement, type Table, TomlError, type Value } from "./tree";

const deepest = 256;

function newTable(form: Table["form"], { start, end }: Span): Table {
  return { kind: "table", form, members: new Map(), statements: [], start, end };
}

class Parser {
  private at = 0;
  private readonly root = newTable("section", { start: 0, end: 0 });

  constructor(private readonly text: string) {}

  document(): Table {
    let [table, path]: [Table, Path] = [this.root, []];
    this.take("\ufeff");
    for (this.skipLines(); this.at < this.text.length; this.skipLines()) {
      if (this.text[this.at] === "[") [table, path] = this.header();
      else this.root.statements.push(this.pair(table, path));
      this.skip(/[ \t]*/y);
      this.skipComment();
      if (this.at < this.text.length && this.skip(/[\r\n]/y) === "") this.fail("expected the end of the line");
    }
    return this.root;
  }

  private fail(cause: string): never {
    throw new TomlError(this.text, this.at, cause);
  }

  private failAsDefined(key: Key): never {
    throw new TomlError(this.text, key.start, `'${key.name}' is already defined`);
  }

  private skip(pattern: RegExp): string {
    const skipped = matchAt(pattern, this.text, this.at);
    this.at += skipped.length;
    return skipped;
  }

  private take(word: string): boolean {
    const found = this.text.startsWith(word, this.at);
    if (found) this.at += word.length;
    return found;
  }

  private skipComment(): boolean {
    const comment = this.skip(/#[^\r\n]*/y);
    if ([...comment].some(isControl)) this.fail("there is a control character in this comment");
    return comment !== "";
  }

  private skipLines(): void {
    do this.skip(/[ \t\r\n]*/y);
    while (this.skipComment());
  }

  private keys(): Key[] {
    const keys: Key[] = [];
    do {
      this.skip(/[ \t]*/y);
      const start = this.at;
      let name = this.skip(/[\w-]*/y);
      if (name === "") {
        if (this.text[start] !== '"' && this.text[start] !== "'") this.fail("expected a key");
        ({ value: name, end: this.at } = readString(this.text, start, false));
      }
      if (keys.push({ name, start, end: this.at }) > deepest) this.fail("this is nested too deeply");
      this.skip(/[ \t]*/y);
    } while (this.take("."));
    return keys;
  }

  private header(): [Table, Path] {
    const start = this.at;
    const listed = this.skip(/\[\[?/y) === "[[";
    const keys = this.keys();
    if (!this.take(listed ? "]]" : "]")) this.fail(`expected ${listed ? "]]" : "]"}`);
    const span = { start, end: this.at };
    const path: (string | number)[] = [];
    let table = this.root;
    for (const key of keys) {
      const last = key === keys.at(-1);
      let member: Value | undefined = table.members.get(key.name);
      member ??= last && listed ? { kind: "list", form: "sections", items: [], slots: [], ...span } : undefined;
      member ??= newTable("implied", span);
      table.members.set(key.name, member);
      path.push(key.name);
      if (member.kind === "list" && member.form === "sections") {
        if (last && listed) member.items.push(newTable("implied", span));
        path.push(member.items.length - 1);
        member = member.items[member.items.length - 1];
      } else if (last && listed) {
        this.failAsDefined(key);
      }
      if (member.kind !== "table" || member.form === "inline") this.failAsDefined(key);
      if (last && member.form !== "implied") this.failAsDefined(key);
      table = member;
    }
    table.form = "section";
    this.root.statements.push({ header: true, path, keys, ...span });
    return [table, path];
  }

  private pair(holder: Table, holderPath: Path): Statement {
    const keys = this.keys();
    const last = keys[keys.length - 1];
    if (!this.take("=")) this.fail(`expected = after '${last.name}'`);
    this.skip(/[ \t]*/y);
    let table = holder;
    for (const key of keys.slice(0, -1)) {
      const member = table.members.get(key.name) ?? newTable("dotted", key);
      if (member.kind !== "table" || member.form === "inline" || member.form === "section") this.failAsDefined(key);
      member.form = "dotted";
      table.members.set(key.name, member);
      table = member;
    }
    if (table.members.has(last.name)) this.failAsDefined(last);
    const path = [...holderPath, ...keys.map((key) => key.name)];
    table.members.set(last.name, this.value(path));
    return { header: false, path, keys, start: keys[0].start, end: this.at };
  }

  private value(path: Path): Value {
    if (path.length > deepest) this.fail("this is nested too deeply");
    if (this.text[this.at] === "[") return this.list(path);
    if (this.text[this.at] === "{") return this.inlineTable(path);
    const scalar = readScalar(this.text, this.at);
    this.at = scalar.end;
    return scalar;
  }

  private list(path: Path): List {
    const list: List = { kind: "list", form: "inline", items: [], slots: [], start: this.at++, end: 0 };
    for (this.skipLines(); !this.take("]"); this.skipLines()) {
      const item = this.value([...path, list.items.length]);
      this.skipLines();
      const comma = this.take(",") ? this.at - 1 : undefined;
      if (comma === undefined && this.text[this.at] !== "]") this.fail("expected , or ] in a list");
      list.items.push(item);
      list.slots.push({ start: item.start, end: item.end, comma });
    }
    list.end = this.at;
    return list;
  }

  private inlineTable(path: Path): Table {
    const table = newTable("inline", { start: this.at++, end: 0 });
    for (let closed = this.skip(/[ \t]*\}/y) !== ""; !closed; ) {
      if (this.skip(/[ \t]*[\r\n#]/y) !== "") throw new TomlError(this.text, table.start, "{ } must stay on one line");
      const pair = this.pair(table, path);
      table.statements.push(pair);
      closed = this.skip(/[ \t]*\}/y) !== "";
      if (closed) break;
      if (this.skip(/[ \t]*,/y) === "") this.fail("expected , or }; a table in { } must stay on one line");
      pair.comma = this.at - 1;
    }
    table.end = this.at;
    return table;
  }
}

/** Throws `TomlError`. */
export function parse(text: string): Table {
  return new Parser(text).document();
}
