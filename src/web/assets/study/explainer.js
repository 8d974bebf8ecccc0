// What the engine says of a move that no review covers.

import { call } from "../calls/engine.js";
import { Errand, settle } from "../common/errand.js";

/** @import { Explained, Path } from "../calls/types.js" */

export class Explainer {
  /** @type {Map<string, Explained>} */
  #known = new Map();
  #key = "";
  errand;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.errand = new Errand(onChange);
  }

  /**
   * Gives the explanation of the path's last move, or asks for it.
   * @param {Path | null} path
   */
  follow(path) {
    const key = path ? JSON.stringify(path) : "";
    if (key !== this.#key) {
      this.#key = key;
      this.errand.cancel();
      if (path && !this.#known.has(key))
        this.errand.run(async (signal) => {
          await settle(signal);
          this.#known.set(key, await call("explain", path, signal));
        }, "The move could not be explained.");
    }
    return this.#known.get(key);
  }
}
