import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { answer, assertChangesPicture, bakedSample, control, dataOf, folder, picture, press, read } from "./harness.js";
import { run, sample, scrub, textOnly, withPage, write } from "./harness.js";

const ends = ["--agent", "drone", "--from", "-56,3.5,-24", "--to", "84,10,-14", "--hierarchy", "always"];
const chargers = path.join(sample, "scenarios/chargers.toml");
const hostile = "</script><img src=x onerror=alert(1)>";

const view = (...words) => run("navquery", "view", bakedSample(), "-o", "page.html", ...words);

function replaysOf(...words) {
  view(...words);
  return dataOf("page.html").replays;
}

function searchTrace() {
  run("navquery", "path", bakedSample(), ...ends, "--trace", "search.json");
  return JSON.parse(read("search.json"));
}

function simulationTrace() {
  if (!existsSync(path.join(folder, "run.json")))
    run("navquery", "simulate", bakedSample(), chargers, "--trace", "run.json");
  return JSON.parse(read("run.json"));
}

test("a batch in UTF-16 gives its paths, after the changes before each", () => {
  const wanted = { op: "path", from: [-56, 3.5, -24], to: [84, 10, -14], hierarchy: "always" };
  const requests = [wanted, { op: "unload", sublevel: "habitat" }, wanted, { op: "load", sublevel: "habitat" }];
  requests.push({ ...wanted, algorithm: "astar", output: "unwanted.csv" });
  write("batch.jsonl", Buffer.from(`\ufeff${requests.map((one) => JSON.stringify(one)).join("\r\n")}`, "utf16le"));
  const { paths } = replaysOf("--agent", "drone", "--batch", "batch.jsonl");
  assert.deepEqual(
    paths.map(({ name, status }) => `${name} ${status}`),
    ["line 1: portal found", "line 3: portal not_loaded", "line 5: astar found"],
  );
  assert.deepEqual(paths[0].points, JSON.parse(run("navquery", "path", bakedSample(), ...ends, "--json")).points);
  assert.ok(!existsSync(path.join(folder, "unwanted.csv")));
});

test("a path with an end outside the world says which", () => {
  const startFailed = (from, to) => replaysOf("--from", from, "--to", to).paths[0].start_failed;
  assert.equal(startFailed("0,99,0", "84,10,-14"), true);
  assert.equal(startFailed("84,10,-14", "0,99,0"), false);
});

test("each agent has its own paths and searches, and a path that failed says why", async () => {
  // The first goal is in the sealed vault.
  for (const to of ["-50,4,20", "0,99,0"]) {
    const words = ["--from", "-50,27,0", "--to", to];
    view(...words, "--bounds", "-52,25,-2,-48,29,2");
    const check = async (page) => {
      for (const [agent, other] of [["tug", "drone"], ["drone", "tug"]]) {
        await control(page, agent).check();
        await control(page, other).uncheck();
        const printed = answer("navquery", "path", "sample", "--agent", agent, ...words);
        const [, status, reason] = /^(\w+): (.*)/.exec(printed);
        assert.notEqual(status, "found");
        assert.deepEqual(await page.locator(".paths .failed td:nth-child(2)").allTextContents(), [status]);
        assert.deepEqual(await page.locator(".paths .reason").allTextContents(), [reason]);
        assert.ok((await control(page, "Search").getByRole("status").last().textContent()).includes(reason));
      }
    };
    await withPage("page.html", check, textOnly);
  }

  const words = ["--from", "-50,27,0", "--to", "20,10,10"];
  const { paths } = replaysOf(...words);
  const check = async (page) => {
    const lengths = () => page.locator(".paths td:nth-child(3)").allTextContents();
    const expected = paths.map(({ agent, points }) => {
      const reply = JSON.parse(run("navquery", "path", "sample", "--agent", agent, ...words, "--json"));
      assert.deepEqual(points, reply.points);
      return String(Number(reply.length.toPrecision(4)));
    });
    assert.equal(new Set(expected).size, 2);
    assert.deepEqual(await lengths(), [expected[0]]);
    await control(page, "tug").check();
    assert.deepEqual(await lengths(), expected);
    assert.deepEqual(await control(page, "Of").locator("option").allTextContents(), ["portal (drone)", "portal (tug)"]);
    await control(page, "drone").uncheck();
    assert.deepEqual(await lengths(), [expected[1]]);
  };
  await withPage("page.html", check, textOnly);
});

test("a search is the same from flags and from its file, and a long one is cut", () => {
  searchTrace();
  const [live, filed] = replaysOf(...ends, "--replay", "search.json").searches;
  assert.deepEqual({ ...filed, name: live.name, path: live.path }, live);
  const [long] = replaysOf(...ends, "--algorithm", "astar", "--heuristic-scale", "0").searches;
  assert.ok(Buffer.from(long.steps, "base64").length / 4 < long.total);
  assert.ok(JSON.stringify(long).length < 4.01e6);
});

