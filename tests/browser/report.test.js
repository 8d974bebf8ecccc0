import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, binary, openPage, screenshot } from "./harness.js";

const NAME = "</script><img src=x onerror=alert(1)>";
const COMMENT = `<!--<script> <b>bold</b> &amp; ${"long".repeat(40)}`;
const GAMES = `[Size "5"]
[Player1 "${NAME}"]
1. e5 a1 2. b1 {${COMMENT}} e4 3. c1 a5 4. d1 b3 5. c4 b5 6. e1

[Player2 "Second"]
[TPS "x3/x,1212,x/1,x2 2 9"]
9. -- 2b2>

[TPS "x4/x4/x4/x4 1 1"]
`;

const folder = mkdtempSync(path.join(tmpdir(), "waystone-report-"));
after(() => rmSync(folder, { recursive: true }));
const file = path.join(folder, "report.html");
execFileSync(binary, ["annotate", "-", "--nodes", "300", "--html", file], { input: GAMES, stdio: "pipe" });

async function openReport(t, device) {
  const page = await openPage(t, device);
  await page.goto(pathToFileURL(file).href);
  return page;
}

const occupied = (page) => page.locator("#board [data-pile]").count();
const current = (page) => page.textContent("#moves [aria-current]");

test("the keys, the graph and the move list step through the game", async (t) => {
  const page = await openReport(t);
  assert.equal(await occupied(page), 0);
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  assert.equal(await occupied(page), 2);
  await page.keyboard.press("End");
  assert.equal(await page.locator(".tak-road").count(), 5);

  const { width } = await page.locator("#graph").boundingBox();
  await page.click("#graph", { position: { x: (width * 5) / 11, y: 40 } });
  assert.match(await current(page), /^c1/);

  await page.click("#moves button >> nth=8");
  assert.match(await page.textContent("#detail"), /^5\. c4.*Missed tinue/);
  await screenshot(page, "report-desktop");
  await page.click("#detail button >> text=e1");
  assert.equal(await page.locator(".tak-road").count(), 5);
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator(".tak-road").count(), 0);
  assert.match(await current(page), /^c4/);
});

test("each game of the file can be picked", async (t) => {
  const page = await openReport(t);
  await page.selectOption("#games", { index: 1 });
  assert.equal(await page.textContent("h1"), "White vs Second");
  assert.equal(await page.locator("[data-pile=b2] .tak-piece").count(), 4);
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.locator("[data-pile=c2] .tak-piece").count(), 2);
  await page.selectOption("#games", { index: 2 });
  assert.equal(await page.locator(".tak-square").count(), 16);
  assert.equal(await page.locator("#moves button").count(), 0);
});

test("names and comments stay text, and fit a phone", async (t) => {
  const page = await openReport(t, PHONE);
  for (let ply = 0; ply < 3; ply++) await page.tap("#next");
  await screenshot(page, "report-phone");
  assert.equal(await page.textContent("h1"), `${NAME} vs Black`);
  assert.equal(await page.textContent("#detail blockquote"), COMMENT);
  assert.equal(await page.locator("img, blockquote b").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});
