import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, PHONE_ON_ITS_SIDE, screenshot } from "./harness.js";
import { native, visit } from "./hosts.js";
import { assertBoardFits, paste, plies, press, savedGame, sees, tap } from "./person.js";

const TALL = "x8/x8/x8/x3,1221212211221S,x2,21221121121,x/x8/x8/x8/x8 1 40";

/** The colour of each piece from the bottom up, how many pixels of its edge show, and its paint. */
const layers = (page, square) =>
  page.locator(`#board [data-pile=${square}] .piece`).evaluateAll((pieces) =>
    pieces.map((piece, level) => ({
      colour: piece.classList[1],
      edge: piece.getBoundingClientRect().bottom - (pieces[level + 1]?.getBoundingClientRect().bottom ?? 0),
      paint: ["fill", "stroke"].map((part) => getComputedStyle(piece.querySelector(".side"))[part]).join(),
    })),
  );

for (const [name, device] of Object.entries({ DESKTOP, PHONE, PHONE_ON_ITS_SIDE })) {
  test(`the board fits, and a tall stack can be read, lifted or not (${name})`, async (t) => {
    const page = await visit(t, native, { device, hash: "#review" });
    await paste(page, TALL);
    await sees(page, "#board [data-pile=g5] .height", "11");
    await assertBoardFits(page);
    const resting = await layers(page, "g5");
    assert.equal(resting.map(({ colour }) => colour[0]).join(""), "bwwbwwbw");
    assert.ok(
      resting.every(({ edge }) => edge >= 3.8),
      JSON.stringify(resting),
    );

    await tap(page, "g5");
    const paints = (pieces) => pieces.map(({ paint }) => paint);
    assert.deepEqual(paints(await layers(page, "g5")), paints(resting));
    await sees(page, "#strip", "8 in hand");
    await screenshot(page, `lifted-${name}`);
    await page.click("#board [data-square=g4]");
    assert.equal(
      await page.getAttribute(".laid-out", "aria-label"),
      "white flat on black, white, white, black, white, white",
    );
  });
}

test("the winning road is shown without the rest of its group", async (t) => {
  const page = await visit(t, native, { stored: savedGame(4, 0, "d4 a1 a2 Sa4 b2 Sb4 b1 Sc4 c1 Sd3 d1") });
  await sees(page, "#status", "You win with a road");
  const road = await page
    .locator("#board .road")
    .evaluateAll((squares) => squares.map((square) => square.dataset.square));
  assert.deepEqual(road, ["a1", "b1", "c1", "d1"]);
});

test("the pieces of a spread travel, forwards and back", async (t) => {
  const page = await visit(t, native, { stored: savedGame(5, 1, "a5 c3 c2 e5 c2+ e4 2c3<11") });
  await plies(page, 7);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await press(page, "Flip the board");
  await page.evaluate(() => {
    const animate = Element.prototype.animate;
    window.journeys = [];
    Element.prototype.animate = function (frames, options) {
      window.journeys.push(`${this.parentNode.dataset.pile} ${frames[0].transform}`);
      return animate.call(this, frames, options);
    };
  });
  await press(page, "Back");
  await press(page, "Forward");
  const journeys = [
    "c3 translate(-100px, 0px)",
    "c3 translate(-200px, 0px)",
    "a3 translate(200px, 0px)",
    "b3 translate(100px, 0px)",
  ];
  assert.deepEqual((await page.evaluate(() => window.journeys)).sort(), journeys.sort());
});

test("on a small screen every piece of a stack is laid out, one's own too, and names keep their room", async (t) => {
  const page = await visit(t, native, { device: PHONE_ON_ITS_SIDE, hash: "#review" });
  await paste(page, `[Player1 "Level 10"][Player2 "Level 10"][Komi "2.5"][TPS "${TALL}"]`);
  await sees(page, "#board [data-pile=d5] .height", "13");
  await tap(page, "d5");
  await screenshot(page, "laid-out");
  const boxes = await page
    .locator(".laid-out > *")
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  assert.equal(boxes.length, 2 + 13);
  assert.ok(boxes.every(({ width, right }) => width > 12 && right < 667));
  const isCut = (name) => name.scrollWidth > name.clientWidth;
  for (const name of await page.locator(".player b").all()) assert.equal(await name.evaluate(isCut), false);
});
