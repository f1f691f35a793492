import assert from "node:assert/strict";
import { test } from "node:test";

import { assertChangesPicture, control, picked, press, run, small, textOnly, withPage, write } from "./harness.js";
import { box } from "./levels_support.js";

const hostile = "</script><img/src=x/onerror=alert(1)>";
const titles = { lost: "Lost connection", gained: "Gained connection", closed: "Closed space", opened: "Opened space" };

/** Bakes a hall for two agents, with one named box in it. */
function hall(name, object, min, max) {
  write("props.obj", `o ${object}\n${box(min, max)}`);
  const agents = ["bee", "bat"].map((agent) => `[[agent]]\nname = "${agent}"\nradius = 0.5\n`).join("");
  const volumes = "[{ min = [0, 0, 0], max = [32, 8, 8] }]";
  write("hall.toml", `${agents}[[sublevel]]\nname = "hall"\ngeometry = ["props.obj"]\nvolumes = ${volumes}\n`);
  run("navbake", "hall.toml", "-o", name);
}

hall("open", "Crate", [2, 0, 2], [3, 1, 3]);
hall("walled", hostile, [15, -1, -1], [16, 9, 9]);
const diff = (...bakes) => JSON.parse(run("navquery", "diff", ...bakes, "--html", "changes.html", "--json"));

test("the page lists the changes that the command reports, and shows each with its agent", async () => {
  for (const [bakes, connection] of [[["open", "walled"], "lost"], [["walled", "open"], "gained"]]) {
    const report = diff(...bakes);
    const changes = Object.keys(titles).flatMap((kind) => report[kind].map((change) => ({ kind, ...change })));
    assert.deepEqual([...new Set(changes.map(({ kind }) => kind))], [connection, "closed", "opened"]);
    const check = async (page) => {
      const entries = control(page, "List of changes").getByRole("button");
      assert.equal(await entries.count(), changes.length);
      assert.ok((await entries.first().textContent()).includes(`${hostile} in props.obj`));
      for (const [i, { kind, agent, min, from, voxels }] of changes.entries()) {
        await entries.nth(i).dispatchEvent("click");
        const card = await picked(page);
        const expected = [titles[kind], agent, min?.join(), from?.join(), voxels?.toLocaleString("en")];
        assert.deepEqual([card.title, card.Agent, card.Min, card.From, card.Voxels], expected);
        assert.ok(await control(page, agent).isChecked());
      }
      assert.equal(await page.locator("img").count(), 0);
    };
    await withPage("changes.html", check, textOnly);
  }
});

test("each kind of change is drawn, and the list zooms", async () => {
  diff("open", "walled");
  const check = async (page) => {
    for (const kind of ["lost", "opened"]) {
      await assertChangesPicture(page, () => page.getByLabel(`${titles[kind]}: 2`).uncheck());
    }
    await assertChangesPicture(page, async () => {
      await control(page, "List of changes").getByRole("button").first().click();
      await press(page, "Close");
    });
    await assertChangesPicture(page, () => page.getByLabel(`${titles.closed}: 2`).uncheck());
  };
  await withPage("changes.html", check, small);
});

test("a page without changes says so", async () => {
  diff("open", "open");
  const says = async (page) => assert.match(await control(page, "Changes").textContent(), /No space or connection/);
  await withPage("changes.html", says, textOnly);
});
