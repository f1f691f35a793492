// What the tests of the needs editor share: its model without a browser, and seeded ways to spell a file.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** Bundles modules of tools/pages/viewer/needs, and returns all that they export. */
export function modules(...names) {
  const esbuild = fileURLToPath(new URL("../../tools/pages/node_modules/esbuild/bin/esbuild", import.meta.url));
  const script = execFileSync(process.execPath, [esbuild, "--bundle", "--format=esm"], {
    cwd: fileURLToPath(new URL("../../tools/pages/viewer/needs", import.meta.url)),
    input: names.map((name) => `export * from "./${name}";`).join(""),
  });
  return import(`data:text/javascript;base64,${script.toString("base64")}`);
}

export function seeded(seed) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

/** Spells a tree of maps, arrays and literals in a random mix of TOML's styles, with numbered comments. */
export function spell(tree, { below, pick }) {
  let comments = 0;
  const comment = () => (below(3) === 0 ? ` # note ${++comments}.` : "");
  const above = () => pick(["", "", "\n", `# note ${++comments}.\n`, `\n# note ${++comments}.\n\n`]);
  const key = (name) => pick([/^\w+$/.test(name) ? name : `"${name}"`, `"${name}"`, `'${name}'`]);
  const keys = (path) => path.map(key).join(pick([".", ".", " . "]));
  const pairs = (path, value) =>
    value instanceof Map && value.size > 0 && below(2) === 0
      ? [...value].flatMap(([name, member]) => pairs([...path, name], member))
      : [`${keys(path)}${pick([" = ", "="])}${inline(value)}`];
  const inline = (value) => {
    if (value instanceof Map) return `{ ${[...value].flatMap(([name, member]) => pairs([name], member)).join(", ")} }`;
    if (!Array.isArray(value)) return value;
    const items = value.map(inline);
    const comma = (i) => (i + 1 < items.length ? "," : pick(["", ","]));
    return pick([
      () => `[${items.map((item, i) => item + comma(i)).join(" ")}]`,
      () => `[${comment()}\n${items.map((item, i) => `${above()}  ${item}${comma(i)}${comment()}\n`).join("")}]`,
      () => `[ ${items.map((item) => `${item}${comment()}\n`).join(", ")}]`,
    ])();
  };
  const section = (path, table, brackets) => {
    const [lines, later] = [[], []];
    for (const [name, value] of table) {
      const isTables = Array.isArray(value) && value.length > 0 && value.every((item) => item instanceof Map);
      if (isTables && below(4) > 0) later.push(value.map((item) => section([...path, name], item, 2)));
      else if (value instanceof Map && below(2) === 0) later.push([section([...path, name], value, 1)]);
      else lines.push(...pairs([name], value).map((pair) => `${above()}${pick(["", "\t"])}${pair}${comment()}\n`));
    }
    const isImplied = brackets === 0 || (brackets === 1 && lines.length === 0 && later.length > 0 && below(2) === 0);
    const header = `${above()}${"[".repeat(brackets)}${keys(path)}${"]".repeat(brackets)}${comment()}\n`;
    const own = (isImplied ? "" : header) + lines.join("");
    // The items of different lists are interleaved, and a [table] may follow its subtables.
    let rest = "";
    while (later.some((list) => list.length > 0)) rest += pick(later).shift() ?? "";
    return brackets === 1 && below(4) === 0 ? rest + own : own + rest;
  };
  const text = section([], tree, 0);
  return (below(4) === 0 ? text.replace(/\n$/, "") : text).replaceAll("\n", pick(["\n", "\r\n"]));
}
