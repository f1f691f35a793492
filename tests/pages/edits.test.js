// Shapes, pieces, and the modifiers and links that a run changes.

import assert from "node:assert/strict";
import { copyFileSync, existsSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { answer, assertChangesPicture, clickMiddle, control, dataOf, folder, locateOn, picked } from "./harness.js";
import { bakedSample, press, read, run, sample, scrub, small, textOnly, withPage, write } from "./harness.js";
import { box } from "./levels_support.js";

function bakedFoundry() {
  if (!existsSync(path.join(folder, "foundry"))) {
    run("navbake", path.join(sample, "foundry/world.toml"), "-o", "foundry");
    copyFileSync(path.join(sample, "foundry/fan.obj"), path.join(folder, "fan.obj"));
  }
  return "foundry";
}

/** Runs these events in the foundry, and returns the trace. Its page is run.html. */
function replay(events, interval, ...flags) {
  const start = 'agent = "drone"\nduration = 4\nagents = { name = "ann", at = [2, 1, 2] }';
  write("run.toml", `${start}\nevent = [${events.join(",\n")}]`);
  answer("navquery", "simulate", bakedFoundry(), "run.toml", "--trace", "run.json", "--trace-interval", `${interval}`);
  run("navquery", "view", "foundry", "--replay", "run.json", "-o", "run.html", ...flags);
  return JSON.parse(read("run.json"));
}

async function eventLines(page) {
  const marks = await page.locator(".events .world title").allTextContents();
  return marks.flatMap((text) => text.split("\n"));
}

/** Options for a page whose pixels can be read. */
const readable = {
  viewport: { width: 720, height: 560 },
  before: () => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
    };
  },
};

/** The numbers of the pixels that have the obstacles' red or the modifiers' green. */
function markedPixels(page) {
  return page.locator("#stage canvas").evaluate(async (canvas) => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const { width, height } = canvas;
    const copy = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    const marked = ([red, green, blue]) => red > 1.7 * green || (green > 1.5 * red && green > 1.2 * blue);
    return [...Array(width * height).keys()].filter((at) => marked(data.subarray(4 * at, 4 * at + 3)));
  });
}

/** The share of the marked pixels that both pictures have. */
function likeness(first, second) {
  assert.ok(first.length > 30 && second.length > 30, "a picture has no shape");
  const all = new Set([...first, ...second]).size;
  return (first.length + second.length - all) / all;
}

/** A replay opens close to its agents, and the foundry's wall would hide some shapes. */
async function showAll(page) {
  await press(page, "Reset view");
  await control(page, "Volumes").uncheck();
  await scrub(page, "Wall opacity", 0);
}

async function pixelsAt(times) {
  const pictures = [];
  const look = async (page) => {
    await showAll(page);
    for (const time of times) {
      await scrub(page, "Time", time);
      pictures.push(await markedPixels(page));
    }
  };
  await withPage("run.html", look, readable);
  return pictures;
}

test("a piece has a switch, and a click on it gives its name", async () => {
  run("navquery", "view", bakedFoundry(), "-o", "foundry.html");
  const check = async (page) => {
    assert.match(await control(page, "Pieces").textContent(), /Free cells.* are those with all pieces present/);
    await control(page, "Piece bounds").uncheck();
    const [{ min, max }] = dataOf("foundry.html").level.pieces;
    await locateOn(page, min.map((low, axis) => (axis === 1 ? low + 2 : (low + max[axis]) / 2)).join());
    await press(page.locator("#picked"), "Zoom to");
    await press(page.locator("#picked"), "Close");
    await clickMiddle(page);
    assert.equal((await picked(page)).Piece, "BreakableWall");
    await press(page.locator("#picked"), "Close");
    await assertChangesPicture(page, () => control(page, "BreakableWall").uncheck());
    await clickMiddle(page);
    assert.equal((await picked(page)).Piece, undefined);
    assert.match((await locateOn(page, "6,5,6")).Pieces, /all pieces present/);
  };
  await withPage("foundry.html", check, small);
});

