// Search, the tinue solver and the review, as promises.

import { Game, PtnGame } from "./bindings.js";
import { WaystoneError } from "./boundary.js";
import { Runner } from "./runner.js";

/** @import { Analysis, Review, ReviewOptions, SearchOptions, Tinue, TinueOptions } from "./types.js" */

/** @param {Game | PtnGame} game */
function written(game) {
  if (game instanceof PtnGame) return game.toString();
  if (!(game instanceof Game)) throw new WaystoneError("argument", "expected a Game or a PtnGame");
  const record = game.toPtn();
  const text = record.toString();
  record.free();
  return text;
}

/**
 * An engine in a worker of its own. Its calls take turns, and it keeps what it learns until `newGame`.
 * The network of a board size is fetched when that size is first searched.
 */
export class Engine {
  #runner = new Runner();

  /**
   * Finds the best moves. A search that is aborted gives the best so far.
   * @param {Game | PtnGame} game
   * @param {SearchOptions} [options]
   * @returns {Promise<Analysis>}
   */
  async search(game, { signal, onProgress, ...options } = {}) {
    return this.#runner.run({ name: "search", ptn: written(game), options }, { signal, onProgress });
  }

  /**
   * Looks for a forced road. The verdict of an aborted call may be `unknown`.
   * @param {Game | PtnGame} game
   * @param {TinueOptions} [options]
   * @returns {Promise<Tinue>}
   */
  async solveTinue(game, { signal, ...options } = {}) {
    return this.#runner.run({ name: "solveTinue", ptn: written(game), options }, { signal });
  }

  /**
   * Judges every move of a game. An aborted review is rejected with the code `stopped`.
   * @param {Game | PtnGame} game
   * @param {ReviewOptions} [options]
   * @returns {Promise<Review>}
   */
  async review(game, { signal, onProgress, ...options } = {}) {
    return this.#runner.run({ name: "review", ptn: written(game), options }, { signal, onProgress });
  }

  /**
   * Sets the size of the hash table, which starts at 32 MB.
   * @param {number} megabytes
   * @returns {Promise<void>}
   */
  async setHash(megabytes) {
    return this.#runner.run({ name: "setHash", megabytes });
  }

  /**
   * Uses a network file for its board size, whose own network is then not fetched.
   * @param {Uint8Array} bytes
   * @returns {Promise<void>}
   */
  async addNetwork(bytes) {
    if (!(bytes instanceof Uint8Array)) throw new WaystoneError("argument", "expected a Uint8Array");
    return this.#runner.run({ name: "addNetwork", bytes });
  }

  /**
   * Forgets earlier searches.
   * @returns {Promise<void>}
   */
  async newGame() {
    return this.#runner.run({ name: "newGame" });
  }

  /** Ends the worker and frees its memory. Unfinished and later calls are rejected with the code `stopped`. */
  close() {
    this.#runner.end(new WaystoneError("stopped", "the engine was closed"));
  }
}
