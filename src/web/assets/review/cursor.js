// A place in a reviewed game: one of its positions, or a line that leaves it.

import { following, movesOf, unfold } from "../common/frames.js";
import { notePlace } from "../common/place.js";

/** @import { Frame, Game, Review } from "../calls/types.js" */

export class Cursor {
  /** @type {Review | null} */
  review = null;
  /** The position of the game that is shown, or that a line returns to. */
  ply = 0;
  /** @type {{from: number, frames: Frame[], played: number} | null} */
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
    this.frames = unfold(game.track);
    this.#onMove = onMove;
  }

  get frame() {
    return this.line ? this.line.frames[this.line.played - 1] : this.frames[this.ply];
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
    const off = line && { from: String(line.from), line: movesOf(line.frames).join(" "), played: String(line.played) };
    return { game: this.id, ply: String(this.ply), ...off };
  }

  /** The better line and the refutation of the move that led to the game's position. */
  get sidelines() {
    const { ply, frames } = this;
    const fault = this.review?.positions[ply].fault;
    if (!fault) return null;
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
   * @param {{from: number, frames: Frame[]}} line
   * @param {number} played
   */
  enter({ from, frames }, played) {
    const isJump = !this.line;
    this.line = { from, frames, played: Math.max(1, Math.min(frames.length, played)) };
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
   * Returns to a place from the address. A line that the review does not hold is given back, for the rules to play.
   * @param {import("../common/place.js").Place} place
   */
  restore({ ply, from, line, played }) {
    [this.ply, this.line] = [this.#within(Number(ply)), null];
    if (!line) return null;
    const wanted = {
      from: this.#within(Number(from)),
      moves: line.split(" "),
      played: Math.trunc(Number(played)) || 1,
    };
    const known = Object.values(this.sidelines ?? {}).find(
      (known) => known.from === wanted.from && movesOf(known.frames).join(" ") === line,
    );
    if (known) this.line = { ...known, played: Math.max(1, Math.min(known.frames.length, wanted.played)) };
    return known ? null : wanted;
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
