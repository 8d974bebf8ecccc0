// The game against the engine, which all tabs share. No tab writes over moves that it has not seen.

import { store, storedText } from "./storage.js";

/** @import { SavedGame } from "./types.js" */

const KEY = "waystone-game";

/** The text that this tab last read or wrote. */
let seen = /** @type {string | null} */ (null);

/**
 * Throws if what is stored is not JSON. The rules check the rest.
 * @returns {SavedGame | null}
 */
export function loadGame() {
  seen = storedText(KEY);
  return JSON.parse(seen ?? "null");
}

export const hasChangedElsewhere = () => storedText(KEY) !== seen;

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
 * A page that was frozen or in the Back cache has missed the storage events.
 * @param {() => void} listener
 */
export function onChangeElsewhere(listener) {
  for (const event of ["storage", "pageshow", "focus"])
    addEventListener(event, () => hasChangedElsewhere() && listener());
}
