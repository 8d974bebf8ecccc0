import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { PHONE, PHONE_ON_ITS_SIDE, binary, screenshot } from "./harness.js";
import { native, onBothEngines, visit } from "./hosts.js";
import { assertBoardFits, dropFile, moves, plies, press, sees, seesStack } from "./person.js";

const MARKUP = "<img src=x>Zoë";

const game = (white, black, date, rating, line) =>
  `[Size "6"][Komi "2"][Player1 "${white}"][Player2 "${black}"][Date "${date}"]
[Rating1 "${rating}"][Rating2 "${rating}"]\n${line}\n\n`;

/** The first two are mirror images of each other. */
const CLUB = [
  game(MARKUP, "North", "2025.01.01", 1500, "1. a1 f6 2. Sc2 Sa2 3. d4 1-0"),
  game("South", "North", "2025.02.01", 1700, "1. f1 a6 2. Sd2 Sf2 3. c4 0-1"),
  game("WestBot", "South", "2025.03.01", 1900, "1. c3 a1 1/2-1/2"),
].join("");

const row = (move) => `#openings [aria-busy=false] [data-role="opening ${move}"]`;
const openPanel = (page) => page.click("#openings > summary");
const seesGames = (page, count) => sees(page, "#openings .total > :nth-child(2)", new RegExp(`^${count}$`));

async function explore(page) {
  await openPanel(page);
  await press(page, "6×6, komi 2");
  await page.locator(row("a1")).waitFor();
}

async function play(page, ...line) {
  for (const move of line) {
    const count = (await moves(page)).length;
    await page.click(row(move));
    await plies(page, count + 1);
  }
}

/** A folder with a database of these games. */
function database(t, games) {
  const cwd = mkdtempSync(path.join(tmpdir(), "waystone-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  execFileSync(binary, ["db", "add", "club.db", "-"], { cwd, input: games, stdio: "pipe" });
  return cwd;
}

/** From the empty board, with the club's games. */
async function browseTheClub(page) {
  await seesGames(page, 3);
  await sees(page, row("a1"), /^a1250%50%1600\d+\.\d%$/);
  await sees(page, "#openings .examples", `${MARKUP} (1500) vs North (1500)`);
  assert.equal(await page.locator("#openings img").count(), 0);

  await page.click("#openings .filters summary");
  const cases = [
    ["Player", "south", 2],
    ["White", MARKUP.toUpperCase(), 1],
    ["Rating from", "1600", 2],
    ["Until", "2025-01-31", 1],
  ];
  for (const [label, value, games] of cases) {
    await page.locator("#openings .filters").getByLabel(label, { exact: true }).fill(value);
    await seesGames(page, games);
    await press(page, "Clear");
    await seesGames(page, 3);
  }
  await page.selectOption("#openings [name=bots]", "no");
  await seesGames(page, 2);
  await page.fill("#openings [name=komi]", "0");
  await sees(page, "#openings", "No game that passes the filters reached this position.");
  await press(page, "Clear");
  await page.click("#openings .filters summary");

  await play(page, "a1", "f6", "Sc2");
  await page.click("[aria-busy=false] ~ div .examples button:has-text('South'):has-text('Sa2')");
  await sees(page, ".title", "South vs North");
  await sees(page, ".moves [aria-current]", "Sd2");
  await seesStack(page, "d2", "white wall");
  await page.locator(row("Sf2")).waitFor();
}

onBothEngines("the theory is played by clicks, and a review says where a game left it", async (visit) => {
  const page = await visit({ hash: "#review" });
  await explore(page);
  await sees(page, "#openings .continuations", "For White");
  await play(page, "c3");
  await sees(page, "#openings .continuations", "For Black");
  await screenshot(page, "openings-theory");
  await page.reload();
  await sees(page, "#openings .continuations", "For Black");

  await dropFile(page, "odd.ptn", '[Size "6"][Komi "2"] 1. c3 d4 2. Sa2 Sa3');
  await press(page, "Left theory with 2. Sa2");
  await sees(page, "#comment", "The game leaves theory, which prefers");
  await sees(page, "#openings", /out of theory|Sa3/);
});

onBothEngines("games that are dropped on the panel are counted, filtered and opened", async (visit) => {
  const page = await visit({ hash: "#review" });
  await explore(page);
  await dropFile(page, "club.ptn", `${CLUB}${CLUB}[Size "6"] 1. a1 a1`, "#openings");
  await sees(page, "#openings .sources", /3 games from your files.*1 game could not be read/s);
  await browseTheClub(page);
  await press(page, "Remove them");
  await sees(page, "#openings", "This position is out of theory.");
});

test("the server's database is counted, filtered and opened", async (t) => {
  const host = (t) => native(t, "--db", path.join(database(t, CLUB), "club.db"));
  const page = await visit(t, host, { hash: "#review" });
  await explore(page);
  await browseTheClub(page);
  await page.click("#openings .filters summary");
  await page.fill("#openings [name=player]", "x' OR 1=1 --");
  await sees(page, "#openings .notice", "“x' OR 1=1 --” plays in none of the games.");
});

for (const [name, device] of Object.entries({ phone: PHONE, "phone-on-its-side": PHONE_ON_ITS_SIDE })) {
  test(`on a ${name}, a move of the panel is played in a game against the engine`, async (t) => {
    const host = (t) => native(t, "--db", path.join(database(t, CLUB), "club.db"));
    const stored = { "waystone-game": JSON.stringify({ size: 6, halfKomi: 4, person: 0, level: 10, moves: [] }) };
    const page = await visit(t, host, { device, stored });
    await openPanel(page);
    await seesGames(page, 3);
    await assertBoardFits(page);
    await screenshot(page, `openings-${name}`);
    // A click would scroll to the row, which must be in sight already.
    const { x, y, width, height } = await page.locator(row("a1")).boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    await seesStack(page, "a1", "black flat");
  });
}

test("what prepare writes opens as a study, with its branches and comments", async (t) => {
  const lines = ["a1 e5 e4 b1 e3 c3 e2 Sa5", "a1 e5 e4 Ce3 d4 Sa5"];
  const games = [0, 1, 2, 3].map((id) => `[Size "5"][Player2 "North"][Round "${id}"]\n${lines[id % 2]}\n\n`);
  const cwd = database(t, games.join(""));
  const flags = "--db club.db --player North --color black --nodes 2000 --threads 1 --output north.ptn";
  execFileSync(binary, ["prepare", ...flags.split(" ")], { cwd });
  const ptn = readFileSync(path.join(cwd, "north.ptn"), "utf8");

  const page = await visit(t, native);
  await dropFile(page, "north.ptn", ptn);
  await sees(page, "#summary", "accuracy");
  assert.ok((await page.locator(".variation .noted").count()) > 0);
  const shown = [];
  for (const move of await page.locator(".moves .noted").all()) {
    await move.click();
    shown.push(...(await page.locator("#comment blockquote").allTextContents()));
  }
  await screenshot(page, "prepared");
  const remarks = ptn.match(/(?<=\{\*)(North plays|Target)[^}]*/g);
  assert.ok(remarks.length >= 4);
  assert.deepEqual(
    remarks.filter((remark) => !shown.includes(remark)),
    [],
  );
});
