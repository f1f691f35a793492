// The cut, the sublevels, the components and the variants of a level.

import assert from "node:assert/strict";
import { test } from "node:test";

import { answer, assertChangesPicture, bakedSample, clickMiddle, control, dataOf, locateOn } from "./harness.js";
import { picked, press, run, small, textOnly, withPage, write } from "./harness.js";
import { box, cutHeight, trianglesOf } from "./levels_support.js";
import { seeded } from "./needs_support.js";

const agent = '[[agent]]\nname = "a"\nradius = 0.25\n';

function sublevel(name, files, [min, max], more = "") {
  const volumes = `[{ min = [${min}], max = [${max}] }]`;
  return `[[sublevel]]\nname = "${name}"\ngeometry = ${JSON.stringify(files)}\nvolumes = ${volumes}\n${more}`;
}

/** Bakes the sublevels, writes their page, and returns the report of `view`. */
function pageOf(name, ...sublevels) {
  write(`${name}.toml`, agent + sublevels.join(""));
  run("navbake", `${name}.toml`, "-o", name);
  return JSON.parse(run("navquery", "view", name, "-o", `${name}.html`, "--json"));
}

/** Three closed rooms, one above the other. */
function tower() {
  write("tower.obj", [0, 6, 12].map((y) => box([0, y, 0], [10, y + 6, 10])).join(""));
  pageOf("tower", sublevel("tower", ["tower.obj"], [[0, 0, 0], [10, 18, 10]]));
  return "tower.html";
}

test("the cut follows a point that it has taken away, or that a ceiling hides", async () => {
  const check = async (page) => {
    await control(page, "Cut at").fill("50");
    await locateOn(page, "5,15,5");
    assert.equal(await cutHeight(page), 15.5);
    await locateOn(page, "5,3,5");
    assert.equal(await cutHeight(page), 3.5);
    await control(page, "Cut across").selectOption("nothing");
    await press(page, "Zoom to");
    assert.equal(await cutHeight(page), 3.5);
    await locateOn(page, "5,99,5");
    assert.equal(await cutHeight(page), 3.5);
  };
  await withPage(tower(), check, textOnly);
});

test("a click on a floor or a wall tells of the free space in front of it", async () => {
  const check = async (page) => {
    const { Component } = await locateOn(page, "5,9,5");
    const { width } = await page.locator("#stage canvas").boundingBox();
    await press(page, "Zoom to");
    const heights = new Set();
    for (let step = -3; step <= 3; ++step) {
      await press(page, "Close");
      await clickMiddle(page, (step * width) / 24);
      const card = await picked(page);
      const reply = JSON.parse(answer("navquery", "locate", "tower", "--at", card.Point, "--json"));
      assert.deepEqual([card.title, card.Component, card.Address], ["Cell: free", Component, reply.address]);
      heights.add(reply.voxel[1]);
    }
    // The room's lowest free voxels are among those found.
    assert.ok(heights.has(13));
  };
  await withPage(tower(), check, textOnly);
});

test("the sealed vault can be chosen and shown alone", async () => {
  run("navquery", "view", bakedSample(), "--agent", "drone", "-o", "vault.html", "--bounds", "-60,-2,0,-40,12,28");
  const vault = JSON.parse(run("navquery", "locate", "sample", "--agent", "drone", "--at", "-50,4,20", "--json"));
  const check = async (page) => {
    await control(page, "Cells").selectOption("free");
    await control(page, "Colour by").selectOption("component");
    const names = await control(page, "Component").locator("option").allTextContents();
    const name = names.find((one) => one.startsWith(`${vault.component}: `));
    await assertChangesPicture(page, () => control(page, "Component").selectOption(name));
    assert.equal(await page.locator(".legend").textContent(), String(vault.component));
    await control(page, "Entities").evaluateAll((all) => all.forEach((input) => input.click()));
    await clickMiddle(page);
    assert.equal((await picked(page)).Component, String(vault.component));
    await control(page, "Cells").selectOption("none");
    await press(page, "Show its component alone");
    assert.equal(await control(page, "Component").inputValue(), name);
  };
  await withPage("vault.html", check, small);
});

