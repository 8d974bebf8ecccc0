import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { PHONE, binary, screenshot, isFirefox } from "./harness.js";
import { native, onBothEngines, visit, webAssembly } from "./hosts.js";
import { board, downloaded, moves, plies, press, savedGame, sees, seesStack, tap, touch } from "./person.js";

const STACKED = savedGame(5, 0, "a5 c3 c2 e5 c2+ e4 Cc2 Sd3 c2+ a4");
const OPENED = savedGame(6, 0, "a1 f6");
const stored = (page) => page.evaluate(() => JSON.parse(localStorage.getItem("waystone-game")));

onBothEngines("a newcomer reads the rules, plays a whole game on a phone, and reviews it", async (visit) => {
  const page = await visit({ device: PHONE });
  await sees(page, "#play-view", "level 1 of 10");
  await press(page, "Learn the rules in a minute");
  for (const words of ["diagonals", "captures", "carry limit", "Komi"]) await sees(page, "#rules", words);
  assert.equal(await page.locator("#rules .board").count(), 6);
  await press(page, "Close");

  await press(page, "New game");
  await page.check("[name=size][value='3']");
  await page.fill("#komi", "2.5");
  await page.click("#setup .primary");
  await sees(page, "#play-view", "komi 2.5");
  const turnOrEnd = page.locator("#pieces button:enabled, #status.ending").first();
  for (let made = 0; !(await page.locator("#status.ending").count()); made += 2) {
    await touch(page.locator("#board [aria-label$=empty]").first());
    await page.locator(".moves button").nth(made).waitFor();
    await turnOrEnd.waitFor();
  }
  await screenshot(page, "play-ending");
  const { y, height } = await page.getByText("Review the game", { exact: true }).boundingBox();
  assert.ok(y + height <= PHONE.viewport.height, "the way to the review is in sight");
  const ptn = await downloaded(page, "Download PTN");
  const shown = JSON.parse(execFileSync(binary, ["show", "-", "--json"], { input: ptn }));
  assert.deepEqual([shown.size, shown.komi], [3, 2.5]);
  assert.ok(shown.result && ptn.includes(`[Result "${shown.result}"]`), ptn);

  await press(page, "Review the game");
  await sees(page, ".title", "Human vs Waystone level 1");
  await sees(page, "#summary", "accuracy");
});

onBothEngines("the release's saved game opens, and stacks are spread in it", async (visit) => {
  const page = await visit({ stored: STACKED });
  await seesStack(page, "c3", "white capstone on white, white");
  const spreads = { "c3 c3 b3 b3": "2c3<", "c3 c4 c4 c5": "3c3+21", "c3 b3 e1 c3 d3": "c3>" };
  for (const [taps, move] of Object.entries(spreads)) {
    await tap(page, taps);
    await plies(page, 12);
    assert.equal((await moves(page))[10], move);
    await press(page, "Undo");
    await plies(page, 10);
  }
  await page.locator(".moves button").nth(2).click();
  assert.deepEqual(await board(page), { a5: "black flat", c3: "white flat", c2: "white flat" });
  await press(page, "Back to the game");
  await seesStack(page, "d3", "black wall");
});

onBothEngines("the third repetition is a draw, and a rematch changes colours", async (visit) => {
  const page = await visit({ stored: savedGame(5, 1, "a5 e1 e1< a5> d1> b5< e1< a5> d1>") });
  await tap(page, "b5 a5");
  await sees(page, "#status.ending", "the same position has come up three times");
  assert.match(await downloaded(page, "Download PTN"), /\[Result "1\/2-1\/2"\]/);
  await press(page, "Rematch");
  await sees(page, "#status", "You play White");
  await press(page, "Review");
  await sees(page, ".recent", "1/2-1/2");
});

onBothEngines("two tabs share one game, and neither loses a move", async (visit) => {
  const first = await visit({ stored: OPENED });
  const second = await first.context().newPage();
  // As a frozen tab does, this one can be made to miss what the other stores.
  await second.addInitScript(() => {
    for (const type of ["storage", "focus"])
      addEventListener(type, (event) => window.isDeaf && event.stopImmediatePropagation());
  });
  await second.goto(first.url());
  await plies(second, 2);
  await tap(first, "c3");
  await Promise.all([plies(first, 4), plies(second, 4)]);
  assert.deepEqual(await moves(second), await moves(first));

  await second.evaluate(() => (window.isDeaf = true));
  await first.locator("#board [aria-label$=empty]").first().click();
  await plies(first, 6);
  const played = await moves(first);
  await second.waitForFunction(() => JSON.parse(localStorage.getItem("waystone-game")).moves.length === 6);
  await second.locator("#board [aria-label$=empty]").last().click();
  await sees(second, ".notice", "had gone on in another tab");
  assert.deepEqual([await moves(second), (await stored(second)).moves], [played, played]);
});

test("a tab that could not catch up does not write over the other's moves", async (t) => {
  const page = await visit(t, native, { stored: OPENED });
  await plies(page, 2);
  await page.route("**/call", (route) => route.abort());
  await page.evaluate(
    (newer) => {
      Object.assign(localStorage, newer);
      dispatchEvent(new Event("focus"));
    },
    savedGame(6, 0, "a1 f6 c3 d4"),
  );
  await sees(page, ".alert", "could not be opened");
  await page.unroute("**/call");
  await tap(page, "b2");
  await sees(page, ".notice", "another tab");
  assert.deepEqual((await stored(page)).moves, ["a1", "f6", "c3", "d4"]);
});

