// The replay of a simulation shows each body at its size, facing its way.

import assert from "node:assert/strict";
import { test } from "node:test";

import { bakedSample, clickMiddle, control, dataOf, picture, press, read, run, scrub } from "./harness.js";
import { textOnly, withPage, write } from "./harness.js";

const scenario = `
agent = "drone"
set = "station"
duration = 4

[[agents]]
name = "small"
at = [0, 7, 0]
speed = 3
goal = [0, 7, -4]

[[agents]]
name = "large"
agent = "tug"
at = [4, 7, 0]
speed = 3
acceleration = 6
heading = [0, 0, -2]
goal = [4, 7, 4]
`;

const hangar = ["--bounds", "-8,0,-8,8,12,8"];
const view = (...words) => run("navquery", "view", bakedSample(), "-o", "run.html", ...hangar, ...words);

function mixedTrace() {
  write("mixed.toml", scenario);
  run("navquery", "simulate", bakedSample(), "mixed.toml", "--trace", "mixed.json");
  return JSON.parse(read("mixed.json"));
}

/** Writes the page of a run with one agent, which is at these points at whole seconds. */
function viewFlight(body, points, ...words) {
  const frames = points.map((point, time) => ({ time, positions: [[0, ...point]] }));
  frames[0].states = [[0, "stuck"]];
  const agents = [{ name: "one", speed: 1, ...body }];
  write("flight.json", JSON.stringify({ ...mixedTrace(), agents, frames }));
  view("--replay", "flight.json", ...words);
}

async function bodyAt(page, name, time) {
  await control(page, "Selected").selectOption({ label: name });
  await scrub(page, "Time", time);
  const [radius, ...facing] = (await control(page, "Body").textContent()).match(/-?\d+(\.\d+)?/g).map(Number);
  return { radius, facing };
}

/** How far the orange of a stuck agent reaches from the middle of the picture to the left and right, in pixels. */
async function reachOf(page) {
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    let [left, right] = [0, 0];
    for (let i = 0; i < data.length; i += 4) {
      if (data[i] < data[i + 1] + 15 || data[i + 1] < data[i + 2] + 10) continue;
      const x = ((i / 4) % image.width) - image.width / 2;
      [left, right] = [Math.max(left, -x), Math.max(right, x)];
    }
    return { left, right };
  }, [...(await picture(page))]);
}

test("a run with two profiles has each body's radius and facing, from its scenario as from its trace", async () => {
  assert.deepEqual(mixedTrace().agents, [
    { name: "small", speed: 3 },
    { name: "large", speed: 3, radius: 0.75, facing: [0, 0, -1] },
  ]);
  view("--scenario", "mixed.toml");
  const { replays } = dataOf("run.html");
  view("--replay", "mixed.json");
  assert.deepEqual(dataOf("run.html").replays, replays);
  const check = async (page) => {
    assert.deepEqual(await bodyAt(page, "small", 0), { radius: 0.25, facing: [1, 0, 0] });
    assert.deepEqual(await bodyAt(page, "large", 0), { radius: 0.75, facing: [0, 0, -1] });
    for (const time of [0.8, 4]) {
      assert.deepEqual((await bodyAt(page, "small", time)).facing, [0, 0, -1]);
      assert.deepEqual((await bodyAt(page, "large", time)).facing, [0, 0, 1]);
    }
  };
  await withPage("run.html", check, textOnly);
});

test("a body keeps its facing at rest, through a teleport and through rounding", async () => {
  const points = [[0, 7, 0], [0, 7, 0], [0, 8, 0], [0.001, 8, 0], [0, 8, 0], [6, 8, 0], [6, 8, 1]];
  viewFlight({ facing: [-3, 0, 4] }, points);
  const check = async (page) => {
    const expected = [[[-0.6, 0, 0.8], [0, 0.5, 1]], [[0, 1, 0], [1.5, 2, 3, 4, 4.5, 5]], [[0, 0, 1], [5.5, 6]]];
    for (const [facing, times] of expected) {
      for (const time of times) assert.deepEqual((await bodyAt(page, "one", time)).facing, facing, `at ${time} s`);
    }
  };
  await withPage("run.html", check, textOnly);
});

test("a body is drawn and picked at its size, and points the way that it moves in either handedness", async () => {
  for (const handedness of ["right", "left"]) {
    const drawn = [];
    for (const radius of handedness === "right" ? [0.1, 0.2] : [0.2]) {
      // The page opens on the whole flight, so its last point sets the scale.
      const points = [[0, 7, 0], [0.4, 7, 0], [2, 7, 0]];
      viewFlight({ radius, facing: [-1, 0, 0] }, points, "--handedness", handedness, "--no-collision");
      await withPage("run.html", async (page) => {
        await control(page, "Selected").selectOption("one");
        await press(page, "Zoom to agent");
        await control(page, "Selected").selectOption("none");
        const { left, right } = await reachOf(page);
        const [back, side] = [Math.min(left, right), Math.sign(right - left)];
        assert.ok(Math.max(left, right) > 1.1 * back, "the pointer sticks out of the ball");
        drawn.push(back);
        await clickMiddle(page, -0.9 * side * back);
        assert.equal(await control(page, "Selected").inputValue(), "one");
        await control(page, "Selected").selectOption("none");
        await scrub(page, "Time", 1);
        const moved = await reachOf(page);
        assert.equal(Math.sign(moved.right - moved.left), -side, "it started with its back to where it went");
      });
    }
    if (drawn.length === 2) assert.ok(Math.abs(drawn[1] / drawn[0] - 2) < 0.2, `${drawn}`);
  }
});

test("a radius or a facing that makes no sense is refused", () => {
  for (const [body, message] of [
    [{ radius: -1 }, "agents[0].radius: must not be negative"],
    [{ radius: "large" }, "agents[0].radius: "],
    [{ facing: [0, 0, 0] }, "agents[0].facing: must not be zero"],
    [{ facing: [1, 0] }, "agents[0].facing: "],
  ]) {
    assert.throws(() => viewFlight(body, [[0, 7, 0]]), (error) => error.status === 2 && error.stderr.includes(message));
  }
});
