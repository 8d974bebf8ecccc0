// Builds a spread one tap at a time, by narrowing down the list of legal moves.

/** @import { Choice } from "../calls/types.js" */

/**
 * @typedef {object} Spread A spread in the making.
 * @property {string[]} path The squares so far, from the origin on.
 * @property {number[]} drops The pieces left on each square after the origin.
 * @property {number} hand The pieces still in the air, above the last square.
 */

/** @param {number[]} [numbers] */
const sum = (numbers = []) => numbers.reduce((total, number) => total + number, 0);

/**
 * The legal moves that a spread can still become.
 * @param {Spread} spread
 * @param {Choice[]} choices
 */
export function completions({ path, drops, hand }, choices) {
  return choices.filter(
    ({ path: whole, drops: all = [] }) =>
      sum(all) === sum(drops) + hand &&
      path.every((square, step) => whole[step] === square) &&
      drops.every((drop, step) => (step === drops.length - 1 ? all[step] >= drop : all[step] === drop)),
  );
}

/**
 * Picks up as much of a stack as can be spread.
 * @param {string} square
 * @param {Choice[]} choices
 * @returns {Spread | null}
 */
export function lift(square, choices) {
  const hand = Math.max(0, ...choices.filter((choice) => choice.path[0] === square).map((choice) => sum(choice.drops)));
  return hand > 0 ? { path: [square], drops: [], hand } : null;
}

/**
 * Drops one piece on a square, if that can lead to a legal move.
 * @param {Spread} spread
 * @param {string} square
 * @param {Choice[]} choices
 * @returns {Spread | null}
 */
export function drop({ path, drops, hand }, square, choices) {
  const stays = square === path.at(-1);
  const attempts = stays
    ? [{ path, drops: drops.map((count, step) => count + Number(step === drops.length - 1)), hand: hand - 1 }]
    : [{ path: [...path, square], drops: [...drops, 1], hand: hand - 1 }];
  // A tap on a wall beside a capstone's stack can only mean the capstone alone.
  if (!stays && drops.length === 0) attempts.push({ path: [...path, square], drops: [1], hand: 0 });
  return attempts.find((next) => sum(next.drops) + next.hand > 0 && completions(next, choices).length > 0) ?? null;
}

/**
 * The squares on which the next piece may be dropped.
 * @param {Spread} spread
 * @param {Choice[]} choices
 */
export function targets(spread, choices) {
  const own = choices.filter((choice) => choice.path[0] === spread.path[0]);
  const reached = new Set(own.flatMap((choice) => choice.path));
  return [...reached].filter((square) => drop(spread, square, own));
}

/**
 * The stacks as they stand in mid-spread, with the hand on top of the last square.
 * @param {Spread} spread
 * @param {Record<string, string>} stacks
 */
export function preview({ path, drops, hand }, stacks) {
  const origin = stacks[path[0]];
  const height = origin.replace(/[SC]$/, "").length;
  let next = height - sum(drops) - hand;
  const after = { ...stacks, [path[0]]: origin.slice(0, next) };
  drops.forEach((count, step) => {
    after[path[step + 1]] = (after[path[step + 1]] ?? "") + origin.slice(next, next + count);
    next += count;
  });
  after[path[path.length - 1]] += origin.slice(next);
  return after;
}
