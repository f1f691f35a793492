import assert from "node:assert/strict";
import { test } from "node:test";

import { assertChangesPicture, read, run, withPage, write } from "./harness.js";

const hostile = "</script><img src=x onerror=alert(1)>";
const none = { old: "before", new: "after", closed: [], opened: [], lost: [], gained: [] };

/** Writes the page of a roofed hall for two agents, with these changes. */
function pageOf(changes) {
  const slab = (y) => `v 0 ${y} 0\nv 32 ${y} 0\nv 32 ${y} 8\nv 0 ${y} 8\nf -4 -3 -2 -1\n`;
  write("hall.obj", slab(0) + slab(8));
  const agents = ["bee", "bat"].map((name) => `[[agent]]\nname = "${name}"\nradius = 0.5\n`).join("");
  write("hall.toml", `${agents}[[sublevel]]\nname = "hall"\ngeometry = ["hall.obj"]\nvolumes = [{ fit = true }]\n`);
  run("navbake", "hall.toml", "-o", "hall");
  run("navquery", "view", "hall", "-o", "hall.html");
  const json = JSON.stringify({ ...none, ...changes }).replaceAll("<", "\\u003c");
  write("hall.html", read("hall.html").replace('id="data">{', `id="data">{"changes":${json},`));
  return "hall.html";
}

test("changes are drawn, counted and listed, and the list zooms to each", async () => {
  const blockers = [{ file: "props.obj", node: hostile, distance: 0 }];
  const piece = (agent, min, max) => ({ agent, min, max, voxels: 96, blockers, boxes: [[...min, ...max]] });
  const file = pageOf({
    closed: [piece("bee", [15, 1, 0], [17, 7, 8])],
    opened: [piece("bat", [2, 1, 0], [4, 7, 8])],
    lost: [{ agent: "bee", from: [13, 4, 4], to: [19, 4, 4], blockers }],
  });
  await withPage(file, async (page) => {
    await page.setViewportSize({ width: 720, height: 400 });
    const entries = page.getByLabel("List of changes").getByRole("button");
    const titles = ["╌Lost connection (bee)", "■Closed space, 96 voxels (bee)", "■Opened space, 96 voxels (bat)"];
    assert.deepEqual(await entries.allTextContents(), titles.map((title) => `${title}${hostile} in props.obj`));
    for (const key of ["Lost connection: 1", "Closed space: 1"]) {
      await assertChangesPicture(page, () => page.getByLabel(key).uncheck());
    }
    assert.equal(await entries.count(), 1);
    await entries.click();
    assert.ok(await page.getByLabel("bat", { exact: true }).isChecked());
    assert.match(await page.locator("#picked").textContent(), /^Opened space.*Min2,1,0Max4,7,8/);
    await page.getByRole("button", { name: "Close", exact: true }).click();
    await assertChangesPicture(page, () => page.getByLabel("Opened space: 1").uncheck());
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a page without changes says so", async () => {
  await withPage(pageOf({}), async (page) => {
    assert.match(await page.getByLabel("Changes").textContent(), /No space or connection changed/);
  });
});
