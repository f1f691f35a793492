import assert from "node:assert/strict";
import { test } from "node:test";

import { assertChangesPicture, bakedSample, clickMiddle, control, dataOf, picked, picture } from "./harness.js";
import { inFirefox, read, run, withPage, write } from "./harness.js";

const view = (...words) => JSON.parse(run("navquery", "view", ...words, "--json"));
const levelOf = (file) => dataOf(file).level;

/** Bakes a manifest that may use floor.obj: two triangles from x = 0 to 16. */
function bake(name, manifest) {
  write("floor.obj", "v 0 1 0\nv 16 1 0\nv 16 1 8\nv 0 1 8\nf 1 2 3 4\n");
  write(`${name}.toml`, `[[agent]]\nname = "a"\nradius = 0.5\n${manifest}`);
  run("navbake", `${name}.toml`, "-o", name);
  return name;
}

function sublevel(name, from, to, geometry = '"floor.obj"') {
  const volumes = `[{ min = [${from}, 0, 0], max = [${to}, 8, 8] }]`;
  return `[[sublevel]]\nname = '${name}'\ngeometry = [${geometry}]\nvolumes = ${volumes}\n`;
}

function locate(world, at, ...words) {
  try {
    return JSON.parse(run("navquery", "locate", world, "--at", at, "--json", ...words));
  } catch (error) {
    return JSON.parse(error.stdout);
  }
}

function assertSameCell(card, reply) {
  assert.deepEqual(
    [card.title, card.Address, card["Morton code"], card.Min, card.Max, card.Region, card.Component],
    [
      reply.status === "found" ? "Cell: free" : "Cell: blocked",
      ...[reply.address, reply.morton_code, reply.min, reply.max, reply.region, reply.component].map((value) =>
        value?.toString(),
      ),
    ],
  );
}

test("every control changes the picture, which otherwise rests", async () => {
  const report = view(bakedSample(), "-o", "view.html", "--bounds", "-60,-16,-14,-18,12,10");
  assert.deepEqual(report, { ...report, bytes: Buffer.byteLength(read("view.html")), coarsened: null, left_out: [] });
  await withPage("view.html", async (page) => {
    await page.setViewportSize({ width: 720, height: 400 });
    let last = await picture(page);
    assert.ok(last.equals(await picture(page)));
    const changes = async (act) => {
      const before = last;
      await act();
      last = await picture(page);
      assert.ok(!before.equals(last), `the picture is the same after ${act}`);
    };
    const choose = (label, index) => changes(() => control(page, label).selectOption({ index }));
    for (const name of ["Volumes", "Octree bounds", "Modifiers", "Links", "Entities", "hangar"]) {
      await changes(() => control(page, name).click());
    }
    await choose("Cut across", 3);
    await changes(() => control(page, "Wall opacity").fill("0"));
    await choose("Cells", 1);
    await choose("Layer", 2);
    await changes(() => control(page, "Cut at").fill("150"));
    await changes(() => control(page, "tug").click());
    await choose("Cells", 2);
    await choose("Colour by", 3);
    assert.match(await page.locator(".legend").first().textContent(), /water, cost 2/);
    await choose("Cells", 3);
    await changes(async () => {
      await page.mouse.move(500, 150);
      await page.mouse.down();
      await page.mouse.move(560, 170);
      await page.mouse.up();
    });
    await control(page, "Camera").selectOption("Fly");
    last = await picture(page);
    await changes(async () => {
      await page.keyboard.down("w");
      await picture(page);
      await page.keyboard.up("w");
    });
  });
});

test("a cell is described as navquery locate does", async () => {
  view(bakedSample(), "--agent", "drone", "-o", "drone.html", "--bounds", "-56,-16,-8,8,8,12");
  const points = ["-50.1,4.1,0.1", "-50.1,-14.1,4.1", "-30.1,-9.1,-7.1", "0.1,0.1,0.1", "5.2,3.3,1.1", "0.1,1.1,9.1"];
  const replies = points.map((at) => locate("sample", at, "--agent", "drone"));
  assert.equal(new Set(replies.map(({ status }) => status)).size, 2);
  await withPage("drone.html", async (page) => {
    await page.setViewportSize({ width: 720, height: 400 });
    for (const [i, at] of points.entries()) {
      await control(page, "Locate").fill(at);
      await control(page, "Locate").press("Enter");
      assertSameCell(await picked(page), replies[i]);
    }
    await control(page, "Modifiers").click();
    await control(page, "Entities").click();
    await control(page, "Cut across").selectOption("y");
    await control(page, "Cut at").fill("360");
    await control(page, "Locate").fill("0.1,0.1,0.1");
    await control(page, "Locate").press("Enter");
    await page.getByRole("button", { name: "Zoom to" }).click();
    for (const [kind, title] of [["blocked", "Cell: blocked"], ["free", "Cell: free"]]) {
      await page.getByRole("button", { name: "Close" }).click();
      await control(page, "Cells").selectOption(kind);
      await clickMiddle(page);
      const card = await picked(page);
      const middle = card.Voxel.split(",").map((voxel) => (Number(voxel) + 0.5) / 2);
      assert.equal(card.title, title);
      assertSameCell(card, locate("sample", middle.join(), "--agent", "drone"));
    }
  });
});