onBothEngines("a hint, the keys, flipping, resigning and a reload", async (visit) => {
  const page = await visit({ stored: OPENED });
  await press(page, "Hint");
  await sees(page, "#board .suggestion", "hint");
  await page.focus("#board [data-square=a1]");
  for (const key of ["ArrowLeft", "ArrowUp", "ArrowUp", "ArrowRight", "w", "Enter"]) await page.keyboard.press(key);
  await plies(page, 4);
  assert.equal((await moves(page))[2], "Sb3");

  await press(page, "Flip the board");
  const [a1, f6] = await Promise.all(
    ["a1", "f6"].map((name) => page.locator(`#board [data-square=${name}]`).boundingBox()),
  );
  assert.ok(a1.x > f6.x && a1.y < f6.y, "a1 is at the top right");

  await press(page, "Resign");
  await page.click("#question-yes");
  await sees(page, "#status.ending", "You resigned");
  await page.reload();
  await sees(page, "#status.ending", "You resigned");
  await press(page, "Undo");
  await sees(page, "#status", "Your move");
  assert.equal((await moves(page)).length, 4);
});

test("a new game asks before it replaces an unfinished one, which is kept", async (t) => {
  const page = await visit(t, native, { stored: STACKED });
  await plies(page, 10);
  for (const [answer, left] of [
    ["Cancel", 10],
    ["Start a new game", 0],
  ]) {
    await press(page, "New game");
    await page.click("#setup .primary");
    await page.locator("#question").getByText(answer).click();
    await plies(page, left);
    assert.equal((await stored(page)).moves.length, left);
  }
  await press(page, "Review");
  await sees(page, ".recent", "5 moves");
});

test("with the server down, the list, the board and the download agree", async (t) => {
  const page = await visit(t, native, { stored: STACKED });
  await plies(page, 10);
  const before = [await board(page), await downloaded(page, "Download PTN"), await stored(page)];
  await page.route("**/call", (route) => route.abort());
  await tap(page, "c3 c4 c4 c5");
  await sees(page, ".alert", "3c3+21 has not been played. Waystone does not answer");
  await plies(page, 10);
  assert.deepEqual([await board(page), await downloaded(page, "Download PTN"), await stored(page)], before);
  await page.unroute("**/call");
  await press(page, "Try again");
  await plies(page, 12);
});

test("a saved game that does not open is left as it is", async (t) => {
  const broken = savedGame(5, 0, "a1 a1");
  const page = await visit(t, (t) => native(t, "--skill", "7"), { stored: broken });
  await sees(page, ".alert", "a1 is illegal");
  await press(page, "New game");
  assert.ok(await page.isChecked("[name=level][value='7']"));
  await page.click("#setup .primary");
  await sees(page, "#question[open]", "has not opened");
  assert.deepEqual(await stored(page), JSON.parse(broken["waystone-game"]));
});

test("a network that cannot be fetched is an error, and can be tried again", async (t) => {
  const page = await visit(t, webAssembly, { stored: OPENED });
  await page.context().route("**/*.network", (route) => route.abort());
  await tap(page, "c3");
  await sees(page, ".alert", "Waystone could not move");
  await page.context().unroute("**/*.network");
  await press(page, "Try again");
  await plies(page, 4);
});

test("a server that hangs is said to, and the move can be tried again", async (t) => {
  const page = await visit(t, native, { stored: OPENED });
  await plies(page, 2);
  await page.clock.install();
  await page.route("**/call", () => {});
  await Promise.all([page.waitForRequest("**/call"), tap(page, "c3")]);
  await page.clock.runFor(11_000);
  await sees(page, ".alert", "c3 has not been played. Waystone does not answer");
});

test("an action lands on what the user saw", async (t) => {
  const page = await visit(t, native, { stored: savedGame(5, 0, "a5 c3 c2 e5 c2+ e4 b1 e5- a1 a4") });
  await plies(page, 10);
  await tap(page, "e4 d1");
  assert.ok(await page.isHidden("#strip"), "the tap closes the stack, and places nothing");

  const hint = { ptn: "Cd3", path: ["d3"], piece: "capstone" };
  const asked = new Promise((resolve) => page.route("**/call", resolve, { times: 1 }));
  await press(page, "Hint");
  await tap(page, "c3");
  await (await asked).fulfill({ body: `${JSON.stringify({ result: { hint } })}\n` });
  await sees(page, "#status", "Try Cd3");
  await tap(page, "d3 d3");
  await plies(page, 12);
  assert.equal((await moves(page))[10], "2c3>");

  const { x, y } = await page.getByText("Undo").boundingBox();
  // Firefox counts clicks by the clock, so its second cannot wait for the first to take effect.
  await page.mouse.click(x + 9, y + 9, { clickCount: isFirefox ? 2 : 1 });
  await plies(page, 10);
  if (!isFirefox) for (const act of ["down", "up"]) await page.mouse[act]({ clickCount: 2 });
  await press(page, "Resign");
  assert.equal((await stored(page)).moves.length, 10, "a double click takes back one move");

  await page.evaluate((newer) => {
    Object.assign(localStorage, newer);
    dispatchEvent(new Event("focus"));
  }, OPENED);
  await plies(page, 2);
  await page.click("#question-yes");
  await tap(page, "c3");
  await plies(page, 4);
});
