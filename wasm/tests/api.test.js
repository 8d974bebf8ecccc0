import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Engine, Game, WaystoneError, formatMove, parseMove, readGames } from "../pkg/node.js";
import { launchChromium, native, openSite, pkg, root } from "./harness.js";

const TINUE = "1,1,2,x,1/x,12,1C,1,1/2,x,1,x,2/x,2,2,112,x/2,x2,1,x 1 12";
const example = readFileSync(path.join(root, "examples/game.ptn"), "utf8");

function played(setup, moves) {
  const game = new Game(setup);
  game.playMoves(moves);
  return game;
}

function engineFor(t) {
  const engine = new Engine();
  t.after(() => engine.close());
  return engine;
}

const refused = (code, message) => (error) =>
  error instanceof WaystoneError && error.code === code && message.test(error.message);

test("a game shows its board, threats and road", () => {
  const game = played({ size: 3, komi: 0.5 }, "c3 a1 a2 Sb2 b1 b2-");
  assert.deepEqual(game.rules, { size: 3, komi: 0.5, opening: "swap", stones: [10, 10], caps: [0, 0] });
  assert.deepEqual(game.stack("b1"), [
    { color: "white", kind: "flat" },
    { color: "black", kind: "wall" },
  ]);
  assert.deepEqual([game.reserve("white"), game.flatCount("white")], [{ stones: 7, caps: 0 }, 2]);
  assert.deepEqual([game.toMove, game.ply, game.winningMoves(), game.roadThreats("black")], ["white", 6, ["a3"], []]);
  const before = game.clone();
  assert.equal(game.play("Fa3"), "a3");
  assert.deepEqual([game.result, game.road().toSorted(), game.legalMoves()], ["R-0", ["a1", "a2", "a3"], []]);
  assert.deepEqual([game.undo(), game.tps, game.result], ["a3", before.tps, undefined]);
});

test("a move comes apart and goes together", () => {
  assert.deepEqual(parseMove("3c3>12"), { type: "spread", square: "c3", direction: "right", drops: [1, 2] });
  for (const move of played({ size: 5 }, "a1 e5 b1 c3 b1< d3").legalMoves()) {
    assert.equal(formatMove(parseMove(move)), move);
  }
});

test("bad input throws a typed error, and changes nothing", () => {
  const game = played({ size: 4 }, "a1 d4");
  for (const [attempt, code, message] of [
    [() => new Game({ size: 259 }), "rules", /size 259/],
    [() => new Game({ komi: 0.3 }), "rules", /steps of 0.5/],
    [() => new Game({ komi: NaN }), "argument", /NaN/],
    [() => new Game({ sise: 5 }), "argument", /unknown field `sise`/],
    [() => new Game({ tps: "x3/x3 1 1" }), "position", /2 ranks/],
    [() => new Game({ tps: "x3/x3/x3 1 1", size: 5 }), "position", /size 3, not 5/],
    [() => game.play("a1"), "illegal", /occupied/],
    [() => game.play("z9"), "spelling", /z9/],
    [() => game.playMoves("b1 b1"), "ptn", /occupied/],
    [() => game.stack("e1"), "argument", /off the board/],
    [() => game.reserve("red"), "argument", /white/],
    [() => formatMove({ type: "spread", square: "a1", direction: "up", drops: [0] }), "argument", /drops/],
    [() => formatMove({ type: "place", square: "a1" }), "argument", /kind/],
    [() => readGames('[Size "4"] 1. a1 a1'), "ptn", /occupied/],
  ]) {
    assert.throws(attempt, refused(code, message), String(attempt));
  }
  assert.throws(() => game.play(5), /expected a string/);
  assert.deepEqual(game.moves, ["a1", "d4"]);
});

test("PTN keeps its tags, comments and branches", () => {
  const record = played({ size: 4 }, "a1 d4 b2").toPtn();
  record.setTag("Player1", "Zoë");
  record.addComment(2, "Central");
  const label = record.addBranch(2, ["c3", "b3"]);
  assert.throws(() => record.addBranch(2, ["a1"]), refused("ptn", /occupied/));
  const broken = [];
  const text = `[Size "4"] 1. a1 a1\n\n${record}`;
  const [read] = readGames(`\ufeff${text}`, {}, (error) => broken.push(error.code));
  assert.deepEqual([broken, read.tag("player1"), read.main.plies[2].comments], [["ptn"], "Zoë", ["Central"]]);
  assert.deepEqual([read.branches.length, read.toGame(label).moves], [1, ["a1", "d4", "c3", "b3"]]);
});

