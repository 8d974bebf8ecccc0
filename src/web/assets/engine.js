// The calls to the engine, which also knows the rules. It runs in `waystone serve`, or else in the browser's own workers.

import { overHttp } from "./server.js";
import { overWorkers } from "./workers.js";

/** @import { Calls, Envelope } from "./types.js" */

const SEARCHES = ["reply", "hint", "lines", "review", "findPuzzles", "attempt"];
const transport = document.documentElement.dataset.engine === "server" ? overHttp : overWorkers;

/**
 * Rejects with a message for the user. Once `signal` is aborted, it never gives a result.
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} request
 * @param {AbortSignal} [signal]
 * @param {(progress: Calls[Name][2]) => void} [onProgress]
 * @returns {Promise<Calls[Name][1]>}
 */
export async function call(name, request, signal = new AbortController().signal, onProgress = () => {}) {
  /** @type {Envelope} */
  let last = {};
  signal.throwIfAborted();
  await transport(JSON.stringify({ [name]: request }), SEARCHES.includes(name), signal, (envelope) => {
    last = envelope;
    if ("progress" in envelope && !signal.aborted) onProgress(/** @type {Calls[Name][2]} */ (envelope.progress));
  });
  signal.throwIfAborted();
  if (!("result" in last)) throw new Error(last.error ?? "the engine stopped before it had an answer");
  return /** @type {Calls[Name][1]} */ (last.result);
}
