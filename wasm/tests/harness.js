// What the tests and the benchmark share: the built package, the native program, and TEI clients for them.

import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const pkg = path.join(root, "wasm/pkg");
const targetFolder = process.env.CARGO_TARGET_DIR || "target";
export const native = process.env.WAYSTONE_BIN ?? path.resolve(root, targetFolder, "debug/waystone");

function client(lines, send, close) {
  /** The lines up to the first that starts with `start`, which comes last. */
  async function until(start) {
    const read = [];
    while (!read.at(-1)?.startsWith(start)) {
      const { value, done } = await lines.next();
      if (done) throw new Error(`the engine ended before \`${start}\`: ${read.join("\n")}`);
      read.push(value[0]);
    }
    return read;
  }
  /** Sends lines that end in a `go`, and returns the fields of its last `info`. */
  async function search(script) {
    await send(script);
    const lines = await until("bestmove");
    const info = lines.at(-2);
    const number = (name) => Number(info.match(` ${name} (\\d+)`)?.[1]);
    return { lines, depth: number("depth"), nodes: number("nodes"), verdict: info.split(" score ")[1] };
  }
  return { send, until, search, close };
}

export function overStdio(command, ...args) {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = on(createInterface(child.stdout), "line", { close: ["close"] });
  const send = (script) => child.stdin.write(`${script}\n`);
  return { ...client(lines, send, () => child.kill()), pid: child.pid };
}

export const underNode = (folder = pkg) => overStdio(process.execPath, path.join(folder, "bin.js"));

export function chromiumCommand() {
  const folders = process.env.PATH.split(path.delimiter);
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return { executablePath: process.env.CHROMIUM ?? found, args };
}

export const launchChromium = () => chromium.launch(chromiumCommand());

/** Serves a page beside the package, and gives POST requests to `onPost`. Paths in `missing` are not found. */
export async function serve({ html = "<!doctype html>", headers, onPost }) {
  const [requested, missing] = [[], new Set()];
  const server = createServer(async (request, response) => {
    const { method, url } = request;
    if (method === "POST") return onPost(request, response);
    requested.push(url);
    const body = url === "/" ? html : await readFile(path.join(pkg, url)).catch(() => null);
    if (body === null || missing.has(url)) return response.writeHead(404).end();
    const type = url.endsWith(".js") ? "text/javascript" : url === "/" ? "text/html" : "application/octet-stream";
    response.writeHead(200, { "content-type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, requested, missing, close };
}

/** Opens an empty page beside the package. */
export async function openSite(browser, headers) {
  const site = await serve({ headers });
  const page = await browser.newPage();
  await page.goto(site.url);
  return { ...site, page, close: () => page.close().finally(site.close) };
}

/** Starts the TEI worker as PTN Ninja does, with an `isready` at once. */
export async function inWorker({ page, close }) {
  const messages = new EventEmitter();
  const lines = on(messages, "line");
  await page.exposeFunction("hear", (line) => messages.emit("line", line));
  await page.evaluate(() => {
    globalThis.worker = new Worker("tei-worker.js");
    worker.onmessage = ({ data }) => hear(data);
    worker.postMessage("isready");
  });
  const send = (script) =>
    page.evaluate((lines) => lines.forEach((line) => worker.postMessage(line)), script.split("\n"));
  return client(lines, send, close);
}
