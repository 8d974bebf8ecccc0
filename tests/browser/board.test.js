import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { openPage, root, screenshot } from "./harness.js";

const view = {
  size: 5,
  komi: 2.5,
  stacks: { a1: "2", a3: "1S", b2: "21", b4: "2S", c3: "1221C", c4: "12121212121212", d3: "2C", d4: "2121212S", e1: "11S" },
  lastMove: ["a2", "b2"],
  road: [],
  players: [
    { stones: 4, caps: 0, flats: 1 },
    { stones: 1, caps: 1, flats: 2 },
  ],
  toMove: 1,
  result: null,
};

test("the board shows stacks, the last move and the reserves", async (t) => {
  const page = await openPage(t);
  await page.setContent('<main style="width: 600px; font-family: sans-serif"></main>');
  await page.addStyleTag({ path: path.join(root, "src/web/assets/board.css") });
  await page.addScriptTag({ path: path.join(root, "src/web/assets/board.js") });
  await page.evaluate((view) => {
    const board = Board.draw(view, { suggested: ["d3", "d2"] });
    document.querySelector("main").append(Board.players(view, ["<i>Ada</i>", "Black"]), board);
  }, view);
  await screenshot(page, "board");

  const all = (selector, read) => page.locator(selector).evaluateAll(read);
  const colours = await all("[data-pile=c3] .tak-piece", (pieces) => pieces.map((piece) => piece.classList[1]));
  assert.deepEqual(colours, ["tak-white", "tak-black", "tak-black", "tak-white"]);
  assert.equal(await page.textContent("[data-square=c3] title"), "c3: white capstone on black, black, white");
  assert.equal(await page.textContent("[data-pile=c4] .tak-height"), "14");
  assert.equal(await page.locator("[data-pile=d4] .tak-buried").count(), 2);
  assert.deepEqual(await all(".tak-last", (squares) => squares.map((square) => square.dataset.square)), ["a2", "b2"]);
  assert.equal(await page.textContent(".tak-players b"), "<i>Ada</i>");
  assert.equal(await page.textContent(".tak-to-move"), "Black2 flats + 2.51 stone, 1 cap left");

  const [a1, e5] = await Promise.all(["a1", "e5"].map((name) => page.locator(`[data-square=${name}]`).boundingBox()));
  assert.ok(a1.x < e5.x && a1.y > e5.y, "a1 is at the bottom left");
});