test("names stay text, and a left-handed world with z up can be picked", async () => {
  const hostile = "</script><img src=x onerror=alert(1)>";
  const properties = `{ __proto__ = "x", '${hostile}' = '${hostile}' }`;
  const entity = `[[sublevel.entity]]\nat = [10, 6, 6]\nproperties = ${properties}\n`;
  const modifier = `[[modifier]]\nmin = [0, 0, 0]\nmax = [2, 8, 2]\narea = '${hostile}'\n`;
  bake("hostile", sublevel("__proto__", 0, 8) + sublevel("east", 8, 16) + entity + modifier);
  view("hostile", "-o", "hostile.html", "--up", "z", "--handedness", "left");
  await withPage("hostile.html", async (page) => {
    await control(page, "Locate").fill("10,6,6");
    await control(page, "Locate").press("Enter");
    await page.getByRole("button", { name: "Zoom to" }).click();
    await page.getByRole("button", { name: "Close" }).click();
    await clickMiddle(page);
    assert.ok((await picked(page))[hostile].includes(hostile));
    await control(page, "Cells").selectOption("free");
    await control(page, "Colour by").selectOption("area");
    assert.ok((await page.locator(".legend").first().textContent()).includes(hostile));
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("triangles that chunks share are sent once, and the same world gives the same page", () => {
  view(bake("halves", sublevel("west", 0, 8) + sublevel("east", 8, 16, "")), "-o", "halves.html");
  const { parts } = levelOf("halves.html").geometry;
  assert.equal(Buffer.concat(parts.map(({ indices }) => Buffer.from(indices, "base64"))).length, 2 * 3 * 4);
  view("halves", "-o", "again.html");
  assert.equal(read("again.html"), read("halves.html"));
});

test("x runs to the right in a right-handed world, and to the left in a left-handed one", async () => {
  bake("hands", sublevel("west", 0, 8) + sublevel("east", 8, 16, ""));
  for (const [hand, onTheRight] of [["right", "east"], ["left", "west"]]) {
    view("hands", "-o", "hands.html", "--handedness", hand);
    await withPage("hands.html", async (page) => {
      await picture(page);
      await clickMiddle(page, 100);
      assert.equal((await picked(page)).Sublevels, onTheRight);
    });
  }
});

test("the camera turns, pans and zooms by mouse and by touch, and a drag picks nothing", async (context) => {
  view(bake("turned", sublevel("west", 0, 16)), "-o", "turned.html", "--up", "z", "--handedness", "left");
  await withPage("turned.html", async (page) => {
    await page.setViewportSize({ width: 720, height: 400 });
    await control(page, "Cells").selectOption("free");
    const drag = async (button) => {
      await page.mouse.move(520, 200);
      await page.mouse.down({ button });
      await page.mouse.move(545, 210);
      await page.mouse.up({ button });
    };
    for (const mode of ["Orbit", "Fly"]) {
      await control(page, "Camera").selectOption(mode);
      await assertChangesPicture(page, () => drag("left"));
      await assertChangesPicture(page, () => drag("right"));
      await assertChangesPicture(page, () => page.mouse.wheel(0, 100));
    }
    assert.ok(await page.locator("#picked").isHidden());
    if (inFirefox) return context.diagnostic("Touches can be made only in Chromium.");

    const session = await page.context().newCDPSession(page);
    await session.send("Emulation.setTouchEmulationEnabled", { enabled: true });
    /** Each step has the x coordinate of each finger. */
    const touch = async (...steps) => {
      for (const [i, fingers] of [...steps, []].entries()) {
        const type = i === 0 ? "touchStart" : i < steps.length ? "touchMove" : "touchEnd";
        await session.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map((x) => ({ x, y: 200 })) });
      }
    };
    await assertChangesPicture(page, () => touch([520], [560]));
    await assertChangesPicture(page, () => touch([500, 540], [470, 570]));
    assert.ok(await page.locator("#picked").isHidden());
    await page.getByRole("button", { name: "Reset view" }).click();
    await touch([520]);
    assert.match((await picked(page)).title, /^Cell: /);
  });
});

test("the axes are the manifest's, unless flags say otherwise", () => {
  bake("unreal", `${sublevel("west", 0, 8)}[world]\nup = "z"\nhandedness = "left"\n`);
  const axes = (...flags) => {
    view("unreal", "-o", "unreal.html", ...flags);
    return read("unreal.html").match(/"up":(\d),"leftHanded":(\w+)/).slice(1).join();
  };
  assert.equal(axes(), "2,true");
  assert.equal(axes("--up", "y"), "1,true");
  assert.equal(axes("--handedness", "right"), "2,false");
});

test("cells can be picked before they are first drawn, and their bounds read as decimals", async () => {
  bake("fine", `voxel_size = 0.3\n${sublevel("west", 0, 16)}`);
  view("fine", "-o", "fine.html");
  await withPage("fine.html", async (page) => {
    await picture(page);
    await control(page, "Cells").evaluate((select) => {
      const canvas = select.ownerDocument.querySelector("#stage canvas");
      const { x, y, width, height } = canvas.getBoundingClientRect();
      select.selectedIndex = 1;
      select.dispatchEvent(new Event("change"));
      const { MouseEvent } = select.ownerDocument.defaultView;
      canvas.dispatchEvent(new MouseEvent("click", { clientX: x + width / 2, clientY: y + height / 2 }));
    });
    const early = await picked(page);
    await picture(page);
    await clickMiddle(page);
    assert.deepEqual(early, await picked(page));
    await control(page, "Locate").fill("1,1,1");
    await control(page, "Locate").press("Enter");
    assert.equal((await picked(page)).Min, "0.9,0.9,0.9");
  });
});

test("an export has the page's colours", async () => {
  const names = [..."abcde"];
  bake("five", names.map((name, i) => sublevel(name, 3 * i, 3 * i + 3)).join(""));
  view("five", "-o", "five.html");
  const exported = (...flags) => {
    run("navquery", "export", "five", "-o", "five.obj", ...flags);
    const bytes = (linear) => linear.split(" ").map((value) => Math.round(255 * (1.055 * value ** (1 / 2.4) - 0.055)));
    return [...read("five.mtl").matchAll(/Kd (.*)/g)].map(([, linear]) => `rgb(${bytes(linear).join(", ")})`);
  };
  await withPage("five.html", async (page) => {
    const legend = () => page.locator(".legend .swatch").evaluateAll((all) => all.map((one) => one.style.background));
    await control(page, "Cells").selectOption("blocked");
    assert.deepEqual(exported(), await legend());
    await control(page, "Colour by").selectOption("sublevel");
    assert.deepEqual(exported("--colour", "sublevel"), await legend());
  });
});

test("a page never replaces a file of another kind", () => {
  bake("kept", sublevel("west", 0, 8));
  write("needs.toml", "# mine");
  for (const file of ["needs.toml", "kept/world.navindex"]) {
    const before = read(file);
    assert.throws(() => view("kept", "--needs", "needs.toml", "-o", file), /must end in .html/);
    assert.equal(read(file), before);
  }
});

test("of variants the first is shown", () => {
  bake("variants", ["day", "night"].map((name) => `${sublevel(name, 0, 16)}occluders = []\n`).join(""));
  const report = view("variants", "-o", "variants.html", "--from", "1,4,4", "--to", "9,4,4");
  assert.deepEqual(report.left_out, ["night"]);
  view("variants", "-o", "variants.html", "--sublevels", "night");
  assert.equal(levelOf("variants.html").sublevels[0].name, "night");
});

test("a large world is coarsened and says so, and --bounds shows a part in full", async () => {
  const posts = Array.from({ length: 33 * 33 }, (_, i) => `${(i % 33) * 64 + 32} 4 ${Math.floor(i / 33) * 64 + 32}`);
  write("posts.3dmap", `voxel 2112 8 2112\n${posts.join("\n")}\n`);
  run("navbake", "posts.3dmap", "-o", "posts");
  assert.equal(view("posts", "-o", "posts.html").coarsened.cells[0].finest_layer, 1);
  assert.equal(view("posts", "-o", "part.html", "--bounds", "0,0,0,100,8,100").coarsened, null);
  assert.throws(() => view("posts", "-o", "part.html", "--bounds", "-9,0,0,-5,8,8"), /misses the world/);
  await withPage("posts.html", async (page) => {
    assert.match(await page.locator("#notes").textContent(), /--bounds/);
    assert.equal(await control(page, "Cells").inputValue(), "blocked");
    await control(page, "Locate").fill("96.5,1.5,100.5");
    await control(page, "Locate").press("Enter");
    assertSameCell(await picked(page), locate("posts", "96.5,1.5,100.5"));
  });
});
