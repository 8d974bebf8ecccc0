// Makes pieces travel from where they stood, going by the heights of the stacks before and after.

import { piecesOf } from "../common/frames.js";

/** @import { Stacks } from "../calls/types.js" */

const EASING = "cubic-bezier(.3, .1, .2, 1)";

/**
 * @param {string} from
 * @param {string} to
 */
const distance = (from, to) =>
  Math.abs(from.charCodeAt(0) - to.charCodeAt(0)) + Math.abs(Number(from[1]) - Number(to[1]));

/**
 * Does nothing unless the difference is one placement, or one spread made or taken back.
 * @param {Element} piles Drawn as they stand `after`.
 * @param {Stacks} before
 * @param {Stacks} after
 * @param {(square: string) => {x: number, y: number}} corner
 */
export function animate(piles, before, after, corner) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  /** @type {string[]} */
  const departures = [];
  /** @type {{square: string, level: number}[]} */
  const arrivals = [];
  for (const square of Object.keys({ ...before, ...after })) {
    const [was, is] = [before, after].map((stacks) => piecesOf(stacks[square]).owners.length);
    for (let level = is; level < was; level++) departures.push(square);
    for (let level = was; level < is; level++) arrivals.push({ square, level });
  }
  const oneTarget = new Set(arrivals.map(({ square }) => square)).size === 1;
  const isPlacement = oneTarget && departures.length === 0;
  const isSpread = departures.length === arrivals.length && (oneTarget || new Set(departures).size === 1);
  if (!isPlacement && !isSpread) return;

  departures.sort((left, right) => distance(left, arrivals[0].square) - distance(right, arrivals[0].square));
  arrivals.forEach(({ square, level }, index) => {
    const pile = piles.querySelector(`[data-pile=${square}]`);
    const piece = pile?.querySelector(`[data-level="${level}"]`);
    if (!pile || !piece) return;
    if (isPlacement) {
      piece.animate([{ transform: "translateY(-26px)", opacity: 0, offset: 0 }], { duration: 220, easing: EASING });
      return;
    }
    const [from, to] = [corner(departures[index]), corner(square)];
    const duration = 170 + 90 * distance(departures[index], square);
    // Last in the drawing, so that it passes over the stacks on its way.
    piles.append(pile);
    piece.animate([{ transform: `translate(${from.x - to.x}px, ${from.y - to.y}px)`, offset: 0 }], {
      duration,
      easing: EASING,
    });
  });
}
