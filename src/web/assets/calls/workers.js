// Carries a call to the WebAssembly engine. A search blocks its worker, so each has its own, and is cancelled by ending that worker.

/** @import { Envelope } from "./types.js" */

/** Workers that have no call, by whether they are for searches. */
const idle = { quick: /** @type {Worker[]} */ ([]), search: /** @type {Worker[]} */ ([]) };
/** Quick calls take turns on one worker. */
let queue = Promise.resolve();

/**
 * @param {Worker[]} pool
 * @param {{json: string, file?: ArrayBuffer}} request
 * @param {AbortSignal | null} signal
 * @param {(envelope: Envelope) => void} receive
 * @returns {Promise<void>}
 */
function run(pool, request, signal, receive) {
  const worker = pool.pop() ?? new Worker("engine/page-worker.js", { type: "module" });
  return new Promise((resolve, reject) => {
    const end = () => {
      signal?.removeEventListener("abort", end);
      worker.terminate();
      reject(new Error("The engine could not be loaded. Check your connection."));
    };
    signal?.addEventListener("abort", end);
    worker.onerror = end;
    worker.onmessage = ({ data }) => {
      const envelope = JSON.parse(data);
      receive(envelope);
      if ("progress" in envelope) return;
      signal?.removeEventListener("abort", end);
      pool.push(worker);
      resolve();
    };
    worker.postMessage(request);
  });
}

/** @type {import("./types.js").Transport} */
export function overWorkers({ searches, ...request }, signal, receive) {
  if (searches) return run(idle.search, request, signal, receive);
  const turn = queue.then(() => (signal.aborted ? undefined : run(idle.quick, request, null, receive)));
  queue = turn.catch(() => {});
  return turn;
}
