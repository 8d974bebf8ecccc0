// The same conversations with the `bin` entry under Node.js and with the worker in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { after, test } from "node:test";
import { inWorker, launchChromium, native, openSite, overStdio, pkg, underNode } from "./harness.js";

const ROAD_IN_ONE = "position tps 2,x2/2,x2/1,1,x 1 3";
const TINUE = "position tps 2,x5/2,x,2,x2,1/x,1,1,2,1,1/2,2S,1,2C,1,1/x2,1C,2,x2/2,2,2,1,x,121 1 14";
const browser = await launchChromium();
after(() => browser.close());

const hosts = {
  async "Node.js"() {
    const engine = underNode();
    engine.send("tei\nisready");
    return engine;
  },
  Chromium: async () => inWorker(await openSite(browser)),
};

for (const [host, start] of Object.entries(hosts)) {
  async function ready(t) {
    const engine = await start();
    t.after(engine.close);
    return { ...engine, greeting: await engine.until("readyok") };
  }

  test(`${host}: the greeting offers one thread and no files`, async (t) => {
    const { greeting } = await ready(t);
    assert.deepEqual([greeting[0], greeting.at(-2)], ["id name Waystone", "teiok"]);
    assert.ok(greeting.includes("option name Threads type spin default 1 min 1 max 1"));
    assert.ok(!greeting.some((line) => line.includes("EvalFile") || line.includes("\n")));
  });

  test(`${host}: every size searches the native engine's nodes`, async (t) => {
    const [engine, reference] = [await ready(t), overStdio(native)];
    t.after(reference.close);
    for (const size of [3, 4, 5, 6, 7, 8]) {
      const script = `teinewgame size ${size} halfkomi 4\nposition startpos moves a1 c3 b2 b3 b2+ c2\ngo softnodes 20000`;
      const expected = await reference.search(script);
      const found = await engine.search(script);
      assert.deepEqual([found.nodes, found.verdict], [expected.nodes, expected.verdict], `size ${size}`);
    }
  });

  test(`${host}: a search answers isready, ends on stop, and leaves its hash table`, async (t) => {
    const engine = await ready(t);
    // A proof is found again at once, where an estimate may be searched anew.
    const fresh = await engine.search(`teinewgame 6\n${TINUE}\ngo depth 40`);
    assert.match(fresh.verdict, /^solved win/);
    await engine.send("position startpos moves a1 f6 d4 c3\ngo infinite");
    await engine.until("info depth 8 ");
    await engine.send("isready");
    assert.ok(!(await engine.until("readyok")).some((line) => line.startsWith("bestmove")));
    await engine.search("stop");
    const again = await engine.search(`${TINUE}\ngo depth 40`);
    assert.match(again.verdict, /^solved win/);
    assert.ok(again.nodes < fresh.nodes / 2, `${again.nodes} nodes after ${fresh.nodes}`);
  });

  test(`${host}: stop ends the searches before it and no later one`, async (t) => {
    const engine = await ready(t);
    await engine.search(`go depth 90\nstop\n${ROAD_IN_ONE}\ngo infinite\nstop\nteinewgame 5\ngo nodes 100000`);
    assert.equal((await engine.until("bestmove")).at(-1), "bestmove c1");
    assert.match((await engine.until("bestmove")).at(-2), / nodes 100000 /);
  });

  test(`${host}: a solved position holds its move during go infinite`, async (t) => {
    const engine = await ready(t);
    await engine.send(`${ROAD_IN_ONE}\ngo infinite`);
    const lines = await engine.until("info depth 3 ");
    for (let round = 0; round < 20; round++) {
      await engine.send("isready");
      lines.push(...(await engine.until("readyok")));
    }
    assert.ok(!lines.some((line) => line.startsWith("bestmove")));
    await engine.send("stop");
    assert.equal((await engine.until("bestmove")).at(-1), "bestmove c1");
  });
}

test("Node.js: piped input is obeyed to its end, and an overlong line is refused", () => {
  const input = `${"z".repeat(3 << 20)}\ngo infinite\n${ROAD_IN_ONE}\r\ngo depth 2`;
  const { status, stdout } = spawnSync(process.execPath, [path.join(pkg, "bin.js")], { input, encoding: "utf8" });
  assert.equal(status, 0);
  assert.match(stdout, /^info error z.*: a line may have 1048576 bytes\n.*\nbestmove .*\nbestmove c1\n$/s);
});

test("Chromium: only the size that is played is fetched, and a failed fetch is an error", async (t) => {
  const site = await openSite(browser);
  site.missing.add("/networks/5x5.network");
  const engine = await inWorker(site);
  t.after(engine.close);
  const fetched = () => site.requested.filter((url) => url.endsWith(".network"));
  await engine.until("readyok");
  assert.deepEqual([fetched(), await site.page.evaluate(() => crossOriginIsolated)], [[], false]);

  const { lines } = await engine.search("teinewgame 5\ngo depth 2");
  assert.match(lines[0], /^info error teinewgame: cannot load the 5x5 network: http.*5x5.network answered 404$/);
  assert.ok(lines.some((line) => / pv .* string cannot load the 5x5 network/.test(line)));

  site.missing.clear();
  const mended = await engine.search("go depth 2");
  await engine.search("teinewgame 5\ngo depth 2");
  assert.ok(!mended.lines.some((line) => line.includes("network")));
  assert.deepEqual(fetched(), Array(3).fill("/networks/5x5.network"));
});

test("Chromium: a missing module, or a policy that blocks the stop signal, is an error", async (t) => {
  const [broken, strict] = [
    await openSite(browser),
    await openSite(browser, { "content-security-policy": "connect-src 'self'" }),
  ];
  broken.missing.add("/bindings_bg.wasm");
  for (const [site, error] of [
    [broken, /cannot load Waystone's module: .* answered 404/],
    [strict, /must allow `connect-src blob:`/],
  ]) {
    const engine = await inWorker(site);
    t.after(engine.close);
    assert.match((await engine.until("info error"))[0], error);
  }
});
