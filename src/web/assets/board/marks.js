// What is drawn over a board: a suggested move, the verdict on the last one, what a reason speaks of, and the winning road.

import { svg } from "../common/dom.js";
import { LETTERS, pile } from "./pieces.js";

/** @import { Choice, Claim, Frame } from "../calls/types.js" */
/** @typedef {(square: string) => {x: number, y: number}} Corner */

/**
 * @typedef {object} Suggestion
 * @property {Pick<Choice, "path"> & Partial<Choice>} move
 * @property {"better" | "best" | "hint"} label Written on the board, so that no mark needs a legend.
 * @property {number} side Whose piece a placement is.
 */

/**
 * Words on the edge of a square, kept within the board.
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} size Of the board: a larger one has smaller squares, and needs larger letters.
 */
function tag(text, x, y, size) {
  const [width, scale] = [Math.max(22, 12 + text.length * 8.2), 0.3 + size * 0.13];
  const reach = (width * scale) / 2;
  return svg(
    "g",
    { class: "tag", transform: `translate(${Math.max(reach, Math.min(size * 100 - reach, x))} ${y}) scale(${scale})` },
    svg("rect", { x: -width / 2, y: -11, width, height: 22, rx: 11 }),
    svg("text", { y: 5 }, text),
  );
}

/**
 * Drawn from the corner of the square that it starts on.
 * @param {ReturnType<Corner>} from
 * @param {ReturnType<Corner>} to
 */
function arrow(from, to) {
  const tip = Math.hypot(to.x - from.x, to.y - from.y) + 8;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const d = `M26 -7H${tip - 30}v-13L${tip} 0L${tip - 30} 20v-13H26z`;
  return svg("path", { class: "arrow", d, transform: `translate(50 50) rotate(${angle})` });
}

/**
 * The claims that hold after exactly these moves, from the position before the move that they explain.
 * @param {Claim[] | undefined} claims Reviews that were stored by version 0.1 have none.
 * @param {string[]} moves
 */
export const claimsAfter = (claims = [], moves) => claims.filter(({ after }) => after.join() === moves.join());

/**
 * The squares, roads and spreads that a sentence speaks of. The first matters most, and the others are fainter.
 * @param {Claim[]} claims
 * @param {number} size
 * @param {Corner} corner
 */
export function claimMarks(claims, size, corner) {
  const drawn = new Set();
  const isNew = (/** @type {string[]} */ ...shape) => !drawn.has(shape.join()) && drawn.add(shape.join());
  const marks = claims.map(({ fact, squares, road, move, arrow: ends }) => {
    // The squares that a piece is apart from lie all over the board.
    const named = [...(fact === "apart" ? squares.slice(0, 1) : squares), ...(move && !ends ? [move.slice(-2)] : [])];
    const outlines = named
      .filter((square) => isNew(square))
      .map(corner)
      .map(({ x, y }) => svg("rect", { class: "outline", x: x + 9, y: y + 9, width: 82, height: 82, rx: 8 }));
    const [from, to] = ends && isNew("spread", ...ends) ? ends.map(corner) : [];
    const spread = from && svg("g", { transform: `translate(${from.x} ${from.y})` }, arrow(from, to));
    const line = road.length > 0 && isNew("road", ...road) && roadMark(road, size, corner);
    return svg("g", { class: "claim" }, line, ...outlines, spread);
  });
  return marks.filter((mark) => mark.hasChildNodes());
}

/**
 * An outlined square with a faint piece for a placement, or an arrow for a spread.
 * @param {Suggestion} suggestion
 * @param {Frame} frame
 * @param {Corner} corner
 */
export function suggestionMark({ move: { ptn, path, piece }, label, side }, frame, corner) {
  const [from, to] = [corner(path[0]), corner(path[path.length - 1])];
  const mark = svg("g", {
    transform: `translate(${from.x} ${from.y})`,
  });
  mark.append(svg("rect", { class: "outline", x: 4, y: 4, width: 92, height: 92, rx: 8 }));
  if (piece && !frame.stacks[path[0]]) mark.append(svg("g", { class: "ghost" }, ...pile(side + 1 + LETTERS[piece], 1)));
  if (path.length > 1) mark.append(arrow(from, to));
  const words = tag(ptn ? `${label}: ${ptn}` : label, from.x + 50, from.y + (to.y > from.y ? -3 : 98), frame.size);
  return svg("g", { class: `suggestion ${label}`, "data-path": path.join(" ") }, mark, words);
}

/**
 * @param {{text: string, grade: string}} verdict
 * @param {Frame} frame
 * @param {Corner} corner
 */
export function verdictMark({ text, grade }, frame, corner) {
  const { x, y } = corner(frame.move?.path.at(-1) ?? "a1");
  return svg("g", { class: `verdict ${grade}` }, tag(text, x + 88, y + 14, frame.size));
}

/**
 * A line along the road, which runs off the board at both ends.
 * @param {string[]} road
 * @param {number} size
 * @param {Corner} corner
 */
export function roadMark(road, size, corner) {
  const points = road.map(corner).map(({ x, y }) => [x + 50, y + 50]);
  const [first, last] = [points[0], points[points.length - 1]];
  const axis = Math.abs(first[0] - last[0]) === (size - 1) * 100 ? 0 : 1;
  const beyond = (/** @type {number[]} */ point) =>
    point.map((value, index) => (index !== axis ? value : value === 50 ? -6 : value + 56));
  return svg("polyline", {
    class: "road-line",
    pathLength: 1,
    points: [beyond(first), ...points, beyond(last)].join(" "),
  });
}
