// Holds the replay of a simulation to the run itself, at each of its events.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { answer, assertChangesPicture, bakedSample, control, read, run, sample, scrub } from "./harness.js";
import { slow, small, textOnly, withPage, write } from "./harness.js";

const scenarioFile = (name) => path.join(sample, `scenarios/${name}.toml`);

function traceOf(scenario, interval) {
  answer("navquery", "simulate", bakedSample(), scenario, "--trace", "run.json", "--trace-interval", `${interval}`);
  return JSON.parse(read("run.json"));
}

/** Writes the page of the last trace, with little of the level. */
function replayPage() {
  run("navquery", "view", bakedSample(), "--replay", "run.json", "-o", "run.html", "--bounds", "-54,20,-4,-46,30,4");
  return "run.html";
}

/** What the agent of each event is like after the event's step, by a trace that has a whole frame for every step. */
function momentsOf({ agents, frames }) {
  const now = agents.map(() => ({}));
  let sublevels;
  return frames.flatMap((frame) => {
    assert.equal(frame.between, undefined);
    for (const [agent, ...at] of frame.positions ?? []) now[agent].at = at;
    for (const key of ["states", "goals", "levels"]) for (const [i, value] of frame[key] ?? []) now[i][key] = value;
    sublevels = frame.sublevels ?? sublevels;
    const involved = new Set([...(frame.events ?? []), ...(frame.need_events ?? [])].map(({ agent }) => agent));
    const states = now.map((agent) => agent.states);
    return [...involved].map((agent) => ({ time: frame.time, agent, ...now[agent], all: states, sublevels }));
  });
}

/** Goes to each moment, all in one call since a call takes milliseconds, and returns what the panel says. */
function panelsAt(page, moments) {
  return control(page, "Agents in the run").evaluate((panel, all) => {
    const set = (label, key, value, event) => {
      const input = document.querySelector(`[aria-label="${label}"]`);
      input[key] = value;
      input.dispatchEvent(new Event(event));
    };
    return all.map(({ time, agent }) => {
      set("Selected", "selectedIndex", agent + 1, "change");
      set("Time", "value", time, "input");
      const levels = [...panel.querySelectorAll("meter")].map((meter) => meter.value);
      return { status: panel.querySelector("[role=status]").textContent, text: panel.textContent, levels };
    });
  }, moments);
}

async function compare(name) {
  const everyStep = traceOf(scenarioFile(name), 0.001);
  const moments = momentsOf(everyStep);
  assert.ok(moments.length > 0);
  assert.ok(traceOf(scenarioFile(name), 5).frames.some((frame) => frame.between));
  const check = async (page) => {
    for (const [i, { status, text, levels }] of (await panelsAt(page, moments)).entries()) {
      const moment = moments[i];
      const where = `${name} at ${moment.time} s: ${status}`;
      assert.ok(status.startsWith(`${everyStep.agents[moment.agent].name}: ${moment.states.replace("_", " ")}`), where);
      assert.ok(status.includes(`It is at ${moment.at}.`), where);
      assert.equal(/(?:goal|to) (-?\d[-\d.,]*\d)/.exec(status)?.[1], moment.goals?.join(), where);
      assert.deepEqual(levels, moment.levels ?? [], where);
      assert.ok(text.includes(`Sublevels loaded: ${moment.sublevels.join(", ")}.`), where);
      for (const state of new Set(moment.all)) {
        const count = moment.all.filter((one) => one === state).length;
        assert.ok(text.includes(`●${state.replace("_", " ")} ${count}`), where);
      }
    }
  };
  await withPage(replayPage(), check, textOnly);
}

test("at each event between frames, the page has the state of the run", async () => {
  for (const name of ["dive", "chargers"]) await compare(name);
});

test("at each event of the sample's other scenarios, the page has the state of the run", slow, async () => {
  for (const name of ["chase", "squad", "streaming"]) await compare(name);
});

test("a click on a failure shows the state after it, its reason and the goal", async () => {
  traceOf(scenarioFile("dive"), 0.25);
  const check = async (page) => {
    await assertChangesPicture(page, () => page.locator(".events .failure").first().dispatchEvent("click"));
    const said = /^dry: no path to -50,-14,4 \(unreachable: no way that it may take leads to the goal\)/;
    assert.match(await page.locator(".selection [role=status]").textContent(), said);
    assert.match((await page.locator(".event-log .failure").textContent()).split(" s  ")[1], said);
  };
  await withPage(replayPage(), check, small);
});

test("entities, brief changes, failed methods, holds and failed expectations each get a mark and a line", async () => {
  write(
    "rest.toml",
    `[[need]]
name = "rest"
start = 50
rate = 10
curve = [[0, 1]]
[[need.method]]
name = "bed"
requirement = { type = "exists", where = { kind = "bed" } }
action = { type = "wait", seconds = 1 }
[[need.method]]
name = "doze"
action = { type = "wait", seconds = 0.5, requirement = { type = "level", at_least = 90 } }`,
  );
  write(
    "brief.toml",
    `agent = "drone"
sublevels = ["hangar"]
duration = 3
agents = { name = "ann", at = [-12, 7, 0], needs = "rest.toml" }
entity = [{ at = [0, 7, 0], properties = { kind = "crate" } }, { at = [2, 7, 0], properties = { kind = "lamp" } }]
event = [
  { time = 0.2, move = { kind = "crate" }, to = [0, 9, 0], speed = 10 },
  { time = 0.7, move = { kind = "crate" }, to = [0, 11, 0] },
  { time = 0.8, remove = { kind = "lamp" } },
  { time = 1.1, block = { centre = [8, 7, 0], radius = 1 }, name = "ball" },
  { time = 1.2, unblock = "ball" },
  { time = 1.3, load = ["habitat"] },
  { time = 1.4, unload = ["habitat"] },
]
expect = { by = 2, arrived = 1 }`,
  );
  traceOf("brief.toml", 3);
  const check = async (page) => {
    const marks = await page.locator(".events title").allTextContents();
    const lines = marks.flatMap((text) => text.split("\n")).map((line) => line.replace(/entity \d+/, "entity"));
    assert.deepEqual(lines.sort(), [
      "0.05 s  ann: rest started",
      "0.05 s  ann: rest › bed failed (the requirement 'exists' is not met)",
      "0.25 s  entity (crate) moved from 0,7,0",
      "0.55 s  ann: rest › doze › wait is held back until level at least 90",
      "0.75 s  entity (crate) moved from 0,9,0",
      "0.85 s  entity (lamp) removed from 2,7,0",
      "1.15 s  obstacle at 8,7,0 placed",
      "1.25 s  obstacle at 8,7,0 removed",
      "1.35 s  habitat loaded",
      "1.45 s  habitat unloaded",
      "2.00 s  expectation failed: arrived by 2 s: expected 1, got 0",
    ]);
    await control(page, "Selected").selectOption("ann");
    await scrub(page, "Time", 2);
    assert.match(await page.locator(".selection").textContent(), /doze › wait is held back until level at least 90/);
    assert.match(await page.locator(".event-log li").first().textContent(), /expectation failed/);
    assert.match(await page.locator(".failed-expectation").textContent(), /expected 1, got 0/);
  };
  await withPage(replayPage(), check, textOnly);
});
