// Answers the calls of Waystone's own page, one at a time, in the envelopes that the native server uses.

import { Searcher } from "./bindings.js";
import { WaystoneError, load } from "./boundary.js";
import { host } from "./host-web.js";

/** @type {Searcher | undefined} */
let searcher;

onmessage = async ({ data }) => {
  try {
    if (!searcher) await load(host);
    searcher ??= new Searcher();
    const result = searcher.answerPage(data, (/** @type {string} */ step) => postMessage(`{"progress":${step}}`));
    postMessage(`{"result":${result}}`);
  } catch (error) {
    // After a trap the module is unusable, and the page replaces a worker that reports an error.
    if (error instanceof WaystoneError) postMessage(JSON.stringify({ error: error.message }));
    else reportError(error);
  }
};
