// The two ways to host the page: `waystone serve`, and the static site that `wasm/build` writes.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { test } from "node:test";
import { DESKTOP, binary, openPage, root } from "./harness.js";

const site = process.env.WAYSTONE_SITE ?? path.join(root, "wasm/site");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

export async function native(t, ...flags) {
  const server = spawn(binary, ["serve", "--port", "0", "--seed", "1", ...flags]);
  t.after(() => server.kill());
  const [banner] = await once(server.stdout, "data");
  return String(banner).match(/http:\S+/)[0];
}

/** In a folder of a plain file server, with no special headers. */
export async function webAssembly(t) {
  assert.ok(existsSync(site), "run wasm/build first, or name the site in WAYSTONE_SITE");
  const server = createServer(async ({ url }, response) => {
    const name = new URL(url, "http://site").pathname.replace(/^\/tak\//, "") || "index.html";
    const body = await readFile(path.join(site, name)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream" });
    response.end(body);
  });
  t.after(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}/tak/`;
}

/** Opens the page with these texts already in the browser's store. */
export async function visit(t, host, { device, stored = {}, hash = "" } = {}) {
  const address = await host(t);
  const localStorage = Object.entries(stored).map(([name, value]) => ({ name, value }));
  const storageState = { cookies: [], origins: [{ origin: new URL(address).origin, localStorage }] };
  const page = await openPage(t, { ...DESKTOP, ...device, storageState });
  await page.goto(address + hash);
  return page;
}

/** Runs a test once on each engine. `body` gets a function that visits the page. */
export function onBothEngines(name, body) {
  for (const host of [native, webAssembly]) {
    test(`${name} (${host.name})`, (t) => body((options) => visit(t, host, options)));
  }
}
