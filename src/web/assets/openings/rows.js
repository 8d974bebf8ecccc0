// The moves of the Openings panel with their result bars, and its lists of games.

import { button, html } from "../common/dom.js";
import { SIDES } from "../common/words.js";

/** @import { Continuation, Explored, NamedGame } from "../calls/types.js" */

/** In percent. A narrower part of a bar has no room for its number. */
const LEAST_LABELLED = 16;

/** @param {number[]} counts White's wins, the draws and Black's wins. */
function resultBar(counts) {
  const sum = counts.reduce((sum, count) => sum + count);
  if (sum === 0) return html("span");
  const shares = counts.map((count) => Math.round((100 * count) / sum));
  const parts = shares.map((share, index) => {
    const part = html("span", {}, share >= LEAST_LABELLED && `${share}%`);
    part.style.flexGrow = String(counts[index]);
    return part;
  });
  const title = `White ${shares[0]}%, draws ${shares[1]}%, Black ${shares[2]}%`;
  return html("span", { class: "results", role: "img", title, "aria-label": title }, ...parts);
}

/**
 * Where no game has come this far, the bars are the theory's.
 * @param {Explored} explored
 * @param {number} side To move.
 * @param {(move: string) => void} play
 */
export function moveTable({ total, moves }, side, play) {
  const [hasGames, hasVerdicts] = [total.games > 0, moves.some(({ chances }) => chances)];
  /** @param {(string | Node)[]} cells For the move, the games, the bar, the rating and the verdict. */
  const shown = (...cells) =>
    cells
      .filter((_, column) => [true, hasGames, true, hasGames, hasVerdicts][column])
      .map((cell) => (typeof cell === "string" ? html("span", {}, cell) : cell));
  /** @param {Continuation} row */
  const cells = ({ move, games, results, rating, chances }) =>
    shown(
      html("b", {}, move ?? "All"),
      games ? games.toLocaleString("en") : "",
      resultBar(hasGames || !chances ? results : chances),
      String(rating ?? ""),
      chances ? `${((chances[2 * side] + chances[1] / 2) / 10).toFixed(1)}%` : "",
    );
  const verdict = html("span", { title: "The expected score by Waystone’s theory" }, `For ${SIDES[side]}`);
  const bars = html("span", { class: "over-bars" }, hasGames ? "Results" : "Chances of White, a draw and Black");
  return html(
    "div",
    { class: `continuations${hasGames ? " with-games" : ""}${hasVerdicts ? " with-verdicts" : ""}` },
    html("div", { class: "faint" }, ...shown("Move", "Games", bars, "Rating", verdict)),
    ...moves.map((row) => button(cells(row), () => play(row.move ?? ""), { "data-role": `opening ${row.move}` })),
    hasGames && html("div", { class: "total" }, ...cells(total)),
  );
}

/**
 * @param {string} title
 * @param {NamedGame[]} games
 * @param {(id: number) => void} open
 */
export function gameList(title, games, open) {
  /** @type {(name: string | null, rating: number | null) => string} */
  const player = (name, rating) => (name ?? "?") + (rating ? ` (${rating})` : "");
  const rows = games.map((game) => {
    const players = `${player(game.white, game.white_rating)} vs ${player(game.black, game.black_rating)}`;
    const result = game.result?.replace("1/2-1/2", "½-½");
    const cells = [html("b", {}, game.move), html("span", {}, players), html("span", {}, result)];
    return button([...cells, html("small", { class: "faint" }, game.date)], () => open(game.id), { title: players });
  });
  return games.length > 0 && html("div", { class: "examples" }, html("h3", { class: "faint" }, title), ...rows);
}
