import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DESKTOP, PHONE, binary, openPage, screenshot } from "./harness.js";

/** Starts a server for test `t`, and returns a page that has loaded from it. */
async function visit(t, device) {
  const server = spawn(binary, ["serve", "--port", "0", "--skill", "1", "--seed", "1"]);
  t.after(() => server.kill());
  const [banner] = await once(server.stdout, "data");
  const page = await openPage(t, device);
  await page.goto(String(banner).match(/http:\S+/)[0]);
  return page;
}

/** What a person does on the page, with a mouse or a finger. */
function personAt(page, device) {
  const press = (selector) => (device.hasTouch ? page.tap(selector) : page.click(selector));
  const plies = () => page.locator("#moves span").allTextContents();
  const settled = (count) =>
    page.waitForFunction((count) => {
      const over = document.querySelector("#status.ending");
      return over || (document.querySelectorAll("#moves span").length === count && !document.querySelector("#hint").disabled);
    }, count);
  return {
    press,
    plies,
    settled,
    isOver: async () => (await page.locator("#status.ending").count()) > 0,
    /** By square, such as `white wall on black`. */
    async board() {
      const titles = await page.locator("[data-square] title").allTextContents();
      return Object.fromEntries(titles.map((title) => title.split(": ")));
    },
    /** Taps buttons and squares that make up one move, waits for the reply, and returns the move. */
    async move(...taps) {
      const before = (await plies()).length;
      for (const tap of taps) await press(tap.length === 2 ? `[data-square=${tap}]` : `#${tap}`);
      await settled(before + 2);
      return (await plies())[before];
    },
  };
}

const STEPS = { "+": [0, 1], "-": [0, -1], ">": [1, 0], "<": [-1, 0] };

function beside(square, direction) {
  const [files, ranks] = STEPS[direction];
  return String.fromCharCode(square.charCodeAt(0) + files) + (Number(square[1]) + ranks);
}

// Nothing here depends on the engine's moves, and on 7x7 it cannot have a road before the spread is done.
async function crushAndSpread(page, person) {
  const roomForAWall = async (square) => {
    const board = await person.board();
    const isSafe = (spot) => Object.keys(STEPS).every((way) => board[beside(spot, way)] !== "black capstone");
    return Object.keys(STEPS).find((way) => board[beside(square, way)] === "empty" && isSafe(beside(square, way)));
  };
  assert.equal(await person.move("a1"), "a1");
  const start = (await person.board()).d4 === "empty" ? "d4" : "c3";
  assert.equal(await person.move("capstone", start), `C${start}`);
  const towards = await roomForAWall(start);
  const wall = beside(start, towards);
  assert.equal(await person.move("wall", wall), `S${wall}`);
  assert.equal(await person.move(start, wall), start + towards);
  assert.equal((await person.board())[wall], "white capstone on white");

  const board = await person.board();
  const isOpen = (square) => /^(empty|\w+ flat)/.test(board[square] ?? "");
  const pathTowards = (way) => [beside(wall, way), beside(beside(wall, way), way)];
  const way = Object.keys(STEPS).find((way) => pathTowards(way).every(isOpen));
  const [first, second] = pathTowards(way);
  await person.press(`[data-square=${wall}]`);
  await person.press(`[data-square=${first}]`);
  assert.equal(await page.locator(`[data-pile=${first}] .tak-lifted`).count(), 1);
  await screenshot(page, `spreading-${page.viewportSize().width}`);
  assert.equal(await person.move(second), `2${wall}${way}11`);
}

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`a whole game is played on a ${name}`, async (t) => {
    const page = await visit(t, device);
    const person = personAt(page, device);
    assert.equal(await page.inputValue("#level"), "1");
    await page.selectOption("#size", "7");
    await page.fill("#komi", "2.5");
    await screenshot(page, `setup-${name}`);
    await person.press("#start");
    await page.waitForSelector("[data-square=g7]");
    await crushAndSpread(page, person);

    while (!(await person.isOver())) {
      const empty = Object.entries(await person.board()).find(([, holds]) => holds === "empty");
      await person.move(empty[0]);
    }
    await screenshot(page, `ending-${name}`);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "nothing overflows");

    const [download] = await Promise.all([page.waitForEvent("download"), person.press("#download")]);
    const ptn = readFileSync(await download.path(), "utf8");
    const shown = JSON.parse(execFileSync(binary, ["show", "-", "--json"], { input: ptn }));
    assert.deepEqual([shown.size, shown.komi], [7, 2.5]);
    assert.ok(shown.result && ptn.includes(`[Result "${shown.result}"]`), ptn);
  });
}

test("Black gets a hint, reloads, undoes, and outlasts a lost server", async (t) => {
  const page = await visit(t, DESKTOP);
  const person = personAt(page, DESKTOP);
  await page.selectOption("#person", "1");
  await person.press("#start");
  await person.settled(1);
  assert.ok((await page.isDisabled("#undo")) && (await page.isDisabled("#wall")));

  await person.press("#hint");
  await page.waitForSelector(".tak-suggested");
  const [, hint] = (await page.textContent("#status")).match(/^Try (\w+):/);
  assert.equal(await person.move(hint), hint);

  const before = await person.board();
  await page.reload();
  await person.settled(3);
  assert.deepEqual(await person.board(), before);
  await person.press("#undo");
  await person.settled(1);

  await page.route("**/play/reply", (route) => route.abort(), { times: 1 });
  await page.focus(`[data-square=${hint}]`);
  await page.keyboard.press("Enter");
  await person.press("#retry");
  await person.settled(3);
  assert.equal((await person.plies())[1], hint);
});

test("part of a stack is spread, and a capstone leaves its stack to crush", async (t) => {
  const page = await visit(t, DESKTOP);
  const person = personAt(page, DESKTOP);
  const moves = "a5 c3 c2 e5 c2+ e4 Cc2 Sd3 c2+ a4".split(" ");
  const store = (game) => page.evaluate((game) => localStorage.setItem("waystone-game", game), JSON.stringify(game));
  await store({ size: 5, halfKomi: 0, person: 0, level: 1, moves });
  await page.reload();
  await person.settled(10);
  for (const [taps, move] of [["c3 c3 b3 b3", "2c3<"], ["c3 c4 c4 c5", "3c3+21"], ["c3 b3 e1 c3 d3", "c3>"]]) {
    assert.equal(await person.move(...taps.split(" ")), move);
    await person.press("#undo");
    await person.settled(10);
  }

  await store({ size: 5, moves: ["nonsense"] });
  await page.reload();
  await page.waitForSelector("#setup[open]");
});
