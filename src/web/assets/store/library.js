// The games to review: those of the text that this tab last opened, and all that were ever played or looked at.

import { games } from "./shelves.js";
import { idOf, store, storedList } from "./storage.js";

/** @import { Broken, Listed, Reviewed } from "../calls/types.js" */

const OPENED_KEY = "waystone-opened";

/** @type {((Listed & {id: string}) | Broken)[]} */
let opened = storedList(OPENED_KEY, "sessionStorage");

export const openedGames = () => opened;

/** The latest first. */
export const keptGames = () => games.all().sort((one, other) => other.touched - one.touched);

/** @param {(Listed | Broken)[]} read */
export function setOpenedGames(read) {
  opened = read.map((game) => ("error" in game ? game : { ...game, id: idOf(game.ptn), puzzle: undefined }));
  if (!store(OPENED_KEY, opened, "sessionStorage")) store(OPENED_KEY, [], "sessionStorage");
}

/** @param {string} id */
export const findGame = (id) => games.get(id) ?? opened.filter((game) => "id" in game).find((game) => game.id === id);

/**
 * Puts a game first among the kept ones, and returns its id. One that is kept already has its study still.
 * @param {{id?: string, title: string, ptn: string}} game
 * @param {number} [side]
 */
export function keepGame({ title, ptn, id = idOf(ptn) }, side) {
  const known = games.get(id);
  games.put([{ id, title, ptn, ...known, side: side ?? known?.side, touched: Date.now() }]);
  return id;
}

/** The kept games, and those of the last file that have not been looked at. */
export const allGames = () => [
  ...keptGames(),
  ...opened.filter((game) => "id" in game).filter((game) => !games.get(game.id)),
];

/**
 * Keeps a game with its review, unless its study has changed meanwhile. Returns it as it is kept.
 * @param {{id: string, title: string, ptn: string}} game
 * @param {Reviewed} reviewed
 */
export function keepReview({ id, title, ptn }, reviewed) {
  const known = games.get(id) ?? { id, title, ptn, touched: Date.now() };
  const kept = known.ptn === ptn ? { ...known, ...reviewed, deep: false } : known;
  games.put([kept]);
  return kept;
}
