import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { bakedSample, control, dataOf, press, run, sample, saved, textOnly, withPage, write } from "./harness.js";
import { modules, seeded } from "./needs_support.js";

const model = await modules("toml/document", "edits", "parts", "problems", "schema", "session", "typed");
run("navquery", "view", bakedSample(), "--agent", "drone", "-o", "plain.html");
const { schema } = dataOf("plain.html").needs_file;
model.useSchema(schema);
const drones = readFileSync(path.join(sample, "needs.toml"), "utf8");

/** Runs one drone with these needs. Returns the report, or the message with which they are refused. */
function simulate(needs, duration) {
  write("tried.toml", needs);
  const agents = '[[agents]]\nname = "a"\nat = [-12, 7, 0]\nneeds = "tried.toml"';
  write("scenario.toml", `agent = "drone"\nsublevels = "hangar"\nduration = ${duration}\n${agents}`);
  try {
    return JSON.parse(run("navquery", "simulate", bakedSample(), "scenario.toml", "--json", "--no-collision"));
  } catch (error) {
    assert.match(error.stderr, /tried\.toml:\d/);
    return error.stderr;
  }
}

test("the editor finds a problem in just those files that simulate refuses", () => {
  const { addPart, allParts, changeType, fieldsOf, kindsWithin, problemsOf, TomlDocument } = model;
  const { pick, below } = seeded(5);
  const values = ["0", "-1", "200", "true", '""', '"idle"', '"PATH"', "[1, 2, 3]", "[[0, 2]]", "{ a = 1 }", "nan"];
  const edited = (file) => {
    const part = pick(allParts(file.root));
    const key = [...part.path, pick([...fieldsOf(part).map((field) => field.name), "other"])];
    const types = schema.types[part.kind]?.map((type) => type.name);
    if (types && below(2) === 0) return changeType(file, part, pick([...types, "mine"]));
    const within = kindsWithin(part.kind);
    if (within.length > 0 && below(3) === 0) return addPart(file, part.path, pick(within));
    return below(4) === 0 ? file.remove(pick([key, key, part.path])) : file.set(key, pick(values));
  };
  let [file, refused] = [new TomlDocument(drones), 0];
  const rounds = 120;
  for (let round = 0; round < rounds; ++round) {
    const next = edited(file);
    const [problems, result] = [problemsOf(next.root), simulate(next.text, 0.05)];
    assert.equal(problems.length > 0, typeof result === "string", `${next.text}\n${problems[0]?.message ?? result}`);
    if (problems.length === 0) file = next;
    else ++refused;
  }
  assert.ok(refused > rounds / 4 && refused < (3 * rounds) / 4);
});

test("a type that the schema gains is edited and checked by its keys", (context) => {
  const { allParts, changeType, problemsOf, TomlDocument, useSchema } = model;
  const wait = schema.types.action.find((type) => type.name === "wait");
  const hover = { ...wait, name: "hover", keys: [{ ...wait.keys[0], name: "height", initial: "2" }] };
  useSchema({ ...schema, types: { ...schema.types, action: [wait, hover] } });
  context.after(() => useSchema(schema));
  const file = new TomlDocument('need = { name = "a", method.action = { type = "wait", seconds = 1 } }');
  const action = allParts(file.root).at(-1);
  const hovering = changeType(file, action, "hover");
  assert.match(hovering.text, /\{ type = "hover", height = 2 \}/);
  assert.deepEqual(problemsOf(hovering.root), []);
  assert.match(problemsOf(hovering.set([...action.path, "height"], "-1").root)[0].message, /'height' must be/);
});

test("renaming a need renames what refers to it, and no custom parameter", () => {
  const text = (name) => `[[need]]
name = ${name}
method = { effect.need = ${name}, requirement = [{ type = "level", need = ${name} }, { type = "mine", need = "a" }] }`;
  const session = new model.Session(model.firstState(new model.TomlDocument(text('"a"')), "needs.toml"), () => {});
  session.edit((file) => file.set(["need", 0, "name"], '"b"'));
  assert.equal(session.file.text, text('"b"'));
});

