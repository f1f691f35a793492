// The page shows a walker's ground, its leaps and its body.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertChangesPicture, control, picture, read, run, small, withPage, write } from "./harness.js";

const corners = ["0 0 0", "0 0 3", "3 0 3", "3 0 0", "3 1 0", "3 1 3", "6 1 3", "6 1 0"];
const terrace = `${corners.map((corner) => `v ${corner}\n`).join("")}f 1 2 3 4\nf 5 6 7 8\nf 4 3 6 5\n`;
const patrol = 'duration = 1\n[[agents]]\nname = "guard"\nat = [1, 0, 1]\nspeed = 1\ngoal = [1, 0, 2]\n';

test("a walker's page opens on its ground and its drops, and its replay draws a body of its height", async () => {
  write("terrace.obj", terrace);
  const walker = ["--radius", "0.4", "--walk", "--height", "1.8", "--step", "0.4", "--drop", "2"];
  run("navbake", "terrace.obj", "-o", "terrace", ...walker);
  write("patrol.toml", patrol);
  run("navquery", "simulate", "terrace", "patrol.toml", "--trace", "tall.json");
  write("short.json", read("tall.json").replace(/"height": ?1.8/, '"height":1.3'));
  for (const name of ["tall", "short"]) {
    run("navquery", "view", "terrace", "-o", `${name}.html`, "--replay", `${name}.json`);
  }
  let short;
  await withPage("short.html", async (page) => (short = await picture(page)), small);
  const check = async (page) => {
    assert.ok(!short.equals(await picture(page)));
    assert.equal(await control(page, "Jumps").isVisible(), false);
    await assertChangesPicture(page, () => control(page, "Drops").dispatchEvent("click"));
    await assertChangesPicture(page, () => control(page, "Cells").selectOption({ label: "none" }));
  };
  await withPage("tall.html", check, small);
});
