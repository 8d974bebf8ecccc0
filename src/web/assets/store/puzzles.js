// The user's own puzzles, and which puzzles are solved.

import { counted } from "../common/words.js";
import { progress, puzzles } from "./shelves.js";
import { idOf } from "./storage.js";

/** @import { Puzzle } from "../calls/types.js" */

const DAY_MS = 24 * 60 * 60 * 1000;
/** A missed puzzle comes back after each of these in turn, for as long as it is solved. */
const DAYS_BETWEEN = [1, 3, 7, 21, 60];

/** @param {Puzzle} puzzle */
export const puzzleId = (puzzle) => idOf(puzzle.start);

export const ownPuzzles = () =>
  puzzles
    .all()
    .sort((one, other) => one.added - other.added)
    .map((own) => own.puzzle);

export const solvedIds = () => new Set(progress.all().flatMap(({ id, solved }) => (solved ? [id] : [])));

export const dueIds = () => new Set(progress.all().flatMap(({ id, due }) => (due && due <= Date.now() ? [id] : [])));

/**
 * @param {string} id
 * @param {boolean} isShown Whether the user gave up, and saw the solution.
 */
export function markMissed(id, isShown) {
  const due = Date.now() + DAYS_BETWEEN[0] * DAY_MS;
  progress.put([{ ...progress.get(id), id, due, streak: 0, ...(isShown && { shown: Date.now() }) }]);
}

/**
 * @param {string} id
 * @returns Whether it counts. It does not within a day of seeing the solution.
 */
export function markSolved(id) {
  const { solved = false, shown = 0, due, streak = 0 } = progress.get(id) ?? {};
  if (Date.now() - shown < DAY_MS) return solved;
  const days = DAYS_BETWEEN.at(streak + 1);
  const next =
    due && due <= Date.now() ? { due: days && Date.now() + days * DAY_MS, streak: streak + 1 } : { due, streak };
  progress.put([{ id, solved: true, ...next }]);
  return true;
}

/** @param {Puzzle} puzzle */
export const removePuzzle = (puzzle) => puzzles.remove(puzzleId(puzzle));

/**
 * @param {Puzzle[]} found
 * @returns What came of it, in a sentence.
 */
export function addPuzzles(found) {
  const last = puzzles.all().reduce((last, own) => Math.max(last, own.added), 0);
  const numbered = found.map((puzzle, index) => ({ id: puzzleId(puzzle), added: last + 1 + index, puzzle }));
  const ids = new Set();
  const fresh = numbered.filter(({ id }) => !puzzles.get(id) && !ids.has(id) && ids.add(id));
  if (fresh.length === 0) return found.length > 0 ? "You already have these under Puzzles." : "No puzzle was found.";
  puzzles.put(fresh);
  return `${counted(fresh.length, "puzzle")} added to your own, under Puzzles.`;
}
