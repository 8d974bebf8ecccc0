// The user's own puzzles, and which puzzles are solved.

import { counted } from "../common/words.js";
import { progress, puzzles } from "./shelves.js";
import { idOf } from "./storage.js";

/** @import { Puzzle } from "../calls/types.js" */

/** For this long after its solution was shown, playing that solution does not solve a puzzle. */
const REMEMBERED_MS = 24 * 60 * 60 * 1000;

/** @param {Puzzle} puzzle */
export const puzzleId = (puzzle) => idOf(puzzle.start);

export const ownPuzzles = () =>
  puzzles
    .all()
    .sort((one, other) => one.added - other.added)
    .map((own) => own.puzzle);

export const solvedIds = () => new Set(progress.all().flatMap(({ id, solved }) => (solved ? [id] : [])));

/** @param {string} id */
export const markShown = (id) => progress.put([{ ...progress.get(id), id, shown: Date.now() }]);

/**
 * @param {string} id
 * @returns Whether it counts.
 */
export function markSolved(id) {
  const { solved = false, shown = 0 } = progress.get(id) ?? {};
  if (Date.now() - shown < REMEMBERED_MS) return solved;
  progress.put([{ id, solved: true }]);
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
