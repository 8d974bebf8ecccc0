// Times the 6x6 positions of `waystone bench` on the native program, under Node.js and in Chromium, and how soon
// each answers `stop`. WAYSTONE_BIN must name a release build. It reads CPU times from Linux's /proc.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { inWorker, launchChromium, native, openSite, overStdio, underNode } from "./harness.js";

const [DEPTH, ROUNDS, STOPS] = [14, 3, 20];
const TICKS_PER_SECOND = 100;

const total = (numbers) => numbers.reduce((sum, number) => sum + Number(number), 0);
const start = (tps) => `teinewgame size 6 halfkomi 4\nposition tps ${tps}`;

const listing = execFileSync(native, ["bench", "--size", "6", "--depth", `${DEPTH}`], { encoding: "utf8" });
const positions = [...listing.matchAll(/(\d+) nodes {2}(.*)/g)].map(([, nodes, tps]) => ({ nodes, tps }));
const browser = await launchChromium();
const devtools = await browser.newBrowserCDPSession();
const engines = { native: overStdio(native), node: underNode(), chromium: await inWorker(await openSite(browser)) };

/** Of all threads, and in Chromium of all processes. */
async function cpuSeconds({ pid }) {
  if (!pid) return total((await devtools.send("SystemInfo.getProcessInfo")).processInfo.map(({ cpuTime }) => cpuTime));
  return total(readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15)) / TICKS_PER_SECOND;
}

// The engines take turns. Each position's best time counts, which leaves out compiling the module.
const best = Object.fromEntries(Object.keys(engines).map((name) => [name, positions.map(() => Infinity)]));
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, { nodes, tps }] of positions.entries()) {
    for (const [name, engine] of Object.entries(engines)) {
      await engine.send(`${start(tps)}\nisready`);
      await engine.until("readyok");
      const before = await cpuSeconds(engine);
      const found = await engine.search(`go depth ${DEPTH}`);
      best[name][index] = Math.min(best[name][index], (await cpuSeconds(engine)) - before);
      assert.equal(found.nodes, Number(nodes), `${name} searched other nodes`);
    }
  }
}

const nodes = total(positions.map(({ nodes }) => nodes));
for (const [name, engine] of Object.entries(engines)) {
  const delays = [];
  for (let stop = 0; stop < STOPS; stop++) {
    await engine.send(`${start(positions[0].tps)}\ngo infinite`);
    await engine.until("info depth");
    await sleep(200 + 3 * stop);
    const sent = performance.now();
    await engine.search("stop");
    delays.push(Math.round(performance.now() - sent));
  }
  delays.sort((a, b) => a - b);
  const speed = `${Math.round(nodes / total(best[name]))} nps`;
  const share = `${(total(best.native) / total(best[name])).toFixed(2)} of native`;
  console.log(
    `${name}: ${nodes} nodes, ${speed}, ${share}; stop in ${delays[STOPS / 2]} ms, at worst ${delays.at(-1)}`,
  );
  await engine.close();
}
await browser.close();