test("a sublevel draws its own geometry, and none of its neighbour's", async () => {
  // The rooms share a wall, and each one's volume reaches into the other.
  write("one.obj", box([0, 0, 0], [8, 4, 8]));
  write("two.obj", box([8, 0, 0], [16, 4, 8]));
  const west = sublevel("west", ["one.obj"], [[-1, -1, -1], [10, 5, 9]]);
  pageOf("rooms", west, sublevel("east", ["two.obj"], [[6, -1, -1], [17, 5, 9]]));
  const rooms = dataOf("rooms.html");
  const drawn = rooms.level.geometry.parts.map((part) => {
    const xs = trianglesOf(rooms, part).flat().map(([x]) => x);
    const names = part.sublevels.map((at) => rooms.level.sublevels[at].name);
    return [names.join(), xs.length / 3, Math.min(...xs), Math.max(...xs)];
  });
  assert.deepEqual(drawn.sort(), [["east", 12, 8, 16], ["west", 12, 0, 8]]);

  // The habitat's volume holds the middle of the hangar's west wall.
  run("navquery", "view", bakedSample(), "--agent", "drone", "-o", "hangar.html", "--set", "station");
  const station = dataOf("hangar.html");
  const isInWestWall = (corners) => corners.every(([x]) => Math.abs(x + 24) < 1.1) && corners.some(([, y]) => y > 15);
  const parts = station.level.geometry.parts.filter((part) => trianglesOf(station, part).some(isInWestWall));
  assert.deepEqual(parts.map((part) => part.sublevels.map((at) => station.level.sublevels[at].name)), [["hangar"]]);
  const check = async (page) => {
    await locateOn(page, "-22,20,0");
    await control(page, "habitat").uncheck();
    await assertChangesPicture(page, () => control(page, "hangar").uncheck());
  };
  await withPage("hangar.html", check, small);
});

test("variants are switched on the page, with their own cells", async () => {
  const place = [[0, 0, 0], [16, 8, 8]];
  write("floor.obj", box([0, 0, 0], [16, 1, 8]));
  write("wall.obj", box([7, 0, -1], [9, 9, 9]));
  const whole = sublevel("whole", ["floor.obj", "wall.obj"], place, "occluders = []\n");
  const report = pageOf("raid", whole, sublevel("ruined", ["floor.obj"], place, "occluders = []\n"));
  assert.deepEqual([report.left_out, report.variants], [["whole"], ["whole"]]);
  const check = async (page) => {
    for (const [name, other] of [["whole", "ruined"], ["ruined", "whole"]]) {
      await assertChangesPicture(page, () => control(page, "Variant").selectOption(name));
      assert.ok(await control(page, other).isHidden());
      for (const at of ["7,4,4", "12,4,4"]) {
        const reply = JSON.parse(answer("navquery", "locate", "raid", "--sublevels", name, "--at", at, "--json"));
        const card = await locateOn(page, at);
        assert.deepEqual([card.Address, card.Component], [reply.address, reply.component?.toString()]);
      }
      await press(page, "Close");
    }
  };
  await withPage("raid.html", check, small);
});

test("free cells of many sublevels keep to what the browser can draw, and the cut keeps the finest", async () => {
  const { below } = seeded(1);
  const tiles = Array.from({ length: 36 }, (_, i) => [32 * (i % 6), 32 * Math.floor(i / 6)]);
  const sublevels = tiles.map(([x, z], i) => {
    const corners = Array.from({ length: 150 }, () => [x + below(30), below(30), z + below(30)]);
    write(`rocks${i}.obj`, corners.map((at) => box(at, at.map((value) => value + 0.7))).join(""));
    return sublevel(`field${i}`, [`rocks${i}.obj`], [[x, 0, z], [x + 32, 32, z + 32]]);
  });
  pageOf("fields", ...sublevels);
  const before = () => {
    const draw = WebGLRenderingContext.prototype.drawElements;
    WebGLRenderingContext.prototype.drawElements = function (mode, count, ...rest) {
      window.mostIndices = Math.max(window.mostIndices ?? 0, count);
      draw.call(this, mode, count, ...rest);
    };
  };
  const check = async (page) => {
    await control(page, "Cut across").selectOption("y");
    await assertChangesPicture(page, () => control(page, "Cells").selectOption("free"));
    // A headless browser draws in software, where the limit is 40,000 boxes of 36 indices.
    const indices = await page.evaluate(() => window.mostIndices);
    assert.ok(indices > 100_000 && indices <= 40_000 * 36, `${indices} indices`);
    assert.match(await control(page, "Navigation").textContent(), /layer \d is shown instead, except at the cut/);
  };
  await withPage("fields.html", check, { ...small, before });
});

test("without WebGL the page says so, and with it only when it is lost", async () => {
  const message = (page) => page.locator("#stage").getByRole("alert").textContent();
  await withPage(tower(), async (page) => assert.match(await message(page), /has no WebGL/), textOnly);
  const check = async (page) => {
    assert.equal(await message(page), "");
    const lose = (canvas) => canvas.getContext("webgl").getExtension("WEBGL_lose_context").loseContext();
    await page.locator("canvas").evaluate(lose);
    await page.getByText(/took WebGL away/).waitFor();
  };
  await withPage("tower.html", check, small);
});
