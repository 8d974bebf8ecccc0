// The mistakes of a reviewed game, as exercises one after another.

import { html } from "../common/dom.js";
import { addressOf } from "../common/place.js";
import { SIDES, moveLabel, moverOf } from "../common/words.js";
import { Exercise } from "../puzzles/exercise.js";
import { mistakePlies } from "../review/commentary.js";

/** @import { Cursor } from "../review/cursor.js" */

/**
 * The mistakes that can be tried again, with the index of the position after each.
 * @param {Cursor} cursor
 * @param {number} [side] Both, if it is not given.
 */
export function mistakesOf({ review, frames }, side) {
  return mistakePlies(review).flatMap((ply) => {
    const puzzle = review?.positions[ply].fault?.puzzle;
    return puzzle && (side === undefined || moverOf(frames[ply]) === side) ? [{ ply, puzzle }] : [];
  });
}

/**
 * The exercise for one move and the lines around it, or null if the review finds no fault with that move.
 * @param {import("../board/table.js").Table} table
 * @param {Cursor} cursor
 * @param {number} ply
 * @param {number} [side]
 */
export function practise(table, cursor, ply, side) {
  const puzzle = cursor.review?.positions[ply]?.fault?.puzzle;
  if (!puzzle) return null;
  const [frame, mistakes] = [cursor.frames[ply], mistakesOf(cursor, side)];
  const [number, later] = [
    mistakes.findIndex((mistake) => mistake.ply === ply) + 1,
    mistakes.find((mistake) => mistake.ply > ply),
  ];
  const back = addressOf("review", { game: cursor.id, ply: String(ply) });
  const onward = later ? addressOf("review", { game: cursor.id, retry: String(later.ply) }) : back;
  const mover = moverOf(frame) === side ? "You" : SIDES[moverOf(frame)];
  const exercise = new Exercise(table, puzzle, {
    names: cursor.game.names,
    context: `${mover} played ${moveLabel(frame)} here. ${puzzle.kind === "tinue" ? "There was a road that could not be stopped: find it." : "Find a better move."}`,
    next: (isDone) =>
      html("a", { class: `button${isDone ? " primary" : ""}`, href: onward }, later ? "Next mistake" : "Finish"),
  });
  const heading = html(
    "div",
    { class: "heading" },
    html("p", {}, number ? `Mistake ${number} of ${mistakes.length}` : "Another try"),
    html("a", { class: "button quiet", href: back }, "Back to the review"),
  );
  return { exercise, elements: [exercise.element, heading] };
}
