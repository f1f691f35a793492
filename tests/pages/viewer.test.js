import assert from "node:assert/strict";
import { test } from "node:test";

import { bakedSample, picture, run, withPage } from "./harness.js";

test("the picture rests while nothing is touched", async () => {
  run("navquery", "view", bakedSample(), "--agent", "drone", "-o", "view.html");
  await withPage("view.html", async (page) => {
    assert.ok((await picture(page)).equals(await picture(page)));
  });
});