test("a diff names the piece that closed space", async () => {
  write("floor.obj", box([0, 0, 0], [10, 1, 10]));
  write("gate.obj", box([4, 1, 4], [6, 4, 6]));
  for (const [name, more] of [["old", ""], ["new", ', { file = "gate.obj", piece = "portcullis" }']]) {
    const sublevel = `name = "a"\ngeometry = ["floor.obj"${more}]\nvolumes = [{ min = [0, 0, 0], max = [10, 6, 10] }]`;
    write("gate.toml", `[[agent]]\nname = "a"\nradius = 0.5\n[[sublevel]]\n${sublevel}`);
    run("navbake", "gate.toml", "-o", name);
  }
  run("navquery", "diff", "old", "new", "--html", "diff.html");
  const check = async (page) => assert.match(await control(page, "List of changes").textContent(), /piece portcullis/);
  await withPage("diff.html", check, textOnly);
});

test("entities whose meshes share a name each keep their own, in the level and in a trace", async () => {
  const corners = Buffer.from(new Float32Array([0, 0, 0, 0, 2, 0, 0, 0, 6, 0, 0, 0, 0, 5, 0, 0, 0, 6]).buffer);
  const points = { bufferView: 0, componentType: 5126, count: 3, type: "VEC3" };
  const gltf = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1] }],
    nodes: [0, 1].map((mesh) => ({ name: "Door", mesh, translation: [2 + 5 * mesh, 1, 2] })),
    meshes: [0, 1].map((POSITION) => ({ primitives: [{ attributes: { POSITION } }] })),
    accessors: [2, 5].map((height, i) => ({ ...points, byteOffset: 36 * i, min: [0, 0, 0], max: [0, height, 6] })),
    bufferViews: [{ buffer: 0, byteLength: 72 }],
    buffers: [{ byteLength: 72, uri: `data:application/octet-stream;base64,${corners.toString("base64")}` }],
  };
  write("doors.gltf", JSON.stringify(gltf));
  const sublevel = 'name = "a"\ngeometry = ["doors.gltf"]\nvolumes = [{ min = [0, 0, 0], max = [10, 8, 10] }]';
  const start = '[[agent]]\nname = "a"\nradius = 0.25\n[markers]\ncollidable_meshes = ["Door"]';
  write("doors.toml", `${start}\n[[sublevel]]\n${sublevel}`);
  write("still.toml", 'duration = 1\nagents = { name = "ann", at = [5, 5, 5] }');
  run("navbake", "doors.toml", "-o", "doors");
  run("navquery", "view", "doors", "-o", "doors.html");
  run("navquery", "simulate", "doors", "still.toml", "--trace", "still.json");
  for (const { entities, meshes } of [dataOf("doors.html").level, JSON.parse(read("still.json")).frames[0]]) {
    const heights = entities.map(({ obstacle }) => {
      const ys = meshes.find(({ name }) => name === obstacle.mesh).corners.map(([, y]) => y);
      return Math.max(...ys) - Math.min(...ys);
    });
    assert.deepEqual(heights.sort(), [2, 5]);
  }
  const check = async (page) => {
    await control(page, "Cells").selectOption("none");
    assert.ok((await markedPixels(page)).length > 1000);
    await control(page, "Entities").uncheck();
    assert.deepEqual(await markedPixels(page), []);
  };
  await withPage("doors.html", check, readable);
});

