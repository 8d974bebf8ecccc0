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

const TOUCH = { hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 664 }, ...TOUCH };
export const PHONE_ON_ITS_SIDE = { viewport: { width: 667, height: 375 }, ...TOUCH };

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("put chromium on PATH, or name it in CHROMIUM");
}

let launched;
after(async () => (await launched)?.close());

/** Opens a page for test `t`, which fails if a script throws or anything is asked of another machine. */
export async function openPage(t, device = DESKTOP) {
  launched ??= chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  const context = await (await launched).newContext(device);
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  await context.route(
    (url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1",
    (route) => {
      faults.push(`a request for ${route.request().url()}`);
      return route.abort();
    },
  );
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
