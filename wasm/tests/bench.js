// Times the 6x6 positions of `waystone bench` on the native program, under Node.js and in Chromium, and how soon
// each answers `stop`. WAYSTONE_BIN must name a release build.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { inWorker, launchChromium, native, openSite, overStdio, underNode } from "./harness.js";

const [DEPTH, ROUNDS, STOPS] = [14, 7, 20];

const listing = execFileSync(native, ["bench", "--size", "6", "--depth", `${DEPTH}`], { encoding: "utf8" });
const positions = [...listing.matchAll(/(\d+) nodes {2}(.*)/g)].map(([, nodes, tps]) => ({
  nodes: Number(nodes),
  tps,
}));
const browser = await launchChromium();
const engines = { native: overStdio(native), node: underNode(), chromium: await inWorker(await openSite(browser)) };
const start = (tps) => `teinewgame size 6 halfkomi 4\nposition tps ${tps}`;
const total = (numbers) => numbers.reduce((sum, number) => sum + number);

// The engines take turns, and each position's best time counts, so that other load matters least.
const best = Object.fromEntries(Object.keys(engines).map((name) => [name, positions.map(() => Infinity)]));
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, { nodes, tps }] of positions.entries()) {
    for (const [name, engine] of Object.entries(engines)) {
      const found = await engine.search(`${start(tps)}\ngo depth ${DEPTH}`);
      assert.equal(found.nodes, nodes, `${name} searched other nodes`);
      best[name][index] = Math.min(best[name][index], found.time);
    }
  }
}

const nodes = total(positions.map(({ nodes }) => nodes));
for (const [name, engine] of Object.entries(engines)) {
  const delays = [];
  for (let stop = 0; stop < STOPS; stop++) {
    await engine.send(`${start(positions[0].tps)}\ngo infinite`);
    await sleep(200 + 3 * stop);
    const sent = performance.now();
    await engine.search("stop");
    delays.push(Math.round(performance.now() - sent));
  }
  delays.sort((a, b) => a - b);
  const speed = `${Math.round((1000 * nodes) / total(best[name]))} nps`;
  const share = `${(total(best.native) / total(best[name])).toFixed(2)} of native`;
  console.log(
    `${name}: ${nodes} nodes, ${speed}, ${share}; stop in ${delays[STOPS / 2]} ms, at worst ${delays.at(-1)}`,
  );
  await engine.close();
}
await browser.close();
