// The settings of a game against the engine.

import { isAccepted } from "../common/dialogs.js";
import { byId } from "../common/dom.js";

/** @import { SavedGame } from "../calls/types.js" */

export const HIGHEST_LEVEL = 10;

const dialog = byId("setup", HTMLDialogElement);
const form = byId("setup-form", HTMLFormElement);
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @returns {SavedGame} */
export const firstGame = () => ({
  size: 5,
  halfKomi: 0,
  person: 0,
  level: Number(document.documentElement.dataset.level),
  moves: [],
});

/**
 * The settings of a new game, or null if the user thinks better of it.
 * @param {SavedGame} last
 * @returns {Promise<SavedGame | null>}
 */
export async function askForGame({ size, halfKomi, person, level }) {
  for (const [name, value] of Object.entries({ size, komi: halfKomi / 2, person, level }))
    field(name).value = String(value);
  if (!(await isAccepted(dialog))) return null;
  const number = (/** @type {string} */ name) => Number(field(name).value);
  const side = field("person").value === "either" ? Math.round(Math.random()) : number("person");
  return { size: number("size"), halfKomi: number("komi") * 2, person: side, level: number("level"), moves: [] };
}

byId("setup-cancel", HTMLButtonElement).addEventListener("click", () => dialog.close());
