import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { answer, bakedSample, folder, run, withPage } from "./harness.js";

const hostile = "<img src=x onerror=alert(1)>";
const part = (page, title) => page.locator(`section[aria-label="${title}"]`);
const read = (file) => readFileSync(path.join(folder, file), "utf8");

test("navmem's page marks what is over its budget, and the exit code stays", async () => {
  const report = JSON.parse(run("navmem", bakedSample(), "--json"));
  const sizes = report.chunks.map((chunk) => chunk.resident_bytes).sort((a, b) => b - a);
  const words = [bakedSample(), "--chunk-budget", `${sizes[2]}`, "--budget", "1GB", "--html", "memory.html"];
  assert.throws(() => run("navmem", ...words), { status: 1 });
  await withPage("memory.html", async (page) => {
    const chunks = part(page, "By sublevel");
    assert.equal(await chunks.locator(".bar").count(), sizes.length);
    assert.equal(await chunks.locator(".bar.over").count(), 2);
    assert.equal(await part(page, "Total").locator(".over").count(), 0);
    assert.match(await page.locator(".tile.over").innerText(), /2 of 6 over/);
    const drawn = await chunks
      .locator(".bar svg")
      .evaluateAll((bars) =>
        bars.map((bar) => [...bar.querySelectorAll("rect")].reduce((sum, r) => sum + r.width.baseVal.value, 0)),
      );
    drawn.forEach((width, i) => assert.ok(Math.abs(width / drawn[0] - sizes[i] / sizes[0]) < 0.001));
  });
});

test("navmem's page says at the top whether the growth is within its limit", async () => {
  const earlier = JSON.parse(run("navmem", bakedSample(), "--json"));
  earlier.total.resident_bytes -= 2000;
  writeFileSync(path.join(folder, "earlier.json"), JSON.stringify(earlier));
  for (const [limit, verdict, over] of [["1kB", "Over", 1], ["50%", "Within", 0]]) {
    answer("navmem", bakedSample(), "--compare", "earlier.json", "--max-growth", limit, "--html", "growth.html");
    await withPage("growth.html", async (page) => {
      const tiles = await page.locator(".tile").allTextContents();
      assert.deepEqual(tiles.slice(2), ["Growth+2.00 kB", `Growth limit of ${limit}${verdict}`]);
      assert.equal(await page.locator(".tile.over").count(), over);
    });
  }
});

test("navmem's page of 200 sublevels starts short and can be searched, and names stay text", async () => {
  const names = Array.from({ length: 200 }, (_, i) => [hostile, "</script>", "__proto__"][i] ?? `room ${i}`);
  const sublevels = names.map(
    (name, i) => `[[sublevel]]\nname = "${name}"\nvolumes = [{ min = [${4 * i}, 0, 0], max = [${4 * i + 4}, 4, 4] }]\n`,
  );
  writeFileSync(path.join(folder, "row.toml"), `[[agent]]\nname = "a"\nradius = 0.5\n${sublevels.join("")}`);
  run("navbake", "row.toml", "-o", "row");
  assert.equal(run("navmem", "row", "--html", "row.html"), run("navmem", "row"));
  run("navmem", "row", "--html", "again.html");
  assert.equal(read("row.html"), read("again.html"));
  await withPage("row.html", async (page) => {
    const shown = () => part(page, "By sublevel").locator(".bar:not([hidden]) .name").allTextContents();
    assert.equal((await shown()).length, 25);
    await page.getByLabel("Find by name").fill("<IMG");
    assert.deepEqual(await shown(), [hostile]);
    await page.getByLabel("Find by name").fill("");
    await page.getByRole("button", { name: "Show all 200" }).click();
    assert.deepEqual((await shown()).sort(), names.sort());
  });
});

test("navbench's page draws each finder, and agrees with the report", async () => {
  const world = [bakedSample(), "--agent", "tug"];
  const routes = run("navbench", "generate", ...world, "--count", "20", "--reference") + "900 0 0 0 10 0\n";
  const file = `${hostile}.scen`;
  writeFileSync(path.join(folder, file), routes);
  const words = ["paths", ...world, "--scenarios", file, "--algorithm", "portal,astar", "--json", "--html"];
  assert.throws(() => run("navbench", ...words, file), /would overwrite the scenarios/);
  const { runs } = JSON.parse(run("navbench", ...words, "paths.html"));
  await withPage("paths.html", async (page) => {
    assert.ok((await page.locator("h1").textContent()).includes(hostile));
    const outcomes = await part(page, "Outcomes").innerText();
    assert.match(outcomes, new RegExp(`20 of 21[^]*line ${routes.trimEnd().split("\n").length}\\b`));
    for (const title of ["Time", "Length", "Length over reference"]) {
      assert.equal(await part(page, title).locator(".histogram").count(), 2);
      const curves = await part(page, title)
        .locator(".curve")
        .evaluateAll((all) => all.map((c) => c.getAttribute("d")));
      assert.notEqual(curves[0], curves[1]);
      assert.doesNotMatch(curves.join(), /NaN|Infinity/);
    }
    const p99 = await part(page, "Length over reference").locator("td:nth-child(5)").allTextContents();
    assert.deepEqual(p99, runs.map((each) => each.p99_length_ratio.toFixed(3)));
  });
});