test("references follow their needs through any renaming, also by way of a taken name or none", () => {
  const { pick, below } = seeded(3);
  // Each need's effect refers to the next need.
  const text = (names) =>
    names.map((name, i) => `[[need]]\nname = "${name}"\nmethod.effect.need = "${names[(i + 1) % 3]}"\n`).join("");
  const names = ["food", "water", "rest"];
  const session = new model.Session(model.firstState(new model.TomlDocument(text(names)), "needs.toml"), () => {});
  let settled = 0;
  for (let round = 0; round < 300; ++round) {
    const at = below(3);
    names[at] = pick(["food", "water", "rest", "meal", ""]);
    session.editInGesture({}, (file) => file.set(["need", at, "name"], `"${names[at]}"`));
    if (new Set([...names, ""]).size < 4) continue;
    assert.equal(session.file.text, text(names));
    ++settled;
  }
  assert.ok(settled > 20);
});

test("a decimal comma is read, unless it could separate thousands", () => {
  const typed = ["-2,5", "0,125", ",5", "−3", "1,000", "1,2,3"];
  assert.deepEqual(typed.map(model.numberLiteral), ["-2.5", "0.125", "0.5", "-3", undefined, undefined]);
});

test("nothing that is typed or written is lost", async () => {
  const text = (name) => `[[need]]
name = "${name}"
rate = 1   # per second
retry = 3   # not too soon
[[need.method]]
interruptible = true   # by anything
action = { type = "wait", seconds = 1 }
effect = { need = "${name}", change = -1 }
[[need]]
name = "water"
method.action = { type = "wait", seconds = 1 }
`;
  write("one.toml", text("food"));
  write("two.toml", text("play"));
  const agents = ["one", "two"].map((name) => `{ name = "${name}", at = [-12, 7, 0], needs = "${name}.toml" }`);
  write("both.toml", `agent = "drone"\nsublevels = "hangar"\nduration = 0.1\nagents = [${agents}]`);
  run("navquery", "view", bakedSample(), "--scenario", "both.toml", "-o", "both.html", "--bounds", "-14,5,-2,-10,9,2");
  const check = async (page) => {
    const editor = page.locator("#needs-editor");
    const edit = async (name) => {
      if (await editor.isVisible()) await press(editor, "Close");
      await control(page, "Selected").selectOption(name);
      await press(page, `Edit ${name}.toml`);
    };
    const save = () => saved(page);
    await edit("one");
    await editor.locator(".part.method").first().click();
    await control(editor, "interruptible").uncheck();
    await control(editor, "interruptible").check();
    await editor.locator(".part.need").first().click();
    assert.equal(await save(), text("food"));
    // The shortcuts outlive a save that was made with the focus on a box.
    await page.keyboard.press("Control+z");
    assert.equal(await save(), text("food").replace("true", "false"));
    await page.keyboard.press("Control+y");

    await editor.locator(".part.need").first().click();
    await control(editor, "name").fill("water");
    await press(editor, "Later");
    await control(editor, "name").fill("meal");
    await press(editor, "Earlier");
    await control(editor, "rate").fill("-2,5");
    await control(editor, "retry").fill("");
    await control(editor, "start").fill("lots");
    await control(editor, "max").focus();
    assert.equal(await control(editor, "start").inputValue(), "lots");
    await editor.locator(".part.method").first().click();
    assert.match(await editor.locator(".refusals").textContent(), /“lots” is not in the file as the start/);
    const edited = text("meal").replace("rate = 1", "rate = -2.5").replace("retry = 3   ", "");
    assert.equal(await save(), edited);

    await edit("two");
    assert.equal(await save(), text("play"));
    await edit("one");
    assert.equal(await save(), edited);
    await press(editor, "New");
    await edit("one");
    assert.equal(await save(), edited);
  };
  await withPage("both.html", check, textOnly);
});

