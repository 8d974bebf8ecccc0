// The user's own puzzles, and which puzzles are solved. Each change starts from what is stored, so tabs add to each other's.

import { counted } from "../common/words.js";
import { idOf, store, storedList } from "./storage.js";

/** @import { Puzzle } from "../calls/types.js" */

const OWN_KEY = "waystone-puzzles";
const SOLVED_KEY = "waystone-solved";
/** About 600 kB, which leaves the browser room for the saved game. */
const MOST_OWN = 2000;

/** @param {Puzzle} puzzle */
export const puzzleId = (puzzle) => idOf(puzzle.start);

/** @returns {Puzzle[]} */
export const ownPuzzles = () => storedList(OWN_KEY);

/** @returns {Set<string>} */
export const solvedIds = () => new Set(storedList(SOLVED_KEY));

/** @param {Puzzle} puzzle */
export const markSolved = (puzzle) => store(SOLVED_KEY, [...solvedIds().add(puzzleId(puzzle))]);

/** @param {Puzzle} puzzle */
export const removePuzzle = (puzzle) =>
  store(
    OWN_KEY,
    ownPuzzles().filter((own) => own.start !== puzzle.start),
  );

/**
 * @param {Puzzle[]} puzzles
 * @returns What came of it, in a sentence.
 */
export function addPuzzles(puzzles) {
  const own = ownPuzzles();
  const starts = new Set(own.map((puzzle) => puzzle.start));
  const fresh = puzzles.filter(({ start }) => !starts.has(start) && starts.add(start));
  if (fresh.length === 0) return puzzles.length > 0 ? "You already have these under Puzzles." : "No puzzle was found.";
  if (own.length + fresh.length > MOST_OWN)
    return `None was added: the page keeps up to ${MOST_OWN} puzzles of your own.`;
  if (!store(OWN_KEY, [...own, ...fresh])) return "None was added: this browser does not store them.";
  return `${counted(fresh.length, "puzzle")} added to your own, under Puzzles.`;
}
