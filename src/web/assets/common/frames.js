// Whole positions, from the differences that the calls send.

/** @import { Frame, Step, Track } from "../calls/types.js" */

/**
 * The positions that follow `frame`.
 * @param {Pick<Frame, "size" | "komi" | "stacks">} frame
 * @param {Step[]} steps
 * @returns {Frame[]}
 */
export function following({ size, komi, stacks }, steps) {
  return steps.map((step) => {
    stacks = { ...stacks, ...step.stacks };
    return { ...step, size, komi, stacks };
  });
}

/** @param {Track} track */
export const unfold = (track) => following({ ...track, stacks: {} }, track.steps);

/** @param {Frame[]} frames */
export const movesOf = (frames) => frames.flatMap((frame) => (frame.move ? [frame.move.ptn] : []));

/**
 * @param {string} [stack] As TPS spells it.
 */
export function piecesOf(stack = "") {
  return { owners: [...stack.replace(/[SC]$/, "")], kind: stack.replace(/^[12]*/, "") };
}