test("turned and scaled shapes look like the same shapes given in place", async () => {
  write("unit.obj", box([0, 0, 0], [1, 1, 1]));
  write("placed.obj", box([10, 4, 10], [18, 6, 14]));
  // A quarter turn about x and then one about z take x to y, y to z, and z to x.
  const turned = "min = [13, 3, 8], max = [15, 7, 16]";
  const shapes = [
    "min = [10, 4, 10], max = [18, 6, 14]",
    `${turned}, rotate = [90, 0, 90]`,
    `${turned}, rotate = [0.5, 0.5, 0.5, 0.5]`,
    turned,
    'mesh = "placed.obj"',
    'mesh = "unit.obj", scale = [2, 4, 8], rotate = [90, 0, 90], translate = [10, 4, 10]',
  ];
  const events = shapes.flatMap((shape, i) => [
    `{ time = ${i / 2}, name = "s${i}", block = { ${shape} } }`,
    `{ time = ${i / 2 + 0.4}, unblock = "s${i}" }`,
  ]);
  replay(events, 4, "--handedness", "left");
  const [plain, degrees, quaternion, unturned, mesh, posed] = await pixelsAt(shapes.map((_, i) => i / 2 + 0.25));
  for (const [one, other] of [[plain, degrees], [plain, quaternion], [mesh, posed]]) {
    assert.ok(likeness(one, other) > 0.9, `${likeness(one, other)}`);
  }
  assert.ok(likeness(plain, unturned) < 0.3);
  const filled = new Set(mesh);
  assert.ok(plain.filter((pixel) => filled.has(pixel)).length > 0.4 * plain.length, "the mesh is not in the box");
});

test("between frames, moving shapes are where the run had them", async () => {
  const moving = [
    "block = { min = [6, 4, 8], max = [16, 5, 9] }, spin = [0, 60, 0], velocity = [0, 0, 2]",
    "block = { from = [6, 5, 12], to = [18, 5, 12], radius = 1 }, spin = [0, 60, 0]",
    'block = { mesh = "fan.obj", translate = [12, 6, 12], scale = 3 }, spin = [60, 0, 0]',
    "add_modifier = { min = [4, 2, 4], max = [10, 8, 10], cost = 2 }, velocity = [3, 0, 0]",
  ];
  for (const event of moving) {
    replay([`{ time = 0, ${event} }`], 0.05);
    const [exact, earlier] = await pixelsAt([3, 2]);
    const { frames } = replay([`{ time = 0, ${event} }`], 2);
    assert.ok(!frames.some(({ time }) => time > 2 && time < 4));
    const [smoothed] = await pixelsAt([3]);
    assert.ok(likeness(exact, smoothed) > 0.9 && likeness(exact, earlier) < 0.5, event);
  }
});

const busy = [
  '{ time = 0, name = "fan", block = { mesh = "fan.obj", translate = [24, 9, 5] }, spin = [200, 0, 0] }',
  '{ time = 0.5, save = "calm" }',
  '{ time = 1, piece = "BreakableWall", present = false }',
  '{ time = 1, name = "smoke", add_modifier = { min = [4, 2, 4], max = [8, 6, 8], area = "smoke" } }',
  '{ time = 1.2, add_link = { name = "hoist", from = [6, 5, 6], to = [42, 5, 6] } }',
  '{ time = 1.5, name = "rod", block = { from = [8, 5, 12], to = [12, 5, 12], radius = 1 } }',
  '{ time = 2, move_modifier = "smoke", to = { min = [10, 2, 4], max = [14, 6, 8] } }',
  '{ time = 2.2, move_link = "hoist", from = [6, 5, 16], to = [42, 5, 16] }',
  '{ time = 2.5, link = "hoist", enabled = false }',
  '{ time = 3, restore = "calm" }',
];

test("each edit gets one line, however long a fan spins, and a restore undoes them", async () => {
  const { frames } = replay(busy, 4);
  assert.ok(frames.length < 14, `${frames.length} frames for 80 steps`);
  const check = async (page) => {
    assert.deepEqual(await eventLines(page), [
      "0.05 s  obstacle (fan.obj) at 24,9,5 placed",
      "0.10 s  obstacle (fan.obj) at 24,9,5 moved",
      "1.05 s  piece BreakableWall removed",
      "1.05 s  modifier (smoke) at 6,4,6 placed",
      "1.25 s  link hoist added",
      "1.55 s  obstacle at 10,5,12 placed",
      "2.05 s  modifier (smoke) at 6,4,6 moved",
      "2.25 s  link hoist moved",
      "2.55 s  hoist disabled",
      "3.05 s  link hoist removed",
      "3.05 s  piece BreakableWall returned",
      "3.05 s  obstacle (fan.obj) at 24,9,5 moved",
      "3.05 s  obstacle at 10,5,12 removed",
      "3.05 s  modifier (smoke) at 12,4,6 removed",
    ]);
    for (const [time, present] of [[2, false], [3.5, true], [1.05, false], [1, true]]) {
      await scrub(page, "Time", time);
      assert.equal(await control(page, "BreakableWall").isChecked(), present);
      const panel = await control(page, "Agents in the run").textContent();
      assert.equal(panel.includes("Pieces absent: BreakableWall"), !present);
    }
  };
  await withPage("run.html", check, textOnly);
});

