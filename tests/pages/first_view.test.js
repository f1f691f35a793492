// A page must open on its level, with the roofs off the rooms.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { answer, assertChangesPicture, control, dataOf, picture, root, run, slow, small } from "./harness.js";
import { textOnly, withPage, write } from "./harness.js";
import { box, cutHeight, trianglesOf } from "./levels_support.js";

const across = 20;

/** Clicks on a grid over the picture, and returns the point that each click told of, or null. */
async function pointsSeen(page) {
  await picture(page);
  return page.locator("#stage canvas").evaluate((canvas, count) => {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    const card = document.getElementById("picked");
    return Array.from({ length: count ** 2 }, (_, i) => {
      const clientX = x + (width * ((i % count) + 0.5)) / count;
      const clientY = y + (height * (Math.floor(i / count) + 0.5)) / count;
      canvas.dispatchEvent(new MouseEvent("click", { clientX, clientY }));
      const row = [...card.querySelectorAll("tr")].find(({ cells }) => cells[0].textContent === "Point");
      return card.hidden ? null : row.cells[1].textContent.split(",").map(Number);
    });
  }, across);
}

/**
 * Measures the first view of a baked world: the share of the picture's width or height that the level spans, the share
 * of what shows that is under a roof, and the share of the triangles that the cut keeps.
 */
async function measure(page, world) {
  const { frame, level } = dataOf(`${world}.html`);
  const all = await pointsSeen(page);
  const points = all.filter(Boolean);
  const upwards = (from) => JSON.stringify({ op: "raycast", from, to: [from[0], frame.max[1], from[2]] });
  const replies = answer("navquery", "batch", world, { input: points.map(upwards).join("\n") }).trimEnd().split("\n");
  const roofed = replies.map((line) => JSON.parse(line)).filter((ray) => ray.stop === "geometry" && ray.distance > 0);
  const cut = (await cutHeight(page)) ?? Infinity;
  const triangles = level.geometry.parts.flatMap((part) => trianglesOf({ frame, level }, part));
  const kept = triangles.filter((corners) => corners.some(([, y]) => y < cut));
  const hits = all.flatMap((point, i) => (point ? i : []));
  const span = (places) => (Math.max(...places) - Math.min(...places) + 1) / across;
  return {
    spanned: Math.max(span(hits.map((i) => i % across)), span(hits.map((i) => Math.floor(i / across)))),
    indoors: roofed.length / points.length,
    kept: triangles.length === 0 ? 1 : kept.length / triangles.length,
    points,
  };
}

function pageOf(name, file, ...flags) {
  run("navbake", file, "-o", name, ...flags);
  run("navquery", "view", name, "-o", `${name}.html`);
  return `${name}.html`;
}

test("a house on a thick slab opens with its walls standing and its roof off", async () => {
  const walls = [[4, 4, 12, 4.5], [4, 11.5, 12, 12], [4, 4, 4.5, 12], [11.5, 4, 12, 12]];
  const house = walls.map(([x0, z0, x1, z1]) => box([x0, 2, z0], [x1, 6, z1])).join("") + box([4, 6, 4], [12, 7, 12]);
  write("house.obj", box([0, 0, 0], [18, 2, 18]) + house);
  const check = async (page) => {
    const cut = await cutHeight(page);
    assert.ok(cut > 4 && cut < 6, `the cut is at ${cut}`);
    assert.ok((await measure(page, "house")).indoors > 0.05);
  };
  await withPage(pageOf("house", "house.obj", "--radius", "0.2"), check, textOnly);
});

test("rooms at different heights all open, through their ceilings", async () => {
  const inwards = (text) => text.replace(/f (\S+) (\S+) (\S+) (\S+)/g, "f $4 $3 $2 $1");
  write("steps.obj", [0, 1, 2].map((i) => inwards(box([12 * i, 5 * i, 0], [12 * i + 11, 5 * i + 3, 12]))).join(""));
  const check = async (page) => {
    const { indoors, points } = await measure(page, "steps");
    assert.ok(indoors > 0.6, `${indoors} is indoors`);
    for (const i of [0, 1, 2]) assert.ok(points.some(([x, y]) => Math.floor(x / 12) === i && y < 5 * i + 1.5));
    await assertChangesPicture(page, () => control(page, "See through ceilings").uncheck());
  };
  await withPage(pageOf("steps", "steps.obj", "--radius", "0.2"), check, small);
});

const data = process.env.NAV_DATA_DIR ?? path.join(root, "../shared/data");
/** Each level's radius, and the least share of what shows of it that must be indoors. A voxel map has no radius. */
const levels = [
  ["levels/house.glb", 0.003, 0.15],
  ["levels/tower-big.glb", 0.15, 0.25],
  ["levels/zdm2.glb", 0.3, 0.4],
  ["levels/zdm2.obj", 2, 0.4],
  ["levels/dream-apartment.meshopt.glb", 0.05, 0.25],
  ["levels/dungeon.obj", 0.25, 0.4],
  ["levels/pandora.obj", 2, 0.4],
  ["levels/undulating.obj", 0.5, 0],
  ["levels/truck-town/town_model.gltf", 2, 0],
  ...["Simple", "Complex", "A1", "BC1", "DA1"].map((name) => [`voxel/${name}.3dmap`, null, 0]),
];

for (const [file, radius, leastIndoors] of levels) {
  const skip = slow.skip || (!existsSync(data) && !process.env.CI && "the real levels are absent");
  test(`the first view of ${file} shows the level`, { skip }, async (context) => {
    const name = path.basename(file).replaceAll(".", "-");
    const pictures = path.join(root, "build/first-views");
    mkdirSync(pictures, { recursive: true });
    await withPage(pageOf(name, path.join(data, file), ...(radius ? ["--radius", `${radius}`] : [])), async (page) => {
      writeFileSync(path.join(pictures, `${name}.png`), await picture(page));
      const { spanned, indoors, kept } = await measure(page, name);
      const figures = `spanned ${spanned.toFixed(2)}, indoors ${indoors.toFixed(2)}, kept ${kept.toFixed(2)}`;
      context.diagnostic(figures);
      assert.ok(spanned >= 0.5 && indoors >= leastIndoors && kept > 0.5, figures);
    });
  });
}
