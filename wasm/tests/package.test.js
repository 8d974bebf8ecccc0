// The package as its users get it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { pkg, root } from "./harness.js";

test("the package's module and the site's are each under 500 kB compressed", () => {
  for (const folder of [pkg, path.join(root, "wasm/site/engine")]) {
    const bytes = gzipSync(readFileSync(path.join(folder, "bindings_bg.wasm"))).length;
    assert.ok(bytes < 500_000, `${bytes} bytes in ${folder}`);
  }
});

test("installed in an empty folder, it speaks TEI, and the manual's example runs and has its types", (t) => {
  const cwd = mkdtempSync(path.join(tmpdir(), "waystone-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const run = (command, args, input) => execFileSync(command, args, { cwd, input, encoding: "utf8" });
  writeFileSync(path.join(cwd, "package.json"), '{"type": "module"}');
  const archive = run("npm", ["pack", "--silent", pkg]).trim();
  run("npm", ["install", "--offline", "--silent", "--no-audit", `./${archive}`]);
  const script = "position tps 2,x3/2,x3/2,x3/1,1,1,x 1 4\ngo depth 2\n";
  assert.match(run(path.join(cwd, "node_modules/.bin/waystone-tei"), [], script), /^(info depth .*\n)+bestmove d1\n$/);

  const example = readFileSync(path.join(root, "docs/webassembly.md"), "utf8").match(/```js\n(.*?)```/s)[1];
  writeFileSync(path.join(cwd, "example.js"), example);
  assert.match(run(process.execPath, ["example.js"]), /^\S+ wins \d+ times in 1000\n$/);
  const mistyped =
    "// @ts-expect-error\nengine.search(game, { depth: '3' });\n// @ts-expect-error\ngame.stack('a1')[0].colour;\n";
  writeFileSync(path.join(cwd, "example.ts"), example + mistyped);
  const flags = "--noEmit --strict --skipDefaultLibCheck --target esnext --module nodenext example.ts".split(" ");
  run(path.join(root, "wasm/node_modules/.bin/tsc"), flags);
});
