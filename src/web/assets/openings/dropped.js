// The games that were dropped on the Openings panel, with the index that the engine made of them.

import { call } from "../calls/engine.js";
import { readGames } from "../calls/reading.js";

/** A position's games must fit into one call. */
const MOST_GAMES = 50_000;
/** The board's own calls get a turn between batches. */
const BATCH = 250;

/** @param {string} text */
export const asFile = (text) => new Blob([text]).arrayBuffer();

export class DroppedGames {
  /** @type {import("../calls/types.js").Indexed[]} A game's number is its place here. */
  games = [];
  /** @type {string[]} Why each game that is not among them could not be read. */
  faults = [];
  #known = new Set();

  /**
   * @param {File} file
   * @param {AbortSignal} signal
   */
  async add(file, signal) {
    const read = await readGames([file], signal).catch((error) => [{ error: `${file.name}, ${error.message}` }]);
    signal.throwIfAborted();
    const texts = read.flatMap((game) => ("ptn" in game ? [game.ptn] : []));
    for (let start = 0; start < texts.length && this.games.length < MOST_GAMES; start += BATCH) {
      const batch = await asFile(texts.slice(start, start + BATCH).join("\n"));
      for (const game of await call("index", {}, signal, { file: batch })) {
        if (this.#known.has(game.ptn) || this.games.length === MOST_GAMES) continue;
        this.#known.add(game.ptn);
        this.games.push(game);
      }
    }
    for (const game of read) if ("error" in game) this.faults.push(game.error);
    if (this.games.length === MOST_GAMES)
      this.faults.push(`${file.name}, the panel holds up to ${MOST_GAMES} games. “waystone db add” takes any number`);
  }

  /**
   * The games that reached a position, as `src/calls/dropped.rs` reads them.
   * @param {string} key
   */
  at(key) {
    const lines = this.games.map(({ visits, facts }, id) => {
      const start = visits.indexOf(` ${key}`) + 1;
      return start ? `${id}\t${visits.slice(start + key.length, start + key.length + 4)}\t${facts}\n` : "";
    });
    return asFile(lines.join(""));
  }
}
