// Answers the calls of Waystone's own page, one at a time.

import { Searcher } from "./bindings.js";
import { WaystoneError, load, messageOf } from "./boundary.js";
import loadDecoder, { decode } from "./decoder.js";
import { host } from "./host-web.js";

/** @type {Searcher | undefined} */
let searcher;

/** @param {ArrayBuffer} [file] */
async function decoded(file = new ArrayBuffer(0)) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(file);
  } catch {
    try {
      await loadDecoder({ module_or_path: new URL("./decoder_bg.wasm", import.meta.url) });
      return decode(new Uint8Array(file));
    } catch (error) {
      throw new WaystoneError("ptn", messageOf(error));
    }
  }
}

onmessage = async ({ data: { json, file } }) => {
  try {
    if (!searcher) await load(host);
    searcher ??= new Searcher();
    const request = json + (await decoded(file));
    postMessage(searcher.answerPage(request, (/** @type {string} */ line) => postMessage(line)));
  } catch (error) {
    // After a trap the module is unusable, and the page replaces a worker that reports an error.
    if (error instanceof WaystoneError) postMessage(JSON.stringify({ error: error.message }));
    else reportError(error);
  }
};
