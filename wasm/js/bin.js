#!/usr/bin/env node
// Speaks TEI on stdin and stdout.

import { maxLineBytes } from "./bindings.js";
import { TeiSession } from "./node.js";

if (process.argv.length > 2) {
  console.error("waystone-tei takes no arguments. It speaks the Tak Engine Interface on stdin and stdout.");
  process.exit(2);
}

const session = new TeiSession((line) => process.stdout.write(`${line}\n`));
let unfinished = "";

process.stdout.on("error", () => process.exit());
process.stdin
  .setEncoding("utf8")
  .on("data", (text) => {
    const lines = (unfinished + text).split("\n");
    // Only enough of an overlong line is kept for the session to refuse it.
    unfinished = (lines.pop() ?? "").slice(0, maxLineBytes() + 1);
    for (const line of lines) session.send(line);
  })
  .on("end", () => {
    session.send(unfinished);
    session.close();
  });

await session.done.catch(() => (process.exitCode = 1));
process.stdin.destroy();
