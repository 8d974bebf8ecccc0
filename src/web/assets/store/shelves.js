// What the user has made, in IndexedDB. Each tab has all of it in memory, and tells the others of its changes.

import { idOf, storedList, storedText } from "./storage.js";

/** @import { Puzzle, Review } from "../calls/types.js" */

/**
 * @typedef {object} Kept A game, with all that a study has added to it.
 * @property {string} id From its first PTN.
 * @property {string} title
 * @property {string} ptn
 * @property {number} touched When it was last opened, in milliseconds.
 * @property {number} [side] The user's, if that is known.
 * @property {Review | null} [review]
 * @property {boolean} [deep] Whether the review took the longer time.
 * @property {boolean} [edited]
 */

/** @typedef {{id: string, added: number, puzzle: Puzzle}} OwnPuzzle */

/**
 * @typedef {object} Progress With one puzzle. Times are in milliseconds.
 * @property {string} id
 * @property {boolean} [solved]
 * @property {number} [shown] When its solution last was.
 * @property {number} [due] When it comes back, after it was missed.
 * @property {number} [streak] How often it has come back and been solved since.
 */

const VERSION = 1;
const NAMES = ["games", "puzzles", "progress", "carried"];

/** It has the event `refused`, for a change that the browser would not store. */
export const storeEvents = new EventTarget();

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("waystone", VERSION);
  request.onupgradeneeded = () => NAMES.forEach((name) => request.result.createObjectStore(name, { keyPath: "id" }));
  const opened = await answerTo(request);
  // A later version in another tab would otherwise wait for this one.
  opened.onversionchange = () => opened.close();
  return opened;
}

const database = await open().catch(() => null);

/** @template {{id: string}} T */
class Shelf {
  /** @type {Map<string, T>} */
  #items = new Map();
  #name;
  #tabs;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
    this.#tabs = new BroadcastChannel(`waystone-${name}`);
    this.#tabs.onmessage = ({ data }) => this.#note(data.items, data.gone);
  }

  async load() {
    if (database) this.#note(await answerTo(database.transaction(this.#name).objectStore(this.#name).getAll()), []);
  }

  all = () => [...this.#items.values()];
  get = (/** @type {string} */ id) => this.#items.get(id);
  put = (/** @type {T[]} */ items) => this.#change(items, []);
  remove = (/** @type {string} */ id) => this.#change([], [id]);

  /**
   * @param {T[]} items
   * @param {string[]} gone
   */
  #note(items, gone) {
    for (const item of items) this.#items.set(item.id, item);
    for (const id of gone) this.#items.delete(id);
  }

  /**
   * @param {T[]} items
   * @param {string[]} gone
   * @returns {Promise<boolean>} Whether it was stored. This tab has the change at once, either way.
   */
  #change(items, gone) {
    this.#note(items, gone);
    this.#tabs.postMessage({ items, gone });
    return new Promise((resolve, reject) => {
      if (!database) return reject();
      const transaction = database.transaction(this.#name, "readwrite");
      for (const item of items) transaction.objectStore(this.#name).put(item);
      for (const id of gone) transaction.objectStore(this.#name).delete(id);
      [transaction.oncomplete, transaction.onabort] = [() => resolve(true), reject];
      transaction.commit();
    }).catch(() => !storeEvents.dispatchEvent(new Event("refused")));
  }
}

/** @type {Shelf<Kept>} */
export const games = new Shelf("games");
/** @type {Shelf<OwnPuzzle>} */
export const puzzles = new Shelf("puzzles");
/** @type {Shelf<Progress>} */
export const progress = new Shelf("progress");
/** @type {Shelf<{id: string}>} */
const carried = new Shelf("carried");

/**
 * Version 0.1 kept lists in localStorage. They stay there, and each is taken once, or again if it has changed.
 * @template {{id: string}} T
 * @param {string} key
 * @param {Shelf<T>} shelf
 * @param {(old: any, index: number) => T} convert
 */
async function carryOver(key, shelf, convert) {
  const [id, list] = [idOf(storedText(key) ?? ""), storedList(key).filter(Boolean)];
  if (list.length === 0 || carried.get(id)) return;
  if (await shelf.put(list.map(convert).filter((item) => item.id && !shelf.get(item.id)))) await carried.put([{ id }]);
}

await Promise.all([games, puzzles, progress, carried].map((shelf) => shelf.load()));
await Promise.all([
  carryOver("waystone-reviews", games, ({ id, title, ptn, side, reviewed }, index) => {
    return {
      id,
      title,
      side,
      touched: -index,
      ptn: reviewed?.ptn ?? ptn,
      review: reviewed?.review,
      deep: reviewed?.deep,
    };
  }),
  carryOver("waystone-puzzles", puzzles, (puzzle, added) => ({ id: idOf(String(puzzle.start)), added, puzzle })),
  carryOver("waystone-solved", progress, (id) => ({ id, solved: true })),
]);
