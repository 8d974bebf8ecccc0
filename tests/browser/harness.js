// What the browser tests share: the built binary, and tabs in headless Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const targetDirectory = process.env.CARGO_TARGET_DIR || "target";
export const binary = process.env.WAYSTONE_BIN ?? path.resolve(root, targetDirectory, "debug/waystone");

const TOUCH = { hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 664 }, ...TOUCH };
export const PHONE_ON_ITS_SIDE = { viewport: { width: 667, height: 375 }, ...TOUCH };

/** No name resolves, so neither the page nor the browser itself can reach another machine. */
const FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

/** The headless shell comes first, as the full browser builds a whole window for each test. */
function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("put chromium on PATH, or name it in CHROMIUM");
}

let launched;
after(async () => (await launched)?.close());

/** Opens a page for test `t`, which fails if a script throws or anything is asked of another machine. */
export async function openPage(t, device = DESKTOP) {
  launched ??= chromium.launch({ executablePath: findChromium(), args: FLAGS });
  // Animation is drawn in software here, which is slow.
  const context = await (await launched).newContext({ reducedMotion: "reduce", ...device });
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  context.on("requestfailed", (request) => {
    if (/NAME_NOT_RESOLVED/.test(request.failure().errorText)) faults.push(`a request for ${request.url()}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

/** Saves a picture for people to look at, if SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: path.join(folder, `${name}.png`) });
}
