// The inside of the worker that searches. It does one job at a time, and keeps its engine between them.

import { Interpreter, Searcher } from "./bindings.js";
import { WaystoneError, adopt, messageOf, watch } from "./boundary.js";

/** @import { Host, Job, Order, Reply } from "./internal.js" */

/** @type {Searcher | undefined} */
let searcher;
/** @type {Interpreter | undefined} */
let interpreter;

/**
 * @param {Job} job
 * @param {(value: unknown) => void} progress
 */
function perform(job, progress) {
  if (job.name === "obey") return (interpreter ??= Interpreter.start()).obey(job.line, progress);
  searcher ??= new Searcher();
  switch (job.name) {
    case "search":
    case "review":
      return searcher[job.name](job.ptn, job.options, progress);
    case "solveTinue":
      return searcher.solveTinue(job.ptn, job.options);
    case "setHash":
      return searcher.setHash(job.megabytes);
    case "addNetwork":
      return searcher.addNetwork(job.bytes);
    case "newGame":
      return searcher.newGame();
  }
}

/**
 * @param {Host} host
 * @param {Order & { signal: string }} order
 * @param {(reply: Reply) => void} post
 */
export function obey(host, { job, module, signal }, post) {
  try {
    if (module) adopt(host, module);
    watch(signal);
    post({ result: perform(job, (progress) => post({ progress })) });
  } catch (error) {
    post({ code: error instanceof WaystoneError ? error.code : "crash", message: messageOf(error) });
  }
}
