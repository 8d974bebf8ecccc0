// A game against the engine. A change counts only once the rules have passed it, so all that is shown agrees with what is saved.

import { call } from "../calls/engine.js";
import { Errand, pause } from "../common/errand.js";
import { unfold } from "../common/frames.js";
import { keepGame } from "../store/library.js";
import { markSeen, onChangeElsewhere, saveGame, savedText } from "../store/saved-game.js";
import { firstGame } from "./setup.js";

/** @import { DuelState as State, Frame, SavedGame } from "../calls/types.js" */

/** A reply that comes at once is hard to tell from the move before it. */
const SHORTEST_REPLY_MS = 450;
/** The tab in which a move was made gets this long to answer it, before another steps in. */
const OTHER_TAB_MS = 5000;
const STALE = "The game had gone on in another tab. Here it is as it stands, without your last change.";
const UNSTORED = "This browser stores nothing, so a reload will lose the game.";

export class Duel {
  /** @type {(State & {game: SavedGame, frames: Frame[]}) | null} Null until the saved game has opened. */
  now = null;
  notice = "";
  isFirstVisit = false;
  errand;
  /** Counts the times that the game has come from another tab. */
  loads = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.errand = new Errand(onChange);
    this.#load("", 0);
    onChangeElsewhere(() => this.#load("The game went on in another tab, and this one has caught up.", OTHER_TAB_MS));
  }

  /**
   * @param {string} notice
   * @param {number} delay Before the engine replies.
   */
  #load(notice, delay) {
    this.loads++;
    this.errand.run(async (signal) => {
      const text = savedText();
      // A game that never opens may still be replaced, after a question.
      if (!this.now) markSeen(text);
      const saved = JSON.parse(text ?? "null");
      this.isFirstVisit = !saved;
      const game = saved ?? firstGame();
      const state = await call("duel", game, signal);
      markSeen(text);
      this.#adopt(game, state, notice, delay);
    }, "The saved game could not be opened.");
  }

  /**
   * @param {SavedGame} game
   * @param {string} [consequence] Of a failure.
   */
  change(game, consequence = "Nothing was changed.") {
    this.errand.run(async (signal) => {
      const state = await call("duel", game, signal);
      const saving = saveGame(game);
      if (saving === "stale") return this.#load(STALE, OTHER_TAB_MS);
      if (state.ending) keepGame(state.record, game.person);
      this.#adopt(game, state, saving === "refused" ? UNSTORED : "", 0);
    }, consequence);
    this.#onChange();
  }

  /** @param {string} move */
  play(move) {
    if (this.now)
      this.change({ ...this.now.game, moves: [...this.now.game.moves, move] }, `${move} has not been played.`);
  }

  /** Takes back a resignation, or else the person's last move with any reply. */
  undo() {
    if (!this.now) return;
    const { game, pliesAfterUndo } = this.now;
    this.change({
      ...game,
      resigned: undefined,
      moves: game.resigned ? game.moves : game.moves.slice(0, pliesAfterUndo ?? undefined),
    });
  }

  /**
   * @param {SavedGame} game
   * @param {State} state
   * @param {string} notice
   * @param {number} delay
   */
  #adopt(game, state, notice, delay) {
    [this.now, this.notice] = [{ ...state, game, frames: unfold(state.track) }, notice];
    if (!state.awaitsEngine) return;
    this.errand.run(async (signal) => {
      await pause(delay, signal);
      const [reply] = await Promise.all([call("reply", game, signal), pause(SHORTEST_REPLY_MS, signal)]);
      this.change({ ...game, moves: [...game.moves, reply.ptn] }, "Waystone could not move.");
    }, "Waystone could not move.");
    this.#onChange();
  }
}
