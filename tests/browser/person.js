// What a person does on the page and sees there.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { downloadsPath, isFirefox } from "./harness.js";

/** A game against the engine in the store, in the very form that every release has written. */
export const savedGame = (size, person, moves) => ({
  "waystone-game": JSON.stringify({ size, halfKomi: 0, person, level: 1, moves: moves.split(" ") }),
});

/** Presses the button or link of this name. */
export const press = (page, name) =>
  page
    .getByRole("button", { name, exact: true })
    .or(page.getByRole("link", { name, exact: true }))
    .last()
    .click();

/** With a finger, or in Firefox, where Playwright has none, with the mouse. */
export const touch = (locator) => (isFirefox ? locator.click() : locator.tap());

/** Waits until an element has this text. */
export const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** Waits until moves are taken, and taps these squares. */
export async function tap(page, squares) {
  await page.locator("#pieces button:enabled").first().waitFor({ state: "attached" });
  for (const square of squares.split(" ")) await page.click(`#board [data-square=${square}]`);
}

/** By square, such as `white wall on black`. Empty squares are left out. */
export async function board(page) {
  const labels = await page
    .locator("#board [data-square]")
    .evaluateAll((all) => all.map((one) => one.getAttribute("aria-label")));
  return Object.fromEntries(labels.map((label) => label.split(": ")).filter(([, stack]) => stack !== "empty"));
}

export const seesStack = (page, square, stack) => page.locator(`#board [aria-label="${square}: ${stack}"]`).waitFor();

export const moves = (page) => page.locator(".moves li:not(.variation) button").allTextContents();

/** Waits until the move list is this long. */
export const plies = (page, count) =>
  page.waitForFunction((count) => document.querySelectorAll(".moves button").length === count, count);

/** Firefox tells Playwright nothing of a download that a script starts, so its folder is watched. */
async function savedByFirefox() {
  for (let tries = 0; tries < 600; tries++) {
    await setTimeout(100);
    const files = readdirSync(downloadsPath).map((name) => path.join(downloadsPath, name));
    const text = files.length === 1 && !files[0].endsWith(".part") && readFileSync(files[0], "utf8");
    if (!text) continue;
    rmSync(files[0]);
    return text;
  }
  assert.fail("nothing was downloaded");
}

export async function downloaded(page, name) {
  if (isFirefox) return press(page, name).then(savedByFirefox);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path(), "utf8");
}

export async function paste(page, text) {
  await page.fill("textarea", text);
  await page.click(".opener .primary");
}

export async function dropFile(page, name, bytes, target = "#board") {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))], name));
      return data;
    },
    [name, Buffer.from(bytes).toString("base64")],
  );
  await page.dispatchEvent(target, "drop", { dataTransfer });
}

export async function assertBoardFits(page) {
  const [{ x, y, width, height }, screen] = [await page.locator("#board .board").boundingBox(), page.viewportSize()];
  assert.ok(
    x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height,
    "the board is whole on the screen",
  );
  assert.ok(width > 0.8 * Math.min(screen.width, screen.height), `the board is ${width} px wide`);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= screen.width, "nothing overflows");
}
