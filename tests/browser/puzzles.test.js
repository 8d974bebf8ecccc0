import assert from "node:assert/strict";
import { screenshot } from "./harness.js";
import { onBothEngines } from "./hosts.js";
import { dropFile, press, sees, tap } from "./person.js";

// d1 is the stated solution, but any flat that makes two threats wins as well.
const PUZZLE = `[Event "Puzzle"]
[TPS "x,2S,2S,2S/x4/1,1,x2/1,1,x2 1 9"]
9. c2 d2 10. c1 a4 11. d1`;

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
  await sees(page, "#puzzles", /0 of \d+ solved/);
});

onBothEngines("in a puzzle of one's own the engine defends, and another win is accepted", async (visit) => {
  const page = await visit({ hash: "#puzzles" });
  await dropFile(page, "mine.ptn", PUZZLE);
  await sees(page, ".notice", "1 puzzle added");
  await tap(page, "a3");
  await sees(page, "#task", "Not a3");
  await press(page, "Try another move");
  await tap(page, "a3");
  await sees(page, "#task", "Right, keep going");
  await sees(page, "#task", "Solved");
  await page.reload();
  await sees(page, "#puzzles", "1 of 1 solved");
});
