// Runs the programs, and opens the pages that they write in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
export const sample = path.join(root, "testdata/sample");
/** The working folder of the programs. */
export const folder = mkdtempSync(path.join(tmpdir(), "nav-pages-"));
let browser;

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export const write = (name, contents) => writeFileSync(path.join(folder, name), contents);
export const read = (name) => readFileSync(path.join(folder, name), "utf8");

/** Returns standard output, and throws unless the exit code is 0. */
export function run(program, ...words) {
  const file = path.resolve(root, process.env.NAV_BIN ?? "build/bin", program);
  return execFileSync(file, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** Bakes the sample world, once, and returns the name of its folder. */
export function bakedSample() {
  if (!existsSync(path.join(folder, "sample"))) run("navbake", path.join(sample, "world.toml"), "-o", "sample");
  return "sample";
}

/** Hands a page to `use`, and fails if it logs an error, opens a dialog or asks for anything but itself. */
export async function withPage(file, use) {
  browser ??= await chromium.launch({
    executablePath: execFileSync("sh", ["-c", 'command -v "${CHROMIUM:-chromium}"'], { encoding: "utf8" }).trim(),
    args: ["--disable-quic", "--enable-unsafe-swiftshader"],
  });
  const url = pathToFileURL(path.resolve(folder, file)).href;
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 } });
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
