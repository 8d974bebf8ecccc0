import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, screenshot } from "./harness.js";
import { native, onBothEngines, visit } from "./hosts.js";
import { board, downloaded, moves, paste, press, sees, seesStack, tap } from "./person.js";

const GAME = `[Size "4"]
1. a1 d4 2. b2!? {Bold} c3

{2w1}
2. c2 {The file's own} b3`;

const variations = (page) => page.locator(".variation").allTextContents();

async function comment(page, text, mark) {
  await press(page, "Comment");
  await page.fill("#question textarea", text);
  await page.selectOption("#question select", mark);
  await press(page, "Save");
  await sees(page, "#comment blockquote", text);
}

onBothEngines("tried moves join a tree that is edited, kept, downloaded and shared", async (visit) => {
  const page = await visit({ hash: "#review" });
  await paste(page, GAME);
  await sees(page, "#summary", "accuracy");
  await sees(page, ".moves", "b2!?");
  await page.click(".variation button");
  await sees(page, "#comment", "The file's own");
  await tap(page, "a4");
  await sees(page, ".variation [aria-current]", "2… a4");
  await comment(page, "My <b>idea</b>", "!");
  await screenshot(page, "study");
  await page.reload();
  await sees(page, "#comment", /a4!.*My <b>idea/);
  assert.deepEqual(await variations(page), ["2. c2b3", "2… a4!"]);

  await press(page, "Promote");
  await sees(page, ".variation", "2. c2a4!");
  await press(page, "Promote");
  await sees(page, "#review-view", "Review the moves");
  assert.deepEqual(await moves(page), ["a1", "d4", "c2", "a4!"]);
  await press(page, "Delete");
  await seesStack(page, "a4", "empty");
  for (let count = 0; count < 2; count++) await press(page, "Undo");
  await sees(page, "#summary", "accuracy");
  assert.match(await downloaded(page, "Download"), /\{Bold\}.*Waystone review.*a4! \{My <b>idea<\/b>\}/s);

  await page.click(".variation button:has-text('a4')");
  await press(page, "Share");
  const link = new URL(await page.inputValue("#question textarea"));
  const other = await visit({ hash: link.hash });
  await sees(other, "#comment", /a4!.*My <b>idea/);
  await sees(other, "#summary", "accuracy");
});

test("two tabs add to one study", async (t) => {
  const first = await visit(t, native, { hash: "#review" });
  await paste(first, GAME);
  await sees(first, "#summary", "accuracy");
  const second = await first.context().newPage();
  await second.goto(first.url());
  await sees(second, "#summary", "accuracy");
  await tap(first, "a2");
  await sees(first, ".variation", "1. a2");
  await tap(second, "a3");
  await sees(second, ".variation", "1. a3");
  assert.deepEqual((await variations(second)).slice(0, 2), ["1. a2", "1. a3"]);
});

test("the editor sets up a position, and says why one cannot be played", async (t) => {
  const page = await visit(t, native, { device: PHONE, hash: "#review" });
  await press(page, "Set up a position");
  await page.selectOption("[aria-label=Size]", "4");
  await page.selectOption("[aria-label='Side to move']", "2");
  await page.fill("[aria-label=Komi]", "1.5");
  const steps = [
    ["white flat", "a1"],
    ["black flat", "a1"],
    ["black wall", "b2"],
    ["Take off", "b2"],
    ["white capstone", "a1"],
  ];
  for (const [brush, square] of steps) {
    await press(page, brush);
    await page.click(`#board [data-square=${square}]`);
  }
  await press(page, "Analyse");
  await sees(page, ".editor .alert", /cannot be played.*capstone/);
  await screenshot(page, "editor");
  await page.getByLabel("White’s capstones").fill("2");
  await press(page, "Analyse");
  await sees(page, ".title", "komi 1.5");
  await sees(page, "[aria-label='Black, to move']", "14 stones");
  await sees(page, "[aria-label=White]", "1 cap");
  assert.deepEqual(await board(page), { a1: "white capstone on black, white" });

  for (const square of ["d4", "d3"]) {
    await tap(page, square);
    await sees(page, ".moves [aria-current]", square);
  }
  assert.deepEqual([await moves(page), await variations(page)], [["d4", "d3"], []]);
});

onBothEngines("a tried move is explained and drawn, and its lines are remembered", async (visit) => {
  const page = await visit({ hash: "#review" });
  await paste(page, "2,2,2,x2/x5/1,1,1,1,x/x5/x4,2 2 5");
  await tap(page, "a1");
  await sees(page, ".explained", /Does not stop White's road threat, and .*e3 completes.*Better was/);
  assert.match(await page.getAttribute("#board .claim .road-line", "points"), / 50,250 .* 450,250 /);
  await sees(page, "#board .suggestion.better", "better");
  await screenshot(page, "tried");

  await press(page, "Back");
  await sees(page, "#lines", /Depth \d\d…/);
  const depth = async () => Number((await page.textContent("#lines small")).match(/\d+/));
  const reached = await depth();
  await page.reload();
  await sees(page, "#lines", "Depth");
  assert.ok((await depth()) >= reached);
});

onBothEngines("a player's mistakes over many games are ranked by theme, and open on the board", async (visit) => {
  const page = await visit({ hash: "#review" });
  const game = (white, black, moves) => `[Player1 "${white}"][Player2 "${black}"][TPS "2,2,x/x3/1,1,x 1 3"] ${moves}`;
  await paste(page, [game("Ada", "Bo", "3. b2 c3"), game("ada", "Cy", "3. a2 c3")].join("\n\n"));
  await sees(page, "#summary", "accuracy");
  await press(page, "What to work on");
  await press(page, "Review 1 more game");
  await sees(page, ".themes", "2 of 2 games reviewed");
  await sees(page, ".theme", /Forced roads.*200 points/);
  await sees(page, ".lesson", /Work on 1: Forced roads.*Misses a road in one, with c1/);
  await screenshot(page, "themes");
  await page.click(".lesson .position:has-text('3. a2')");
  await seesStack(page, "a2", "white flat");
  await sees(page, "#comment", "Misses a road in one");
  await page.goBack();
  await page.selectOption("[aria-label=Player]", "Bo");
  await page.reload();
  await sees(page, ".themes", "1 of 1 game reviewed, with no mistakes");
});