test("a designer opens, edits and saves needs that simulate then runs", async () => {
  const hostile = "</script><img src=x onerror=alert(1)>";
  const original = `\ufeff${drones.replace("hover", hostile).replaceAll("\n", "\r\n")}`;
  write("drones.toml", original);
  run("navquery", "view", bakedSample(), "--agent", "drone", "--needs", "drones.toml", "-o", "needs.html");
  await withPage("needs.html", async (page) => {
    const editor = page.locator("#needs-editor");
    const press = (name) => editor.locator(`button:text-is("${name}")`).last().dispatchEvent("click");
    const select = (text) => editor.locator(".part", { hasText: text }).first().dispatchEvent("click");
    const field = (name) => editor.getByLabel(name, { exact: true });
    const open = (name, buffer) => editor.locator("[type=file]").setInputFiles({ name, mimeType: "", buffer });
    const save = () => saved(page);
    await page.getByRole("button", { name: "Edit needs" }).click();
    assert.equal(await editor.locator(".method b").last().textContent(), hostile);
    assert.equal(await save(), original);

    // A drag is one step to undo, and changes one point.
    await select("charge");
    const [from, to] = await Promise.all([1, 2].map((i) => editor.locator(".curve circle").nth(i).boundingBox()));
    await page.mouse.move(from.x + from.width / 2, from.y + from.height / 2);
    await page.mouse.down();
    await page.mouse.move(from.x + from.width / 2, to.y + 20, { steps: 2 });
    await page.mouse.up();
    assert.equal(await save(), original.replace("[30, 0.8]", "[30, 0]"));
    await page.keyboard.press("Control+z");
    const plot = await editor.locator(".curve rect").boundingBox();
    await page.mouse.click(plot.x + plot.width * 0.45, plot.y + plot.height / 2);
    await field("Remove point 2").dispatchEvent("click");
    let expected = original.replace("[30, 0.8]", "[45, 0.5]");

    await press("+ need");
    await field("name").fill("idle");
    assert.match(await editor.getByRole("status").textContent(), /already a need 'idle'/);
    await field("name").fill("rest");
    await field("start").fill("1e2");
    await press("+ method");
    await press("+ action");
    await field("type").selectOption("find");
    await field("key").fill("sort");
    await field("key").fill("__proto__");
    await field("value").fill("9007199254740993");
    await field("Remove key").dispatchEvent("click");
    await press("Undo");
    assert.match(await save(), /where = \{ __proto__ = 9007199254740993 \}/);
    await field("type").selectOption("go_to");
    assert.match(await editor.getByRole("status").textContent(), /rest › method › go_to: it has no item/);
    await field("at").fill("-12, 7, .5");
    await press("Earlier");
    expected += `
[[need]]\nname = "rest"\nrate = 1\nstart = 1e2\n\n[[need.method]]\nname = "method"\n
[[need.method.action]]\ntype = "go_to"\nat = [-12, 7, 0.5]\n\n[[need.method.action]]\ntype = "wait"\nseconds = 1
`.replaceAll("\n", "\r\n");

    await open("broken.toml", Buffer.from("[[need]]\nname = hunger\n"));
    await editor.getByText(/Cannot open broken\.toml: line 2/).waitFor();
    await open("wide.toml", Buffer.from('\ufeffneed.name = "für"', "utf16le"));
    await editor.getByText("für").waitFor();
    await press("Undo");
    const text = await save();
    assert.equal(text, expected);
    assert.ok(simulate(text, 3).needs.rest.succeeded > 0);

    await press("New");
    await field("weight 2").fill("0.5");
    await field("iterator").selectOption("custom…");
    await field("called").fill("nearest");
    await press("+ key");
    await field("value").fill("two words");
    await field("rate").fill("fast");
    assert.match(await editor.getByRole("status").textContent(), /'nearest' is a custom iterator/);
    const need = 'rate = 1\ncurve = [[0, 0], [100, 0.5]]\niterator = { type = "nearest", key = "two words" }\n';
    assert.ok((await save()).startsWith(`[[need]]\nname = "need"\n${need}`));
  });
});

test("--needs refuses what is not TOML, with its line", () => {
  write("broken.toml", "[[need]]\nname = hunger\n");
  const words = ["view", bakedSample(), "--agent", "drone", "--needs", "broken.toml", "-o", "broken.html"];
  assert.throws(() => run("navquery", ...words), /broken\.toml:2: not valid TOML/);
});
