import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { binary, screenshot } from "./harness.js";
import { native, onBothEngines, visit } from "./hosts.js";
import { downloaded, dropFile, moves, paste, press, sees, seesStack, tap } from "./person.js";

// Both sides pass over a road in one, so the marks do not depend on the engine's strength.
const GAME = `[Size "5"]
[Player1 "Ada"]
[TPS "2,2,2,2,x/x5/x5/x5/1,1,1,1,x 1 5"]
5. c3 {Played too fast} b3 6. e1`;

const review = (visit) => visit({ hash: "#review" });

onBothEngines("a pasted game is reviewed, explored and retried", async (visit) => {
  const page = await review(visit);
  await paste(page, GAME);
  await sees(page, ".turning-point", "−100%");
  await press(page, "First mistake");
  await sees(page, "#comment", /5\. c3.*Missed tinue.*from 100% to 0%.*Better wase1.*Played too fast/);
  assert.equal(await page.getAttribute("#board .suggestion.better", "data-path"), "e1");
  assert.match(await page.getAttribute("#board .claim .road-line", "points"), / 50,450 .* 450,450 /);
  await screenshot(page, "review");

  await tap(page, "a3");
  await sees(page, "#comment", "In place of 5… b3");
  await sees(page, "#lines .line", "e1");
  await page.reload();
  await seesStack(page, "a3", "black flat");
  await page.click("#lines .line button");
  await sees(page, "#comment", "White wins with a road");
  await press(page, "Back to the game");
  await seesStack(page, "a3", "empty");

  await press(page, "Retry");
  await sees(page, "#task", "White played 5. c3 here");
  assert.equal(await page.locator("#board .suggestion").count(), 0);
  await tap(page, "c3");
  await sees(page, "#task", "c3 is what was played");
  await press(page, "Try another move");
  await tap(page, "e1");
  await sees(page, "#task", "Solved");
  await press(page, "Next mistake");
  await sees(page, "#task", "Black to play");
  await press(page, "Back to the review");

  assert.match(await downloaded(page, "Download"), /c3'*\?\?.*Played too fast/s);
  await press(page, "Keep as puzzles");
  await sees(page, ".notice", "2 puzzles added");
});

onBothEngines("the graph fills in while a review runs, and another game ends that review", async (visit) => {
  const page = await review(visit);
  // A glance now and then could miss the moment on a busy machine.
  await page.evaluate(() => {
    new MutationObserver(() => {
      const points = document.querySelector("#graph .for-white")?.points.length;
      window.wasPartial ||= points > 3 && points < 40 && document.querySelector(".progress progress") !== null;
    }).observe(document.body, { childList: true, subtree: true });
  });
  await press(page, "Show an example");
  await page.waitForFunction(() => window.wasPartial);
  await dropFile(
    page,
    "game.ptn",
    Buffer.from(`\ufeff${GAME.replace("Ada", "Zoë").replaceAll("\n", "\r\n")}`, "utf16le"),
  );
  await sees(page, ".title", "Zoë vs Black");
  await sees(page, "#summary", "Turning points");
  assert.equal((await moves(page)).length, 3);
});

test("positions, links and the server's moves are read, and faults are named", async (t) => {
  const page = await visit(t, native, { hash: "#review" });
  await paste(page, '[Size "5"]\n1. a1 a1');
  await sees(page, ".alert", "Line 2: Black's move 1: a1 is illegal");
  await page.fill("textarea", "a1 d4");
  await press(page, "Try again");
  await sees(page, ".alert", "does not state its board size");
  await page.selectOption(".opener select", "4");
  const inputs = {
    "P A1,P D4": "4×4",
    [`https://ptn.ninja/${encodeURIComponent(GAME)}`]: "Ada vs Black",
    "2,2,x/x3/1,1,x 1 3": "3×3",
  };
  for (const [text, title] of Object.entries(inputs)) {
    await paste(page, text);
    await sees(page, ".title", title);
    if (title === "3×3") await sees(page, ".chances", "White has a forced win");
    await press(page, "Other games");
  }
  await sees(page, ".recent a", "3×3");
  assert.equal(await page.locator(".recent a").count(), 3);
});

test("a link is followed even if the view that it leaves changes just then", async (t) => {
  const page = await visit(t, native, { hash: "#review" });
  await paste(page, GAME);
  await sees(page, ".turning-point", "−100%");
  await page.getByRole("link", { name: "Other games" }).evaluate((link) => {
    link.click();
    for (const key of ["End", "ArrowLeft"])
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  });
  await sees(page, ".opener", "Review a game");
});

test("a large file from Windows keeps every game, and names the line of a broken one", async (t) => {
  const page = await visit(t, native);
  const game = (number) =>
    `[Size "3"]\n[Player1 "Zoë${number}"]\n\n1. a1 ${number === 390 ? "a1" : "c3"} {${"chat ".repeat(number === 395 ? 15_000 : 40)}}\n\n`;
  const games = Array.from({ length: 400 }, (_, index) => game(index + 1));
  await dropFile(page, "club.ptn", Buffer.from(games.join(""), "latin1"));
  await sees(page, ".broken", "Game 390: club.ptn, line 1949: Black's move 1");
  await page.selectOption(".games select", { index: 398 });
  await sees(page, ".title", "Zoë400 vs Black");
  await page.goBack();
  await sees(page, ".title", "Zoë1 vs Black");
});

test("a file without a size is read once one is chosen, and every broken file is named", async (t) => {
  const page = await visit(t, native, { hash: "#review" });
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.setInputFiles(".opener input", [file("a.ptn", "[Size 5] a1 a1"), file("b.ptn", "[Size 9]")]);
  await sees(page, ".broken", /a\.ptn, line 1: .*illegal.*b\.ptn, line 1: size 9/);
  await dropFile(page, "bare.ptn", "1. a1 d4");
  await sees(page, ".alert", "does not state its board size");
  await page.selectOption(".opener select", "4");
  await page.click(".opener .primary");
  await sees(page, ".title", "4×4");
});

test("a reviewed file shows its own review, and a download waits for one that is running", async (t) => {
  const page = await visit(t, native, { hash: "#review" });
  // Reviews wait until the test lets them go.
  await page.evaluate(() => {
    const send = window.fetch;
    window.held = [];
    window.fetch = async (address, request) => {
      if ((await request.body.text()).startsWith('{"review"')) await new Promise((go) => window.held.push(go));
      return send(address, { ...request, signal: null });
    };
  });
  const annotated = execFileSync(binary, ["annotate", "-", "--nodes", "300"], { input: GAME, stdio: "pipe" });
  await dropFile(page, "deep.ptn", String(annotated).replace("Misses", "As the file says, misses"));
  await press(page, "First mistake");
  await sees(page, "#comment", /5\. c3'*\?\?.*As the file says.*from 100% to 0%.*Better wase1/);
  assert.equal(await page.evaluate(() => window.held.length), 0);

  await dropFile(page, "plain.ptn", GAME);
  await page.locator(".progress progress").waitFor();
  const download = downloaded(page, "Download");
  await sees(page, ".notice", "when the review is done");
  await tap(page, "a3");
  await sees(page, ".variation", "5. a3");
  await page.evaluate(() => window.held[0]());
  assert.match(await download, /c3'*\?\?.*5\. a3/s);
});

test("a link opens at its ply, and a position says its komi and takes another", async (t) => {
  const page = await visit(t, native, { hash: "#review" });
  await paste(page, `https://ptn.ninja/${encodeURIComponent(GAME)}&ply=1!`);
  await sees(page, "#comment h2", "5… b3");
  await dropFile(page, "position.tps", "1,2,1/2,1,2/1,2,x 1 5");
  await sees(page, ".title", "komi 0, as none is stated");
  await sees(page, ".chances", "White 100%");
  await press(page, "Komi");
  await page.fill("#question input", "2");
  await page.keyboard.press("Enter");
  await sees(page, ".title", "komi 2");
  await page.reload();
  await sees(page, "#players", "+2");
});

onBothEngines("a Windows-1252 file keeps its accents, and one in another legacy encoding is refused", async (visit) => {
  const page = await visit({ hash: "#review" });
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text, "latin1") });
  const russian = '[Size "4"] 1. a1 {\xf5\xee\xf0\xee\xf8\xe8\xe9 \xf5\xee\xe4}';
  await page.setInputFiles(".opener input", [file("a.ptn", russian)]);
  await sees(page, ".alert", "windows-1251");
  await page.setInputFiles(".opener input", [file("b.ptn", '[Size "4"] [Player1 "Zo\xeb"] 1. a1 d4')]);
  await sees(page, ".title", "Zoë");
});
