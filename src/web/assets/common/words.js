// Moves, stacks and numbers as people read them.

/** @import { Choice, Frame } from "../calls/types.js" */

export const SIDES = ["White", "Black"];
export const SIZES = [3, 4, 5, 6, 7, 8];

/**
 * @param {number} count
 * @param {string} thing
 */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {unknown} error */
export const messageOf = (error) =>
  capitalised(error instanceof Error ? error.message : String(error)).replace(/[^.?]$/, "$&.");

/**
 * The side that made the move that led to `frame`.
 * @param {Frame} frame
 */
export const moverOf = (frame) => 1 - (frame.ply % 2);

/**
 * Such as `12. c3` or `12… d4`.
 * @param {Frame} frame
 */
export const moveLabel = (frame) => `${Math.ceil(frame.ply / 2)}${moverOf(frame) ? "…" : "."} ${frame.move?.ptn}`;

/** @param {Choice} choice */
export function moveInWords({ piece, path, drops = [] }) {
  if (piece) return `a ${piece} on ${path[0]}`;
  return `from ${path[0]}, drop ${drops.map((count, step) => `${count} on ${path[step + 1]}`).join(", ")}`;
}

/**
 * From the top down, such as `white wall on black, white`.
 * @param {string} stack
 */
export function stackInWords(stack) {
  const [top, ...under] = (stack.match(/[12]/g) ?? []).reverse().map((owner) => (owner === "1" ? "white" : "black"));
  if (!top) return "empty";
  const piece = stack.endsWith("S") ? "wall" : stack.endsWith("C") ? "capstone" : "flat";
  return `${top} ${piece}${under.length ? ` on ${under.join(", ")}` : ""}`;
}

/**
 * @param {number} number
 * @param {number} [decimals]
 */
export const signed = (number, decimals) =>
  (number < 0 ? "−" : "+") + (decimals ? Math.abs(number).toFixed(decimals) : Math.abs(number));
