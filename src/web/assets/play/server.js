// The calls to the server, which knows the rules.

/**
 * @typedef {object} SavedGame All that the page keeps.
 * @property {number} size
 * @property {number} halfKomi
 * @property {number} person 0 for White and 1 for Black.
 * @property {number} level
 * @property {string[]} moves
 */

/**
 * @typedef {object} Choice A legal move.
 * @property {string} ptn
 * @property {string[]} path The squares that it touches, from its origin on.
 * @property {number[]} drops For a spread, the pieces left on each square after the origin.
 * @property {string | null} piece For a placement: `flat`, `wall` or `capstone`.
 */

/**
 * @typedef {object} State
 * @property {BoardView} board
 * @property {Choice[]} choices Empty unless the person is to move.
 * @property {boolean} awaitsEngine
 * @property {boolean} inSwap Whether the mover places one of the opponent's flats.
 * @property {string | null} ending A sentence, once the game is over.
 * @property {number | null} pliesAfterUndo
 * @property {string} ptn
 */

/** The server found fault with the game itself, so asking again would not help. */
export class BadGame extends Error {}

/**
 * @param {string} name
 * @param {SavedGame} game
 * @param {AbortSignal} signal
 */
async function call(name, game, signal) {
  const response = await fetch(`play/${name}`, { method: "POST", body: JSON.stringify(game), signal }).catch(() => {
    throw new Error("Waystone does not answer. Is “waystone serve” still running?");
  });
  if (response.ok) return response.json();
  const Fault = response.status === 400 ? BadGame : Error;
  throw new Fault(`Refused: ${await response.text()}`);
}

/** @type {(game: SavedGame, signal: AbortSignal) => Promise<State>} */
export const fetchState = (game, signal) => call("state", game, signal);

/** @type {(game: SavedGame, signal: AbortSignal) => Promise<Choice>} */
export const fetchReply = (game, signal) => call("reply", game, signal);

/** @type {(game: SavedGame, signal: AbortSignal) => Promise<Choice>} */
export const fetchHint = (game, signal) => call("hint", game, signal);