test("links are drawn as the run leaves them, and a jump is not smoothed", async () => {
  replay(busy.filter((event) => /smoke|hoist/.test(event)), 4);
  const [placed, waiting, moved] = await pixelsAt([1.6, 2, 2.1]);
  assert.ok(likeness(placed, waiting) > 0.9 && likeness(placed, moved) < 0.5);
  const check = async (page) => {
    await showAll(page);
    await scrub(page, "Time", 1.1);
    await assertChangesPicture(page, () => scrub(page, "Time", 1.3));
    await scrub(page, "Time", 2.1);
    await assertChangesPicture(page, () => scrub(page, "Time", 2.3));
    await assertChangesPicture(page, () => control(page, "Links").uncheck());
  };
  await withPage("run.html", check, readable);
});

test("baked modifiers and links get no lines when a run adds others", async () => {
  const events = busy.filter((event) => /add_/.test(event)).join(",\n");
  write("more.toml", `agent = "drone"\nduration = 2\nagents = { name = "ann", at = [-12, 7, 0] }\nevent = [${events}]`);
  run("navquery", "view", bakedSample(), "--scenario", "more.toml", "-o", "more.html", "--bounds", "-14,5,-2,-10,9,2");
  const { modifiers, links } = dataOf("more.html").replays.simulation;
  assert.ok(modifiers.length > 0 && links.length > 0);
  const lines = ["1.05 s  modifier (smoke) at 6,4,6 placed", "1.25 s  link hoist added"];
  await withPage("more.html", async (page) => assert.deepEqual(await eventLines(page), lines), textOnly);
});

test("the foundry's scenario plays straight from its file, with few marks", async () => {
  run("navquery", "view", bakedFoundry(), "--scenario", path.join(sample, "foundry/shift.toml"), "-o", "shift.html");
  await withPage("shift.html", async (page) => assert.equal((await eventLines(page)).length, 5), textOnly);
});

test("a trace with damaged shapes, moves or pieces is refused", () => {
  const { frames, ...header } = replay(busy.slice(0, 1), 4);
  const damages = [
    [{ obstacles: [{ mesh: "other.obj" }] }, /obstacles\[0\]\.mesh: no frame so far has given this mesh/],
    [{ meshes: [{ name: "a", corners: [[0, 0, 0]] }] }, /three points for each triangle/],
    [{ moved_obstacles: [[1, { voxel: [0, 0, 0] }]] }, /moved_obstacles\[0\]\[0\]/],
    [{ started_modifiers: [0] }, /started_modifiers\[0\]/],
    [{ modifiers: [{ min: [0, 0, 0], cost: 1 }] }, /modifiers\[0\].*max/],
    [{ links: [{ name: "a", from: [0, 0, 0] }] }, /links\[0\].*to/],
    [{ absent_pieces: ["Roof"] }, /no such piece/],
  ];
  for (const [damage, message] of damages) {
    write("bad.json", JSON.stringify({ ...header, frames: [...frames, { time: 4, ...damage }] }));
    const view = () => run("navquery", "view", "foundry", "--replay", "bad.json", "-o", "bad.html");
    assert.throws(view, ({ status, stderr }) => status === 2 && message.test(stderr), `${message}`);
  }
});
