// Answers the calls of Waystone's own page, one at a time.

import { Searcher } from "./bindings.js";
import { WaystoneError, load } from "./boundary.js";
import { host } from "./host-web.js";

/** @type {Searcher | undefined} */
let searcher;

/**
 * The module leaves decoding to its host, whose tables need no download.
 * @param {ArrayBuffer} [file]
 */
function decoded(file = new ArrayBuffer(0)) {
  const mark = { "255,254": "utf-16le", "254,255": "utf-16be" }[new Uint8Array(file.slice(0, 2)).join()];
  try {
    return new TextDecoder(mark, { fatal: true }).decode(file);
  } catch {
    return new TextDecoder("windows-1252").decode(file);
  }
}

onmessage = async ({ data: { json, file } }) => {
  try {
    if (!searcher) await load(host);
    searcher ??= new Searcher();
    postMessage(searcher.answerPage(json + decoded(file), (/** @type {string} */ line) => postMessage(line)));
  } catch (error) {
    // After a trap the module is unusable, and the page replaces a worker that reports an error.
    if (error instanceof WaystoneError) postMessage(JSON.stringify({ error: error.message }));
    else reportError(error);
  }
};
