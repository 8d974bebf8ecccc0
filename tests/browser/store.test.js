import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { screenshot } from "./harness.js";
import { native, visit } from "./hosts.js";
import { downloaded, paste, plies, press, savedGame, sees } from "./person.js";

/** What version 0.1 stored after a review, “Keep as puzzles” and one solved puzzle. */
const OLD = JSON.parse(readFileSync(new URL("stored-by-0.1.json", import.meta.url), "utf8"));

const importText = (page, text) =>
  page.setInputFiles(".heading input", { name: "mine.json", mimeType: "application/json", buffer: Buffer.from(text) });

async function hasAll(page) {
  await page.click(".recent a:has-text('Ada')");
  await sees(page, ".turning-point", "−100%");
  await press(page, "Play");
  await plies(page, 4);
  await press(page, "Puzzles");
  await page.selectOption("[aria-label=Collection]", "own");
  await sees(page, "#puzzles-view", "1 of 2 solved");
}

test("what earlier versions stored is carried over, and moves to another browser in one file", async (t) => {
  const page = await visit(t, native, { stored: { ...OLD, ...savedGame(5, 0, "a1 e5 c3 d3") }, hash: "#review" });
  const exported = await downloaded(page, "Export");
  await screenshot(page, "opener");
  await hasAll(page);

  const other = await visit(t, native, { hash: "#review" });
  await importText(other, exported.slice(0, -9));
  await sees(other, ".alert", "cut short");
  for (const said of ["1 game and 2 puzzles were added", "0 games and 0 puzzles"]) {
    await importText(other, exported);
    await sees(other, ".notice", said);
  }
  await other.reload();
  await hasAll(other);
});

test("no game is pushed out, and one that is removed stays away", async (t) => {
  const played = Array.from({ length: 20 }, (_, index) => ({
    id: `${index}`,
    title: `Game ${index}`,
    ptn: "",
    side: 0,
  }));
  const stored = { "waystone-reviews": JSON.stringify(played), ...savedGame(3, 0, "a3 a1 b1 b3") };
  const page = await visit(t, native, { stored });
  await press(page, "Resign");
  await page.click("#question-yes");
  await sees(page, "#status.ending", "You resigned");
  await press(page, "Review");
  await sees(page, ".recent a:last-of-type", "Game 19");
  assert.equal(await page.locator(".recent a").count(), 21);
  await press(page, "Remove");
  await page.click("#question-yes");
  await sees(page, ".recent a:last-of-type", "Game 18");
  await page.reload();
  await sees(page, ".recent a:last-of-type", "Game 18");
  assert.equal(await page.locator(".recent a").count(), 20);
});

test("a browser that stores nothing says so, and the page works on", async (t) => {
  const page = await visit(t, native, { hash: "#review" });
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await page.reload();
  await paste(page, "2,2,x/x3/1,1,x 1 3");
  await sees(page, "#unstored", "did not store");
  await press(page, "Other games");
  assert.match(await downloaded(page, "Export"), /2,2,x/);
});
