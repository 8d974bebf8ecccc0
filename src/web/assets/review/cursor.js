// A place in a reviewed game: one of its positions, or a line that leaves it.

import { following, movesOf, unfold } from "../common/frames.js";
import { notePlace } from "../common/place.js";

/** @import { Frame, Game, Note, Review } from "../calls/types.js" */

/**
 * @typedef {object} Line Moves that leave the game.
 * @property {number} from The position of the game that they leave.
 * @property {Frame[]} frames
 * @property {Note[]} [notes] For each frame, unless the line is only the review's.
 */

/** @typedef {Line & {notes: Note[], shared: number, level: number}} Variation Its first frames are shared with its parent. */

let editions = 0;

const NO_NOTE = { marks: "", comments: [] };

export class Cursor {
  /** @type {Review | null} */
  review = null;
  /** @type {Frame[]} */
  frames = [];
  /** @type {Variation[]} */
  variations = [];
  /** Counts the games and reviews that it has had, as what is drawn for one must not serve the next. */
  edition = 0;
  /** The position of the game that is shown, or that a line returns to. */
  ply = 0;
  /** @type {(Line & {played: number}) | null} */
  line = null;
  #onMove;

  /**
   * @param {string} id The game's name in the address.
   * @param {Game} game
   * @param {() => void} onMove
   */
  constructor(id, game, onMove) {
    this.id = id;
    this.game = game;
    this.#onMove = onMove;
    this.change(game, null, []);
  }

  /**
   * Takes the game as it is after an edit or a review.
   * @param {Game} game
   * @param {Review | null} review
   * @param {string[]} moves To the position to show.
   */
  change(game, review, moves = this.path.moves) {
    [this.game, this.review, this.frames, this.variations] = [game, review, unfold(game.track), []];
    this.edition = ++editions;
    for (const { parent, from, steps, notes } of game.variations) {
      const above = parent === null ? { from, frames: [], notes: [], level: -1 } : this.variations[parent];
      const shared = from - above.from;
      const frames = above.frames.slice(0, shared);
      frames.push(...following(frames.at(-1) ?? this.frames[above.from], steps));
      this.variations.push({
        from: above.from,
        frames,
        notes: [...above.notes.slice(0, shared), ...notes],
        shared,
        level: above.level + 1,
      });
    }
    this.#seek(moves);
  }

  /**
   * Follows these moves from the start, as far as the game, a variation or a line of the review has them.
   * @param {string[]} moves
   */
  #seek(moves) {
    /** @type {(frames: Frame[], from: number) => number} */
    const matching = (frames, from) =>
      [...movesOf(frames), null].findIndex((move, index) => move !== moves[from + index]);
    const from = matching(this.frames, 0);
    const known = [...this.variations, ...Object.values(this.sidelines ?? {})].filter((line) => line.from <= from);
    const lines = known.map((line) => ({ ...line, played: matching(line.frames, line.from) }));
    const [longest] = lines.sort((one, other) => other.from + other.played - (one.from + one.played));
    this.line = longest && longest.from + longest.played > from ? longest : null;
    if (!this.line || this.line.notes) this.ply = from;
  }

  /** What people have written on the move on show. */
  get note() {
    return (this.line ? this.line.notes?.[this.line.played - 1] : this.game.notes[this.ply]) ?? NO_NOTE;
  }

  get frame() {
    return this.line ? this.line.frames[this.line.played - 1] : this.frames[this.ply];
  }

  /** The position before the move on show. */
  get before() {
    const { line, frames, ply } = this;
    return line ? (line.frames[line.played - 2] ?? frames[line.from]) : frames[ply - 1];
  }

  /** @returns {import("../calls/types.js").Path} */
  get path() {
    const { line, frames } = this;
    const passed = line
      ? [...frames.slice(0, line.from + 1), ...line.frames.slice(0, line.played)]
      : frames.slice(0, this.ply + 1);
    return { start: this.game.start, moves: movesOf(passed) };
  }

  /** @returns {Record<string, string>} */
  get place() {
    const { line } = this;
    const off = line && { at: this.path.moves.join(" ") };
    return { game: this.id, ply: String(this.ply), ...off };
  }

  /** The better line and the refutation of the move that led to the game's position. */
  get sidelines() {
    const { ply, frames } = this;
    const fault = this.review?.positions[ply]?.fault;
    if (!fault || ply >= frames.length) return null;
    return {
      better: { from: ply - 1, frames: following(frames[ply - 1], fault.better) },
      refutation: { from: ply, frames: following(frames[ply], fault.refutation) },
    };
  }

  /**
   * Goes to a position of the game.
   * @param {number} ply
   * @param {boolean} [isJump]
   */
  goTo(ply, isJump = false) {
    [this.ply, this.line] = [this.#within(ply), null];
    this.#moved(isJump);
  }

  /**
   * @param {Line} line
   * @param {number} played
   */
  enter({ from, frames, notes }, played) {
    const isJump = !this.line;
    this.line = { from, frames, notes, played: Math.max(1, Math.min(frames.length, played)) };
    if (notes) this.ply = from;
    this.#moved(isJump);
  }

  /** @param {number} plies */
  step(plies) {
    const { line } = this;
    if (!line) this.goTo(this.ply + plies);
    else if (line.played + plies > 0) this.enter(line, line.played + plies);
    else this.goTo(this.ply);
  }

  /**
   * Returns to a place from the address.
   * @param {import("../common/place.js").Place} place
   */
  restore({ ply, at }) {
    [this.ply, this.line] = [this.#within(Number(ply)), null];
    if (at) this.#seek(at.split(" "));
  }

  /** @param {number} ply */
  #within(ply) {
    return Math.max(0, Math.min(this.frames.length - 1, Math.trunc(ply) || 0));
  }

  /** @param {boolean} isJump */
  #moved(isJump) {
    notePlace("review", this.place, isJump);
    this.#onMove();
  }
}
