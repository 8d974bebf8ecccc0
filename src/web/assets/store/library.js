// The games to review: those of the text that this tab last opened, and the latest ones with their reviews.

import { idOf, store, storedList } from "./storage.js";

/** @import { Broken, Listed, Reviewed } from "../calls/types.js" */
/** @typedef {Listed & {id: string, side?: number, reviewed?: Reviewed}} Kept The side is the user's, if that is known. */

const RECENT_KEY = "waystone-reviews";
const OPENED_KEY = "waystone-opened";
/** Of the games played here, and as many others: looking through a file must not push out the former. */
const MOST_RECENT = 20;
/** Well under a browser's allowance, which must always have room for the saved game. */
const MOST_CHARACTERS = 1_500_000;

/** @type {(Kept | Broken)[]} */
let opened = storedList(OPENED_KEY, "sessionStorage");
/** @type {Kept[] | null} Stands in where the browser stores nothing. */
let unstored = null;

export const openedGames = () => opened;

/** @returns {Kept[]} The latest first. */
export const recentGames = () => unstored ?? storedList(RECENT_KEY);

/** @param {(Listed | Broken)[]} games */
export function setOpenedGames(games) {
  opened = games.map((game) => ("error" in game ? game : { id: idOf(game.ptn), title: game.title, ptn: game.ptn }));
  if (!store(OPENED_KEY, opened, "sessionStorage")) store(OPENED_KEY, [], "sessionStorage");
}

/** @param {string} id */
export function findGame(id) {
  return [...recentGames(), ...opened.filter((game) => "id" in game)].find((game) => game.id === id);
}

/**
 * Puts a game first among the recent ones, and returns its id.
 * @param {Listed} game
 * @param {number} [side]
 * @param {Reviewed} [reviewed]
 */
export function keepGame({ title, ptn }, side, reviewed) {
  const [id, recent] = [idOf(ptn), recentGames()];
  const known = recent.find((game) => game.id === id);
  const kept = { id, title, ptn, side: side ?? known?.side, reviewed: reviewed ?? known?.reviewed };
  const counts = { played: 0, opened: 0 };
  const games = [kept, ...recent.filter((game) => game !== known)].filter(
    (game) => ++counts[game.side === undefined ? "opened" : "played"] <= MOST_RECENT,
  );
  // A review can be made again, so those go before any game does.
  for (let last = games.length - 1; last > 0 && JSON.stringify(games).length > MOST_CHARACTERS; last--)
    games[last].reviewed = undefined;
  unstored = store(RECENT_KEY, games) ? null : games;
  return id;
}
