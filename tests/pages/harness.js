// Runs the programs, and opens the pages that they write in a headless browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

import playwright from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const sample = path.join(root, "testdata/sample");
/** The working folder of the programs. */
export const folder = mkdtempSync(path.join(tmpdir(), "nav-pages-"));
export const inFirefox = process.env.NAV_BROWSER === "firefox";
/** The options of a test that runs only with `scripts/test-pages.sh --slow`. */
export const slow = { skip: process.env.NAV_SLOW_TESTS ? false : "give --slow to run it" };
const downloads = path.join(folder, "downloads");
let browser;

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export const write = (name, contents) => writeFileSync(path.join(folder, name), contents);
export const read = (name) => readFileSync(path.join(folder, name), "utf8");

/** Returns standard output, and throws unless the exit code is 0. A last argument `{ input }` is standard input. */
export function run(program, ...words) {
  const { input } = typeof words.at(-1) === "object" ? words.pop() : {};
  const file = path.resolve(root, process.env.NAV_BIN ?? "build/bin", program);
  return execFileSync(file, words, { cwd: folder, encoding: "utf8", stdio: "pipe", input, maxBuffer: Infinity });
}

/** Bakes the sample world, once, and returns the name of its folder. */
export function bakedSample() {
  if (!existsSync(path.join(folder, "sample"))) run("navbake", path.join(sample, "world.toml"), "-o", "sample");
  return "sample";
}

/** Returns standard output, whether the answer is yes or no. */
export function answer(program, ...words) {
  try {
    return run(program, ...words);
  } catch (error) {
    if (error.status !== 1) throw error;
    return error.stdout;
  }
}

/** The data that a program put into a page. */
export function dataOf(file) {
  return JSON.parse(/id="data"[^>]*>(.*?)<\/script>/s.exec(read(file))[1]);
}

function launch() {
  const name = inFirefox ? (process.env.FIREFOX ?? "firefox-esr") : (process.env.CHROMIUM ?? "chromium");
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
  // Playwright's `firefox` needs a build of its own. An ordinary Firefox speaks WebDriver BiDi.
  if (inFirefox) {
    const env = { ...process.env, LIBGL_ALWAYS_SOFTWARE: "1" };
    mkdirSync(downloads);
    const firefoxUserPrefs = {
      "webgl.force-enabled": true,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "browser.download.alwaysOpenPanel": false,
    };
    return playwright._bidiFirefox.launch({ executablePath, firefoxUserPrefs, env });
  }
  const args = ["--disable-quic", "--disable-background-networking", "--enable-unsafe-swiftshader"];
  return playwright.chromium.launch({ executablePath, args });
}

/** Software WebGL takes time in proportion to the pixels, so most tests use this window. */
export const small = { viewport: { width: 720, height: 400 } };

/**
 * Hands a page to `use`, and fails if it logs an error, opens a dialog or asks for anything but itself. `before` runs
 * in the page ahead of its own script.
 */
export async function withPage(file, use, { viewport = { width: 1100, height: 700 }, before } = {}) {
  browser ??= await launch();
  const url = pathToFileURL(path.resolve(folder, file)).href;
  const page = await browser.newPage({ viewport });
  if (before) await page.addInitScript(before);
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && problems.push(`request: ${request.url()}`));
  try {
    await page.goto(url);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

/** Presses Ctrl+S, and returns the text of the file that the browser downloads. */
export async function saved(page) {
  const save = () => page.keyboard.press("Control+s");
  if (!inFirefox) {
    const [download] = await Promise.all([page.waitForEvent("download"), save()]);
    return readFileSync(await download.path(), "utf8");
  }
  // Playwright hears of no downloads from Firefox, which leaves the file empty until it has all of it.
  await save();
  for (let tries = 0; tries < 300; ++tries) {
    await setTimeout(100);
    const files = readdirSync(downloads).map((name) => path.join(downloads, name));
    const text = files.length === 1 && files[0].endsWith(".toml") ? readFileSync(files[0], "utf8") : "";
    if (text === "") continue;
    rmSync(files[0]);
    return text;
  }
  assert.fail("nothing was downloaded");
}

/** What the viewer has drawn, as a PNG. */
export async function picture(page) {
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  return page.screenshot({ clip: await page.locator("#stage canvas").boundingBox() });
}

export async function assertChangesPicture(page, act) {
  const before = await picture(page);
  await act();
  assert.ok(!before.equals(await picture(page)), `the picture is the same after ${act}`);
}

/** Options for a page whose test reads only text. It has no WebGL, and so spends no time on drawing. */
export const textOnly = { before: () => (HTMLCanvasElement.prototype.getContext = () => null) };

export const control = (page, label) => page.getByLabel(label, { exact: true });
export const press = (part, name) => part.getByRole("button", { name, exact: true }).dispatchEvent("click");

/** The card's title, and its rows by name. */
export function picked(page) {
  return page.locator("#picked").evaluate((card) => ({
    title: card.querySelector("strong").textContent,
    ...Object.fromEntries([...card.querySelectorAll("tr")].map((row) => [...row.cells].map((c) => c.textContent))),
  }));
}

/** Types a point into Locate, and returns the card. */
export async function locateOn(page, point) {
  await control(page, "Locate").fill(point);
  await control(page, "Locate").press("Enter");
  return picked(page);
}

export async function clickMiddle(page, right = 0) {
  const { x, y, width, height } = await page.locator("#stage canvas").boundingBox();
  await page.mouse.click(x + width / 2 + right, y + height / 2);
}

export function scrub(page, label, position) {
  return control(page, label).evaluate((input, value) => {
    input.value = value;
    input.dispatchEvent(new Event("input"));
  }, position);
}