test("a search gives what the command line gives", async (t) => {
  const depths = [];
  const options = { nodes: 20000, lines: 3, onProgress: ({ depth }) => depths.push(depth) };
  const found = await engineFor(t).search(readGames(TINUE, { komi: 2 })[0], options);
  const args = ["analyze", TINUE, "--komi", "2", "--nodes", "20000", "--multipv", "3", "--threads", "1", "--json"];
  const printed = JSON.parse(execFileSync(native, args));
  // These say which game of a file it is.
  for (const field of ["file", "game", "players", "game_result", "komi", "komi_inferred"]) delete printed[field];
  assert.deepEqual({ ...found, time_ms: 0 }, { ...printed, time_ms: 0 });
  assert.deepEqual([found.evaluation, depths.slice(0, 2)], ["network", [1, 2]]);
});

test("a game's own rules reach the worker", async (t) => {
  const engine = engineFor(t);
  for (const opening of ["swap", "no-swap", "double-black-stack"]) {
    const game = played({ size: 3, komi: -7.5, opening, stones: [2, 9] }, "a1 c3");
    const { tps, lines } = await engine.search(game, { depth: 2 });
    assert.deepEqual([tps, lines[0].solved, lines[0].plies], [game.tps, "win", 1], opening);
  }
});

test("an aborted search gives its best so far, and the next call runs in full", async (t) => {
  const [engine, stopper] = [engineFor(t), new AbortController()];
  const endless = engine.search(new Game(), { depth: 90, signal: stopper.signal, onProgress: () => stopper.abort() });
  const next = engine.search(new Game(), { nodes: 50000 });
  assert.ok(new Game().legalMoves().includes((await endless).bestmove));
  assert.equal((await next).nodes, 50000);
  const signal = AbortSignal.abort();
  assert.equal((await engine.solveTinue(played({}, "a1 f6"), { timeMs: 1e9, signal })).verdict, "unknown");
  await assert.rejects(engine.review(readGames(example)[0], { timeMs: 1e6, signal }), refused("stopped", /review/));
});

test("a tinue comes with its proof", async (t) => {
  const tinue = await engineFor(t).solveTinue(new Game({ tps: TINUE }), {
    proof: true,
    scope: "attacks",
    nodes: 20000,
  });
  assert.deepEqual([tinue.verdict, tinue.attacker], ["tinue", "white"]);
  assert.ok(tinue.moves.some(({ move }) => move === tinue.line[0]));
  assert.equal(readGames(tinue.ptn)[0].toGame().result, "R-0");
});

test("a review judges every ply, and writes them into the PTN", async (t) => {
  const [record] = readGames(example);
  let last;
  const review = await engineFor(t).review(record, { nodes: 500, onProgress: (progress) => (last = progress) });
  assert.deepEqual(
    review.plies.map(({ move }) => move),
    record.toGame().moves,
  );
  assert.ok(last.done > review.plies.length / 2 && last.done === last.total);
  assert.ok(readGames(review.ptn)[0].main.plies[0].comments.length > 0);
});

test("a refused call leaves the engine working, until it is closed", async (t) => {
  const [engine, game] = [engineFor(t), new Game({ size: 4 })];
  await assert.rejects(engine.search(game, { nodes: NaN }), refused("argument", /NaN/));
  await assert.rejects(engine.search(game, { searchMoves: ["Sa1"] }), refused("illegal", /Sa1/));
  await assert.rejects(engine.search("a1"), refused("argument", /Game/));
  await assert.rejects(engine.setHash(8192), refused("argument", /memory/));
  await assert.rejects(engine.addNetwork(new Uint8Array(99)), refused("network", /network/));
  await engine.addNetwork(readFileSync(path.join(pkg, "networks/4x4.network")));
  await Promise.all([engine.setHash(1), engine.newGame()]);
  assert.equal((await engine.search(game, { depth: 2, searchMoves: ["b2"] })).bestmove, "b2");
  const unfinished = engine.search(game, { depth: 90 });
  engine.close();
  await assert.rejects(unfinished, refused("stopped", /closed/));
  await assert.rejects(engine.newGame(), refused("stopped", /closed/));
});

test("in Chromium, a search is aborted and a failed fetch is rejected", async (t) => {
  const browser = await launchChromium();
  const site = await openSite(browser);
  t.after(() => site.close().then(() => browser.close()));
  site.missing.add("/networks/7x7.network");
  const [evaluation, code, message] = await site.page.evaluate(async () => {
    const { Engine, Game } = await import("./web.js");
    const [engine, stopper] = [new Engine(), new AbortController()];
    const options = { depth: 90, signal: stopper.signal, onProgress: () => stopper.abort() };
    const error = await engine.search(new Game({ size: 7 })).catch((error) => error);
    return [(await engine.search(new Game(), options)).evaluation, error.code, error.message];
  });
  assert.deepEqual([evaluation, code], ["network", "network"]);
  assert.match(message, /^cannot load the 7x7 network: .* answered 404$/);
});
