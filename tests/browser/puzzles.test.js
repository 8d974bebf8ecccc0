import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE_ON_ITS_SIDE, screenshot } from "./harness.js";
import { native, onBothEngines, visit } from "./hosts.js";
import { board, dropFile, press, sees, tap } from "./person.js";

// d2 makes two threats just as d3 does. After a slow move, Black gets there first.
const PUZZLE = `[Event "Puzzle"]
[TPS "2,2,2,x2/x4,2/1,1,1,x2/x4,1/x5 1 5"]
5. d3 e3 6. d2`;

onBothEngines("a shipped puzzle gives a hint and its solution, and keeps its address", async (visit) => {
  const page = await visit({ hash: "#puzzles" });
  await sees(page, "#task", "to play");
  await press(page, "Hint");
  await sees(page, "#board .suggestion", "hint");
  await screenshot(page, "puzzles");
  await press(page, "Show solution");
  await sees(page, "#task", "The solution");
  const first = page.url();
  await press(page, "Next puzzle");
  await sees(page, ".puzzle-grid [aria-current]", "2");
  await page.reload();
  await sees(page, ".puzzle-grid [aria-current]", "2");
  await page.goBack();
  await sees(page, ".puzzle-grid [aria-current]", "1");
  assert.equal(page.url(), first);
  await sees(page, "#puzzles-view", /0 of \d+ solved/);
});

onBothEngines("in a puzzle of one's own the engine defends, and another win is accepted", async (visit) => {
  const page = await visit({ hash: "#puzzles" });
  await dropFile(page, "mine.ptn", PUZZLE);
  await sees(page, ".notice", "1 puzzle added");
  await tap(page, "a1");
  await sees(page, "#task", "Not a1");
  await press(page, "Try another move");
  await tap(page, "d2");
  await sees(page, "#task", "Right, keep going");
  await tap(page, (await board(page)).c2 ? "d3" : "c2");
  await sees(page, "#task", "Solved");
  await page.reload();
  await sees(page, "#puzzles-view", "1 of 1 solved");
});

test("a puzzle whose solution was shown is not solved by a reload, and the verdict is in sight", async (t) => {
  const page = await visit(t, native, { device: PHONE_ON_ITS_SIDE, hash: "#puzzles" });
  await dropFile(page, "mine.ptn", '[Event "Puzzle"][TPS "2,2,x/x3/1,1,x 1 3"] 3. c1');
  await sees(page, ".notice", "1 puzzle added");
  await press(page, "Show solution");
  await sees(page, "#task", "The solution");
  await page.reload();
  await tap(page, "c1");
  await sees(page, "#task h2", "That is the solution");
  await sees(page, "#puzzles-view", "0 of 1 solved");
  const [verdict, panel] = await Promise.all(["#task h2", "#panel"].map((part) => page.locator(part).boundingBox()));
  assert.ok(verdict.y >= panel.y - 1);
});

test("a missed puzzle comes back at growing intervals, and puzzles are picked by theme", async (t) => {
  const page = await visit(t, native, { hash: "#puzzles" });
  const mine = ['x,2,2/x3/x,1,1 1 3"] 3. a1', '2,2,x/x3/1,1,x 1 3"] 3. c1'];
  await dropFile(page, "mine.ptn", mine.map((puzzle) => `[Event "Puzzle"]\n[TPS "${puzzle}`).join("\n\n"));
  await sees(page, ".notice", "2 puzzles added");
  await page.selectOption("[aria-label=Theme]", "force a road");
  await press(page, "Skip");
  await sees(page, ".puzzle-grid [aria-current]", "2");
  await press(page, "Show solution");
  await sees(page, "#task", "The solution");
  for (const [day, isDue] of [
    [1.1, true],
    [3, false],
    [4.2, true],
  ]) {
    await page.clock.setFixedTime(Date.now() + day * 86_400_000);
    await page.evaluate(() => history.replaceState(null, "", "#puzzles?set=own"));
    await page.reload();
    await sees(page, ".puzzle-grid [aria-current]", isDue ? "2" : "1");
    if (!isDue) continue;
    await sees(page, "#puzzles-view", "1 to repeat");
    await tap(page, "c1");
    await sees(page, "#task", "Solved");
  }
});
