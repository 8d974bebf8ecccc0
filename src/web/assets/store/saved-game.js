// The game against the engine, which all tabs share. No tab writes over moves that it has not seen.

import { store, storedText } from "./storage.js";

/** @import { SavedGame } from "../calls/types.js" */

const KEY = "waystone-game";

/** The stored text of the game that this tab shows. */
let seen = /** @type {string | null} */ (null);

/** It is parsed and checked by the caller, who says with `markSeen` when it is on show. */
export const savedText = () => storedText(KEY);

/** @param {string | null} text */
export function markSeen(text) {
  seen = text;
}

const hasChangedElsewhere = () => savedText() !== seen;

/**
 * @param {SavedGame} game
 * @returns {"saved" | "stale" | "refused"}
 */
export function saveGame(game) {
  if (hasChangedElsewhere()) return "stale";
  if (!store(KEY, game)) return "refused";
  seen = JSON.stringify(game);
  return "saved";
}

/**
 * Stores a game from another browser, unless moves have been made in this one's.
 * @param {SavedGame} game
 */
export function adoptGame(game) {
  const isAdopted = (savedText() ?? '"moves":[]').includes('"moves":[]') && store(KEY, game);
  dispatchEvent(new Event("storage"));
  return isAdopted;
}

/**
 * A page that was frozen or in the Back cache has missed the storage events.
 * @param {() => void} listener
 */
export function onChangeElsewhere(listener) {
  for (const event of ["storage", "pageshow", "focus"])
    addEventListener(event, () => hasChangedElsewhere() && listener());
}
