// Node.js. A busy worker can read its messages, so the stop signal is one.

import { readFileSync } from "node:fs";
import { Worker, parentPort, receiveMessageOnPort } from "node:worker_threads";

export const STOP = "stop";

/** @type {import("./internal.js").Host} */
export const host = {
  pollMs: 1,
  isRaised: () => parentPort !== null && receiveMessageOnPort(parentPort)?.message === STOP,
  compile: () => WebAssembly.compile(readFileSync(new URL("./bindings_bg.wasm", import.meta.url))),
  read: (url) => readFileSync(url),

  spawn(receive, fail) {
    // The program's own flags, such as `--input-type`, are not for this worker.
    const worker = new Worker(new URL("./jobs-node.js", import.meta.url), { execArgv: [] });
    worker.on("message", receive).on("error", (error) => fail(error.message));
    return {
      start(order) {
        worker.ref();
        worker.postMessage({ ...order, signal: "" });
      },
      stop: () => worker.postMessage(STOP),
      rest: () => worker.unref(),
      end: () => void worker.terminate(),
    };
  },
};
