// Times the 6x6 positions of `waystone bench` on the native program, under Node.js and in Chromium, and how soon
// each answers `stop`. WAYSTONE_BIN must name a release build. It reads CPU times from Linux's /proc.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { chromiumCommand, native, overStdio, serve, underNode } from "./harness.js";

const [DEPTH, WARM_UPS, ROUNDS, STOPS] = [14, 2, 10, 20];
const TICKS_PER_SECOND = 100;

const total = (numbers) => numbers.reduce((sum, number) => sum + Number(number), 0);
const start = (tps) => `teinewgame size 6 halfkomi 4\nposition tps ${tps}`;

/** Each engine's `ask` sends a script, and gives the lines up to `count` that begin with `last`, and the time taken. */
function piped({ send, until, pid, close }) {
  async function ask(script, last, count = 1) {
    const [lines, sent] = [[], performance.now()];
    send(script);
    while (count-- > 0) lines.push(...(await until(last)));
    return { lines, ms: performance.now() - sent };
  }
  return { ask, pid, close };
}

/** Runs in the page. Each request brings an answer, and its response is the next question. */
async function relay() {
  const worker = new Worker("tei-worker.js");
  for (let answer = {}; ;) {
    const { script, last, count } = await (await fetch("/", { method: "POST", body: JSON.stringify(answer) })).json();
    const [lines, sent] = [[], performance.now()];
    await new Promise((resolve) => {
      let found = 0;
      worker.onmessage = ({ data }) => {
        lines.push(data);
        if (data.startsWith(last) && ++found === count) resolve();
      };
      worker.postMessage(script);
    });
    answer = { lines, ms: performance.now() - sent };
  }
}

/** Not through Playwright: the developer tools record each request for the stop signal, which slows the search. */
async function inChromium() {
  const posts = new EventEmitter();
  const onPost = async (request, response) => posts.emit("post", await json(request), response);
  const site = await serve({ html: `<!doctype html><script>(${relay})()</script>`, onPost });
  const [{ executablePath, args }, profile] = [chromiumCommand(), mkdtempSync(path.join(tmpdir(), "waystone-"))];
  args.push("--headless", "--no-sandbox", "--remote-debugging-pipe", `--user-data-dir=${profile}`, site.url);
  // The browser lives as long as this otherwise unused pipe.
  const browser = spawn(executablePath, args, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  let [answer, response] = await once(posts, "post");
  async function ask(script, last, count = 1) {
    response.end(JSON.stringify({ script, last, count }));
    [answer, response] = await once(posts, "post");
    return answer;
  }
  async function close() {
    site.close();
    browser.stdio.slice(3).forEach((pipe) => pipe.destroy());
    await once(browser, "exit");
    rmSync(profile, { recursive: true, maxRetries: 5 });
  }
  return { ask, pid: browser.pid, close };
}

/** Of a process and its descendants. */
function cpuSeconds(pid) {
  const processes = execFileSync("ps", ["-eo", "pid=,ppid="], { encoding: "utf8" }).trim().split("\n");
  const family = [`${pid}`];
  for (const parent of family) {
    for (const [child, itsParent] of processes.map((line) => line.trim().split(/ +/))) {
      if (itsParent === parent) family.push(child);
    }
  }
  const ticks = (id) => readFileSync(`/proc/${id}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15);
  return total(family.flatMap(ticks)) / TICKS_PER_SECOND;
}

const listing = execFileSync(native, ["bench", "--size", "6", "--depth", `${DEPTH}`], { encoding: "utf8" });
const positions = [...listing.matchAll(/(\d+) nodes {2}(.*)/g)].map(([, nodes, tps]) => ({ nodes, tps }));
const counts = positions.map(({ nodes }) => nodes);
const searches = positions.map(({ tps }) => `${start(tps)}\ngo depth ${DEPTH}`).join("\n");
const engines = { native: piped(overStdio(native)), node: piped(underNode()), chromium: await inChromium() };

// The engines take turns. The first rounds do not count, as the hosts are still optimising the module then.
const seconds = Object.fromEntries(Object.keys(engines).map((name) => [name, 0]));
for (let round = -WARM_UPS; round < ROUNDS; round++) {
  for (const [name, { ask, pid }] of Object.entries(engines)) {
    const before = cpuSeconds(pid);
    const { lines } = await ask(searches, "bestmove", positions.length);
    if (round >= 0) seconds[name] += cpuSeconds(pid) - before;
    const searched = [...lines.join("\n").matchAll(/ nodes (\d+).*\nbestmove/g)].map(([, nodes]) => nodes);
    assert.deepEqual(searched, counts, `${name} searched other nodes`);
  }
}

for (const [name, { ask, close }] of Object.entries(engines)) {
  const delays = [];
  for (let stop = 0; stop < STOPS; stop++) {
    await ask(`${start(positions[0].tps)}\ngo infinite`, "info depth");
    await sleep(100 + 3 * stop);
    delays.push(Math.round((await ask("stop", "bestmove")).ms));
  }
  delays.sort((a, b) => a - b);
  const speed = `${Math.round((ROUNDS * total(counts)) / seconds[name])} nps`;
  const share = `${(seconds.native / seconds[name]).toFixed(2)} of native`;
  console.log(`${name}: ${speed}, ${share}; stop in ${delays[STOPS / 2]} ms, at worst ${delays.at(-1)}`);
  await close();
}
