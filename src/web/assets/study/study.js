// One game under review, with the engine: the review as it runs, moves tried on the board, and what can be done with the result.

import { call } from "../calls/engine.js";
import { button, download, html, refill } from "../common/dom.js";
import { Errand } from "../common/errand.js";
import { movesOf, unfold } from "../common/frames.js";
import { addressOf, notePlace } from "../common/place.js";
import { counted } from "../common/words.js";
import { Cursor } from "../review/cursor.js";
import { ReviewView } from "../review/view.js";
import { keepGame } from "../store/library.js";
import { addPuzzles } from "../store/puzzles.js";
import { LiveLines } from "./live-lines.js";
import { mistakesOf } from "./practice.js";

/** @import { Choice, Game, ReviewProgress } from "../calls/types.js" */

export class Study {
  #onChange = () => this.#render();
  #reviewing = new Errand(this.#onChange);
  #trying = new Errand(this.#onChange);
  #listing = new Errand(this.#onChange);
  #lines = new LiveLines(this.#onChange, (moves, played) => this.#try(moves, played));
  /** @type {ReviewProgress | null} */
  #progress = null;
  #legal = { key: "", choices: /** @type {Choice[]} */ ([]) };
  #notice = "";

  /**
   * @param {import("../board/table.js").Table} table
   * @param {import("../store/library.js").Kept} kept
   * @param {Game} game
   */
  constructor(table, kept, game) {
    this.kept = kept;
    this.view = new ReviewView(table);
    this.view.slots.lines.append(this.#lines.element);
    this.view.slots.away.append(html("a", { href: addressOf("review", { open: "1" }) }, "Other games"));
    this.cursor = new Cursor(kept.id, game, () => {
      this.#trying.cancel();
      this.#render();
    });
    this.cursor.review = kept.reviewed?.review ?? null;
    if (!kept.reviewed && this.cursor.frames.length > 1) this.#review(false);
  }

  /** @param {import("../common/place.js").Place} place */
  enter(place) {
    const { cursor } = this;
    const wanted = cursor.restore(place);
    this.#trying.cancel();
    if (wanted) {
      this.#trying.run(async (signal) => {
        const frames = await this.#trace(wanted.from, wanted.moves, signal);
        cursor.line = { from: wanted.from, frames, played: Math.max(1, Math.min(frames.length, wanted.played)) };
      }, "The line in the address cannot be shown.");
    }
    this.#render();
  }

  /** The review goes on while another view is shown. */
  leave() {
    this.#lines.stop();
    this.#trying.cancel();
  }

  close() {
    this.leave();
    this.#reviewing.cancel();
    this.#listing.cancel();
  }

  /** @param {boolean} deep */
  #review(deep) {
    this.#progress = null;
    this.#reviewing.run(async (signal) => {
      const reviewed = await call("review", { ptn: this.kept.ptn, deep }, signal, {
        onProgress: (progress) => {
          this.#progress = progress;
          this.#render();
        },
      });
      [this.kept.reviewed, this.cursor.review] = [reviewed, reviewed.review];
      keepGame(this.kept, this.kept.side, reviewed);
    }, "The review did not finish.");
    this.#render();
  }

  /**
   * @param {number} from
   * @param {string[]} moves
   * @param {AbortSignal} signal
   */
  async #trace(from, moves, signal) {
    const path = { start: this.cursor.game.start, moves: [...movesOf(this.cursor.frames).slice(0, from), ...moves] };
    return unfold(await call("trace", { path, from }, signal)).slice(1);
  }

  /**
   * Plays on from the position on show.
   * @param {string[]} moves
   * @param {number} played
   */
  #try(moves, played) {
    const { cursor } = this;
    const { line, ply, frames } = cursor;
    const next = line ? line.frames[line.played] : frames[ply + 1];
    if (moves.length === 1 && moves[0] === next?.move?.ptn) return cursor.step(1);
    const [from, before] = line ? [line.from, movesOf(line.frames).slice(0, line.played)] : [ply, []];
    this.#trying.run(async (signal) => {
      cursor.enter({ from, frames: await this.#trace(from, [...before, ...moves], signal) }, before.length + played);
    }, `${moves[0]} has not been played.`);
  }

  /** @param {number} ply */
  #retry(ply) {
    notePlace("review", this.cursor.place, false);
    location.hash = addressOf("review", { game: this.kept.id, retry: String(ply) });
  }

  #actions() {
    const { reviewed, side } = this.kept;
    const mistakes = mistakesOf(this.cursor, side);
    const say = (/** @type {string} */ notice) => {
      this.#notice = notice;
      this.#render();
    };
    const keep = () => say(addPuzzles(mistakes.map(({ puzzle }) => puzzle)));
    const save = () => {
      download("waystone-review.ptn", reviewed?.ptn ?? this.kept.ptn);
      say(reviewed?.warning ?? "");
    };
    return [
      mistakes.length > 0 &&
        button(
          `Retry ${side === undefined ? "" : "your "}${counted(mistakes.length, "mistake")}`,
          () => this.#retry(mistakes[0].ply),
          { class: "primary" },
        ),
      mistakes.length > 0 && button("Keep as puzzles", keep),
      reviewed &&
        !reviewed.deep &&
        !this.#reviewing.isBusy &&
        button("Look deeper", () => this.#review(true), { title: "Reviews again, for five times as long" }),
      button("Download", save, { title: "The game as PTN, with the review’s marks, comments and lines" }),

      this.#notice && html("p", { class: "notice", role: "status" }, this.#notice),
    ];
  }

  #render() {
    const { cursor, view } = this;
    if (!view.element.isConnected) return;
    const { path, frame, line } = cursor;
    const key = JSON.stringify(path.moves);
    if (key !== this.#legal.key) {
      const legal = (this.#legal = { key, choices: /** @type {Choice[]} */ ([]) });
      this.#listing.run(
        async (signal) => void (legal.choices = await call("choices", path, signal)),
        "Moves cannot be tried.",
      );
    }
    this.#lines.follow(frame.ending ? null : path, frame.ply % 2, line !== null || cursor.frames.length === 1);
    view.show(cursor, {
      scene: { side: this.kept.side, choices: this.#legal.choices, onMove: (choice) => this.#try([choice.ptn], 1) },
      chances: this.#progress?.chances,
      outlook: this.#lines.found?.lines[0],
      retry: () => this.#retry(cursor.ply),
    });

    const { done = 0, total = 1, chances = [] } = this.#progress ?? {};
    const { isBusy } = this.#reviewing;
    const failed = [this.#reviewing, this.#trying, this.#listing].find((errand) => errand.error);
    refill(view.slots.progress, [isBusy && done, failed?.error], () => [
      isBusy &&
        html(
          "label",
          {},
          chances.length < cursor.frames.length ? "Going through the game…" : "Checking the doubtful moves…",
          html("progress", { value: done, max: total }),
        ),
      failed?.alert(),
    ]);
    refill(view.slots.actions, [isBusy, this.kept.reviewed?.deep, this.#notice], () => this.#actions());
  }
}
