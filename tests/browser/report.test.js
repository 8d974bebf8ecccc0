import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, binary, isFirefox, openPage, screenshot } from "./harness.js";
import { assertBoardFits, board, press, sees, seesStack, touch } from "./person.js";

const NAME = "</script><img src=x onerror=alert(1)>";
const COMMENT = `<!--<script> <b>bold</b> &amp; ${"long".repeat(40)}`;
// On move 5 both sides pass over a road in one, so those marks do not depend on the engine's strength.
const GAMES = `[Size "5"]
[Player1 "${NAME}"]
1. e5 a1 2. b1 {${COMMENT}} e4 3. c1 e3 4. d1 e2 5. c4 b5 6. e1

[Size "5"]
1. a1 a1

[Player2 "Second"]
[TPS "x3/x,1212,x/1,x2 2 9"]
9. -- 2b2>

[TPS "x4/x4/x4/x4 1 1"]
`;

const folder = mkdtempSync(path.join(tmpdir(), "waystone-report-"));
after(() => rmSync(folder, { recursive: true }));
const file = path.join(folder, "report.html");
spawnSync(binary, ["annotate", "-", "--nodes", "300", "--html", file], { input: GAMES });

async function openReport(t, device) {
  const page = await openPage(t, device);
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector(".moves button");
  return page;
}

const current = (page) => page.textContent(".moves [aria-current]");

test("the keys, the graph and the move list step through the game", async (t) => {
  const page = await openReport(t);
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"])
    await page.keyboard.press(key);
  assert.deepEqual(await board(page), { e5: "black flat", a1: "white flat" });
  await page.keyboard.press("End");
  assert.equal(await page.locator("#board .road").count(), 5);

  const { width } = await page.locator("#graph svg").boundingBox();
  await page.click("#graph svg", { position: { x: (width * 5) / 11, y: 40 } });
  await page.mouse.wheel(0, 300);
  assert.match(await current(page), /^c1/);
});

test("a fault shows its cost, its better move and one figure for the chances", async (t) => {
  const page = await openReport(t);
  await page.click(".turning-point:has-text('5. c4')");
  await screenshot(page, "report");
  await sees(page, ".turning-point[aria-current]", "−100%");
  assert.match(await current(page), /^c4.*missed tinue/);
  const marks = await page
    .locator("#board .suggestion")
    .evaluateAll((all) => all.map((mark) => [mark.dataset.path, mark.textContent]));
  assert.deepEqual(marks, [["e1", "better: e1"]]);
  await press(page, "Back");
  await page.click("#comment [data-role=next]");
  assert.match(await current(page), /^c4/);

  for (const point of await page.locator(".turning-point:has-text('%')").all()) {
    await point.click();
    const [, side, from, to] = (await page.textContent("#comment")).match(
      /(White|Black)'s chances fall from (\d+)% to (\d+)%/,
    );
    await sees(page, ".chances", `${side} ${to}%`);
    await sees(page, ".turning-point[aria-current]", `−${from - to}%`);
    await press(page, "Back");
    await sees(page, ".chances", `${side} ${from}%`);
  }
});

test("Back and a reload keep the place, in a line too", async (t) => {
  const page = await openReport(t);
  await page.click(".moves button >> nth=8");
  await page.click(".sideline.better button");
  await page.reload();
  await seesStack(page, "e1", "white flat");
  await page.goBack();
  await seesStack(page, "c4", "white flat");
  await page.selectOption(".games select", { index: 1 });
  await sees(page, ".title", "White vs Second");
  await page.goBack();
  await sees(page, "#comment", "5. c4");
});

test("each game can be picked, and a broken one is noted", async (t) => {
  const page = await openReport(t);
  await sees(page, ".broken", /Game 2: .*line 6: .*a1 is illegal/);
  await page.selectOption(".games select", { index: 1 });
  await seesStack(page, "b2", "black flat on white, black, white");
  await press(page, "Forward");
  await seesStack(page, "c2", "black flat on white");
  await page.selectOption(".games select", { index: 2 });
  await seesStack(page, "d4", "empty");
  assert.equal(await page.locator(".moves button").count(), 0);
});

test("on a phone the board stays in sight, scrolling changes no move, and names stay text", async (t) => {
  const page = await openReport(t, PHONE);
  assert.ok((await page.locator(".broken").boundingBox()).y < PHONE.viewport.height, "the broken game is in sight");
  await touch(page.locator(".moves button").nth(2));
  assert.ok((await page.evaluate(() => scrollY)) > 0);
  await assertBoardFits(page);
  await screenshot(page, "report-phone");
  assert.equal(await page.textContent(".title h2"), `${NAME} vs Black`);
  assert.equal(await page.textContent("#comment blockquote"), COMMENT);
  assert.equal(await page.locator("img, blockquote b").count(), 0);

  // Only Chromium's protocol can drag a finger.
  if (isFirefox) return;
  await page.locator("#graph").evaluate((graph) => graph.scrollIntoView({ block: "end" }));
  const [{ x, y }, session] = [await page.locator("#graph").boundingBox(), await page.context().newCDPSession(page)];
  const finger = (type, rise) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: rise === undefined ? [] : [{ x: x + 300, y: y + 40 - rise }],
    });
  const before = await page.evaluate(() => scrollY);
  await finger("touchStart", 0);
  for (const rise of [20, 40, 60]) await finger("touchMove", rise);
  await finger("touchEnd");
  await page.waitForFunction((before) => scrollY > before, before);
  assert.match(await current(page), /^b1/);
});
