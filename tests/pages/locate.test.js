// Holds the page's Locate to `navquery locate`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { answer, bakedSample, control, dataOf, locateOn, run, slow, textOnly, withPage, write } from "./harness.js";
import { seeded } from "./needs_support.js";

const titles = {
  found: "Cell: free",
  start_blocked: "Cell: blocked",
  outside: "Outside the volumes",
  not_loaded: "In a sublevel that is not loaded",
};

/** Points in and just around a box. Of each five, two are whole numbers, one is on half units and one is on a side. */
function pointsIn({ min, max }, count, margin) {
  const { below } = seeded(count);
  return Array.from({ length: count }, (_, i) => {
    const grain = [1, 1, 2, 1000, 4][i % 5];
    const point = min.map((low, axis) => {
      const [first, last] = [Math.ceil((low - margin) * grain), Math.floor((max[axis] + margin) * grain)];
      return (first + below(last - first + 1)) / grain;
    });
    const axis = below(3);
    if (i % 5 === 4) point[axis] = [min, max][below(2)][axis];
    return point;
  });
}

function repliesTo(points, world) {
  const input = points.map((at) => JSON.stringify({ op: "locate", at })).join("\n");
  return answer("navquery", "batch", ...world, { input }).trimEnd().split("\n").map((line) => JSON.parse(line));
}

/** Types each point into the page, all in one call since a call takes milliseconds, and returns the cards. */
function cardsOf(page, points) {
  return control(page, "Locate").evaluate((input, all) => {
    const card = document.getElementById("picked");
    return all.map((point) => {
      input.value = point.join();
      input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
      const rows = [...card.querySelectorAll("tr")].map((row) => [...row.cells].map((cell) => cell.textContent));
      return { title: card.querySelector("strong").textContent, ...Object.fromEntries(rows) };
    });
  }, points);
}

function assertSameAnswer(card, reply, point) {
  const corner = (values) => values?.map((value) => Number(value.toFixed(4)));
  const area = reply.medium && [reply.medium, ...reply.areas, ...(reply.cost === 1 ? [] : [`cost ${reply.cost}`])];
  const rows = {
    title: titles[reply.status],
    Sublevels: reply.sublevels.join(", ") || null,
    Voxel: reply.voxel,
    Layer: reply.layer,
    Min: corner(reply.min),
    Max: corner(reply.max),
    Address: reply.address,
    "Morton code": reply.morton_code,
    Region: reply.region,
    Component: reply.component,
    Area: area?.join(", "),
  };
  for (const [name, value] of Object.entries(rows)) assert.equal(card[name], value?.toString(), `${name} of ${point}`);
}

/** `world` are the words that both commands take. Returns the statuses that the command gave. */
async function compare(world, count, bounds) {
  run("navquery", "view", ...world, "-o", "page.html", ...(bounds ? ["--bounds", bounds] : []));
  const { frame } = dataOf("page.html");
  const points = pointsIn(frame, count, 2);
  const replies = repliesTo(points, world);
  const check = async (page) => {
    for (const [i, card] of (await cardsOf(page, points)).entries()) {
      const isOnPage = points[i].every((value, axis) => frame.min[axis] <= value && value <= frame.max[axis]);
      // Beyond its bounds a page may say that it cannot tell, but may give no other answer than the command's.
      if (bounds && !isOnPage && card.title === "Beyond this page's bounds") continue;
      assertSameAnswer(card, replies[i], points[i]);
    }
  };
  await withPage("page.html", check, textOnly);
  return [...new Set(replies.map(({ status }) => status))].sort();
}

const everyStatus = ["found", "not_loaded", "outside", "start_blocked"];

test("Locate gives the command's answer on a page of some sublevels", async () => {
  const world = [bakedSample(), "--agent", "drone", "--set", "station"];
  assert.deepEqual(await compare(world, 2500), everyStatus);
});

test("Locate gives the command's answer on a page with bounds", async () => {
  const statuses = await compare([bakedSample(), "--agent", "tug"], 1000, "-57.3,-3,-9.5,-20.2,9,24");
  assert.ok(statuses.includes("found") && statuses.includes("start_blocked"));
});

test("Locate gives the command's answer where voxels and volumes are off the whole numbers", async () => {
  write("ramp.obj", "v -9 -3 -4\nv 9 2 -4\nv 9 2 4\nv -9 -3 4\nf 1 2 3 4\n");
  const sublevel = (name, from, to) =>
    `[[sublevel]]\nname = "${name}"\ngeometry = ["ramp.obj"]\n` +
    `volumes = [{ min = [${from}, -4.1, -3], max = [${to}, 3.95, 3] }]\n`;
  const agent = '[[agent]]\nname = "a"\nradius = 0.3\nvoxel_size = 0.2\n';
  write("ramp.toml", agent + sublevel("west", -8.05, 1) + sublevel("east", 0.13, 7));
  run("navbake", "ramp.toml", "-o", "ramp");
  assert.deepEqual(await compare(["ramp"], 1000), ["found", "outside", "start_blocked"]);
});

test("Locate puts a walker's point on the ground, as the command does", async () => {
  write("slope.obj", "v -4 0 -2\nv 0 0 -2\nv 0 0 2\nv -4 0 2\nv 4 1.3 -2\nv 4 1.3 2\nf 1 2 3 4\nf 2 5 6 3\n");
  const walker = ["--radius", "0.4", "--walk", "--height", "1.8", "--step", "0.45", "--voxel-size", "0.125"];
  run("navbake", "slope.obj", "-o", "slope", ...walker, "--bounds", "-4,-1,-2,4,2,2");
  assert.deepEqual(await compare(["slope"], 1500), ["found", "outside", "start_blocked"]);
});

test("Locate gives the command's answer all over the sample", slow, async () => {
  for (const agent of ["drone", "tug"]) await compare([bakedSample(), "--agent", agent], 8000);
  await compare([bakedSample(), "--agent", "drone"], 8000, "-66,-17,-33,-24,31,27");
});

test("Locate takes a point as manifests, JSON and engines write it", async () => {
  run("navquery", "view", bakedSample(), "--agent", "drone", "-o", "page.html", "--bounds", "-56,0,14,-44,9,26");
  const check = async (page) => {
    const spellings = ["[-50, 4, 20]", "(−50; 4; 20)", "Vector3(-50, 4, 20)", "X=-50.000 Y=4.000 Z=20.000"];
    for (const [i, text] of [...spellings, '{"x": -50, "y": 4, "z": 20}'].entries()) {
      assert.equal((await locateOn(page, `0,0,${i}`)).title, "Beyond this page's bounds");
      assert.equal((await locateOn(page, text)).Point, "-50,4,20");
    }
    await locateOn(page, "[1, 2]");
    assert.match(await control(page, "Locate").evaluate((input) => input.validationMessage), /three numbers/);
  };
  await withPage("page.html", check, textOnly);
});