test("bad input is refused with its place and cause", () => {
  const refused = (words, message) =>
    assert.throws(() => view(...words), (error) => error.status === 2 && error.stderr.includes(message), message);
  const damaged = (trace, damage, message) => {
    damage(trace);
    write("bad.json", JSON.stringify(trace));
    refused(["--replay", "bad.json"], `bad.json: ${message}`);
  };
  refused(["--from", "0,0,0"], "--from and --to together");
  refused(["--algorithm", "astar"], "--algorithm needs --from");
  write("bad.jsonl", '\n{"op": "path", "from": [0, 0, 0]}');
  refused(["--agent", "drone", "--batch", "bad.jsonl"], "bad.jsonl:2: the key 'to' is required");
  damaged({}, () => {}, "is not a trace");
  damaged(searchTrace(), (trace) => (trace.version = 2), "is a trace of version 2");
  damaged(searchTrace(), (trace) => trace.events.shift(), "events[0]: the first event must be 'started'");
  damaged(simulationTrace(), (trace) => (trace.frames[2].positions[0][0] = 99), "frames[2].positions[0][0]: is 99");
  damaged(simulationTrace(), (trace) => (trace.frames[0].sublevels = ["attic"]), "frames[0].sublevels[0]: 'attic'");
  const cut = read("run.json").slice(0, 5000).trimEnd();
  write("bad.json", cut);
  refused(["--replay", "bad.json"], `bad.json:${cut.split("\n").length}: invalid JSON`);
  refused(["--replay", "run.json", "--scenario", chargers], "one simulation");
  write("page.html", read("run.json"));
  refused(["--replay", "page.html"], "is an input of this page");
});

test("paths switch off, and a search steps as its trace does", async () => {
  const { events } = searchTrace();
  // With little of the level to draw, software WebGL keeps up.
  view(...ends, "--bounds", "-64,0,-32,-44,12,0");
  await withPage("page.html", async (page) => {
    await page.getByLabel("Outline the nodes").uncheck();
    const search = page.getByLabel("Search", { exact: true });
    const step = async () => Number(/[\d,]+/.exec(await search.locator("output").textContent())[0].replace(",", ""));
    const expansions = events.flatMap((event, i) => (event.kind === "expanded" ? [i] : []));
    await assertChangesPicture(page, () => page.getByRole("checkbox", { name: "portal" }).uncheck());
    await press(search, "Next node");
    await press(search, "Next node");
    assert.equal(await step(), expansions[1]);
    await press(search, "Next neighbour");
    assert.equal(await step(), expansions[1] + 2);

    await assertChangesPicture(page, () => press(search, "End"));
    assert.equal(await step(), events.length);
    const starts = events.flatMap((event, i) => (event.kind === "started" ? [i] : []));
    assert.ok(starts.length > 1);
    for (const [first, taken] of [[starts.at(-1), events.length], [0, starts[1] - 1]]) {
      await scrub(page, "Step", taken);
      const closed = new Map();
      for (const { kind, node } of events.slice(first, taken))
        if (kind !== "rejected") closed.set(node, kind === "expanded" || kind === "arrived");
      const count = (state) => [...closed.values()].filter((one) => one === state).length.toLocaleString("en");
      const counts = RegExp(` ${count(false)} open, ${count(true)} closed`);
      assert.match(await search.getByText(/ open, /).textContent(), counts);
    }

    await press(search, "Start");
    await press(search, "Play");
    await search.locator("output", { hasText: /Step [1-9]/ }).waitFor();
    await press(search, "Pause");
  });
});

test("a scenario gives the replay that its trace does", () => {
  simulationTrace();
  assert.deepEqual(replaysOf("--scenario", chargers), replaysOf("--replay", "run.json"));
});

test("a simulation shows its sublevels, and an agent's levels and outcomes, under any name", async () => {
  const trace = simulationTrace();
  const events = trace.frames.flatMap((frame) => frame.need_events ?? []);
  // The habitat unloads at 1 s, with the charger that this agent was flying to.
  const failure = events.find(({ outcome, time }) => outcome === "failed" && time >= 1);
  trace.agents[failure.agent].name = trace.scenario = trace.needs_files[0].needs[0].name = hostile;
  write("named.json", JSON.stringify(trace));
  view("--replay", "named.json", "--bounds", "-40,0,-8,-8,12,8");
  await withPage("page.html", async (page) => {
    const outcomes = () => page.locator(".part.need").evaluateAll((all) => all.map((box) => box.dataset.outcome));
    await page.getByLabel("Selected", { exact: true }).selectOption({ label: hostile });
    await assertChangesPicture(page, () => scrub(page, "Time", 2));
    assert.equal((await outcomes())[0], "failed");
    assert.ok(!(await page.getByRole("checkbox", { name: "habitat" }).isChecked()));
    const levels = trace.frames.filter(({ time }) => time <= 2).flatMap((frame) => frame.levels ?? []);
    assert.deepEqual(
      await page.locator(".need-levels meter").evaluateAll((all) => all.map((meter) => meter.value)),
      levels.findLast(([agent]) => agent === failure.agent)[1],
    );
    await scrub(page, "Time", 40);
    assert.equal((await outcomes())[0], "succeeded");
    assert.ok(await page.getByRole("checkbox", { name: "habitat" }).isChecked());

    // Zooming puts the agent in the middle of the picture, where a click finds it again.
    await press(page, "Zoom to agent");
    await page.getByLabel("Selected", { exact: true }).selectOption("none");
    await picture(page);
    await page.locator("#stage canvas").click();
    assert.equal(await page.getByLabel("Selected", { exact: true }).inputValue(), hostile);
    await scrub(page, "Time", 0.5);
    assert.deepEqual(await outcomes(), ["running", undefined, undefined]);
    assert.equal(await page.locator("img").count(), 0);
    await press(page, "Edit needs.toml");
    await page.getByRole("dialog").waitFor();
  });
});
