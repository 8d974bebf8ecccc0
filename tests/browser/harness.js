// What the browser tests share: the built binary, and tabs in headless Chromium, or in Firefox if BROWSER_NAME says so.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const targetDirectory = process.env.CARGO_TARGET_DIR || "target";
export const binary = process.env.WAYSTONE_BIN ?? path.resolve(root, targetDirectory, "debug/waystone");

export const isFirefox = process.env.BROWSER_NAME === "firefox";

const TOUCH = { hasTouch: true, isMobile: !isFirefox };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 664 }, ...TOUCH };
export const PHONE_ON_ITS_SIDE = { viewport: { width: 667, height: 375 }, ...TOUCH };

/** No name resolves, so neither the page nor the browser itself can reach another machine. */
const FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

const PREFERENCES = { "network.dns.disabled": true, "network.proxy.type": 0 };

/** Where Firefox saves files. */
export const downloadsPath = mkdtempSync(path.join(tmpdir(), "waystone-downloads-"));
after(() => rmSync(downloadsPath, { recursive: true, force: true }));

function find(variable, ...names) {
  const folders = process.env.PATH.split(path.delimiter);
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  return process.env[variable] ?? found ?? assert.fail(`put the browser on PATH, or name it in ${variable}`);
}

function launch() {
  if (isFirefox) {
    // This channel drives a stock Firefox, over WebDriver BiDi. Playwright 1.66 sends commands that its ESR lacks.
    const executablePath = find("FIREFOX", "firefox-esr", "firefox");
    return firefox.launch({ channel: "moz-firefox", executablePath, downloadsPath, firefoxUserPrefs: PREFERENCES });
  }
  // The headless shell comes first, as the full browser builds a whole window for each test.
  const executablePath = find("CHROMIUM", "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath, args: FLAGS });
}

let launched;
after(async () => (await launched)?.close());

/** Opens a page for test `t`, which fails if a script throws or anything is asked of another machine. */
export async function openPage(t, device = DESKTOP) {
  launched ??= launch();
  // Animation is drawn in software here, which is slow.
  const context = await (await launched).newContext({ reducedMotion: "reduce", ...device });
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  context.on("requestfailed", (request) => {
    if (/NAME_NOT_RESOLVED|UNKNOWN_HOST/.test(request.failure().errorText))
      faults.push(`a request for ${request.url()}`);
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
