// The calls to the engine, which also knows the rules. It runs in `waystone serve`, or else in the browser's own workers.

import { overHttp } from "./server.js";
import { overWorkers } from "./workers.js";

/** @import { AnswerOf, CallName, ProgressOf, RequestOf } from "./types.js" */

const SEARCHES = ["reply", "hint", "lines", "review", "findPuzzles", "attempt", "explain", "mistakes"];
const transport = document.documentElement.dataset.engine === "server" ? overHttp : overWorkers;

/**
 * Rejects with a message for the user. Once `signal` is aborted, it never gives a result.
 * @template {CallName} Name
 * @param {Name} name
 * @param {RequestOf<Name>} request
 * @param {AbortSignal} signal
 * @param {{file?: ArrayBuffer, onProgress?: (progress: ProgressOf<Name>) => void}} [more]
 * @returns {Promise<AnswerOf<Name>>}
 */
export async function call(name, request, signal, { file, onProgress } = {}) {
  /** @type {any} The name says which kind of answer it holds. */
  let last = {};
  const json = JSON.stringify({ [name]: request });
  const hasGames = file !== undefined || "ptn" in request;
  signal.throwIfAborted();
  await transport({ json, file, searches: SEARCHES.includes(name), hasGames }, signal, (envelope) => {
    last = envelope;
    if (last.progress && !signal.aborted) onProgress?.(last.progress[name]);
  });
  signal.throwIfAborted();
  if (!last.result) throw new Error(last.error ?? "the engine stopped before it had an answer");
  return last.result[name];
}
