// One game under study: its review as it runs, the moves tried on the board, and what can be done with the result.

import { call } from "../calls/engine.js";
import { button, download, html, refill } from "../common/dom.js";
import { Errand } from "../common/errand.js";
import { addressOf, notePlace } from "../common/place.js";
import { counted, moveLabel } from "../common/words.js";
import { Cursor } from "../review/cursor.js";
import { ReviewView } from "../review/view.js";
import { addPuzzles } from "../store/puzzles.js";
import { Explainer } from "./explainer.js";
import { askForKomi, askForNote, showLinks } from "./forms.js";
import { LiveLines } from "./live-lines.js";
import { mistakesOf } from "./practice.js";

/** @import { Change, Choice, ReviewProgress } from "../calls/types.js" */

export class Study {
  #onChange = () => this.#render();
  #reviewing = new Errand(this.#onChange);
  #editing = new Errand(this.#onChange);
  #listing = new Errand(this.#onChange);
  #explainer = new Explainer(this.#onChange);
  #lines = new LiveLines(this.#onChange, (moves, played) => this.#try(moves.slice(0, played)));
  /** @type {{base: import("./draft.js").Base, progress?: ReviewProgress, downloads?: boolean} | null} */
  #running = null;
  #legal = { key: "", choices: /** @type {Choice[]} */ ([]) };
  #notice = "";

  /**
   * @param {import("../board/table.js").Table} table
   * @param {import("./draft.js").Draft} draft
   */
  constructor(table, draft) {
    this.draft = draft;
    this.view = new ReviewView(table);
    this.view.slots.lines.append(this.#lines.element);
    this.view.slots.away.append(html("a", { href: addressOf("review", { open: "1" }) }, "Other games"));
    this.cursor = new Cursor(draft.kept.id, draft.opened.game, this.#onChange);
    this.cursor.review = draft.base.review ?? null;
    if (!this.cursor.review && this.cursor.frames.length > 1 && !draft.kept.edited) this.#review(false);
  }

  /** @param {import("../common/place.js").Place} place */
  enter(place) {
    this.cursor.restore(place);
    this.#render();
  }

  /** The review goes on while another view is shown. */
  leave() {
    this.#lines.stop();
    this.#explainer.follow(null);
  }

  close() {
    this.leave();
    this.#reviewing.cancel();
    this.#listing.cancel();
  }

  /** @param {boolean} deep */
  #review(deep) {
    this.#reviewing.run(async (signal) => {
      const { base } = this.draft;
      this.#running = { base };
      const onProgress = (/** @type {ReviewProgress} */ progress) => {
        if (this.#running) this.#running.progress = progress;
        this.#render();
      };
      const reviewed = await call("review", { ptn: base.ptn, deep }, signal, { onProgress });
      await this.draft.adopt(base, { ...reviewed, deep });
      const downloads = this.#running?.downloads;
      this.#running = null;
      this.#follow();
      if (downloads) this.#download();
    }, "The review did not finish.");
    this.#render();
  }

  /**
   * Shows the draft as it now is.
   * @param {string[]} [moves] To the position to show, if not the present one.
   */
  #follow(moves) {
    const { base, opened } = this.draft;
    if (this.#running && this.#running.base !== base) {
      this.#reviewing.cancel();
      [this.#running, this.#notice] = [null, ""];
    }
    this.cursor.change(opened.game, base.review ?? null, moves);
    if (this.view.element.isConnected) notePlace("review", this.cursor.place, false);
  }

  /**
   * @param {string[]} at The moves to the position, as it was when the user acted.
   * @param {Change} change
   * @param {string} [consequence] Of a failure.
   */
  #edit(at, change, consequence = "Nothing was changed.") {
    const from = this.cursor.path.moves.join();
    this.#editing.run(async () => {
      await this.draft.edit({ at, change });
      this.#follow(from === this.cursor.path.moves.join() ? at : undefined);
    }, consequence);
  }

  /**
   * Plays on from the position on show. A game that is reviewed or has no last word is not made longer.
   * @param {string[]} moves
   */
  #try(moves) {
    const { cursor, draft } = this;
    const isOpenEnded = !draft.base.review && !this.#running && draft.kept.edited;
    this.#edit([...cursor.path.moves, ...moves], isOpenEnded ? "extend" : "play", `${moves[0]} has not been played.`);
  }

  /** @param {number} ply */
  #retry(ply) {
    notePlace("review", this.cursor.place, false);
    location.hash = addressOf("review", { game: this.cursor.id, retry: String(ply) });
  }

  /** @param {string} notice */
  #say(notice) {
    this.#notice = notice;
    this.#render();
  }

  #download() {
    if (this.#running && this.#reviewing.isBusy) {
      this.#running.downloads = true;
      return this.#say("The download starts when the review is done.");
    }
    download("waystone-review.ptn", this.draft.opened.ptn);
    this.#say(this.draft.opened.warning ?? "");
  }

  #share() {
    const { moves } = this.cursor.path;
    // PTN Ninja counts plies along the main line.
    const ply = this.cursor.line?.from ?? moves.length;
    this.#editing.run(async (signal) => {
      const link = await call("pack", { ptn: this.draft.opened.ptn }, signal);
      const here = new URL(addressOf("review", { link, at: moves.join(" ") }), location.href).href;
      await showLinks(here, `https://ptn.ninja/${link}&ply=${ply ? `${ply - 1}!` : 0}`);
    }, "The link was not shared.");
  }

  /** What can be done with the move on show. */
  #tools() {
    const { path, frame, line, note } = this.cursor;
    const comment = async () => {
      const written = await askForNote(note, frame.move && moveLabel(frame));
      if (written) this.#edit(path.moves, { note: written });
    };
    const undo = () => this.#editing.run(() => this.draft.undo().then(() => this.#follow()), "Nothing was undone.");
    return [
      button("Comment", comment, { title: "Writes on this move, or marks it" }),
      line &&
        button("Promote", () => this.#edit(path.moves, "promote"), {
          title: "Puts this line in place of the one that it leaves",
        }),
      button("Delete", () => this.#edit(path.moves, "delete"), {
        title: "Removes this move and all after it",
        disabled: line ? !line.notes : !frame.move,
      }),
      button("Undo", undo, { title: "Takes back the last change to the study", disabled: !this.draft.canUndo }),
    ];
  }

  #actions() {
    const { kept, base } = this.draft;
    const mistakes = mistakesOf(this.cursor, kept.side);
    const changeKomi = async () => {
      const komi = await askForKomi(this.cursor.frame.komi);
      if (komi === null) return;
      const wasReviewed = Boolean(this.draft.base.review || this.#running);
      this.#editing.run(async () => {
        await this.draft.edit({ at: [], change: { komi } });
        this.#follow();
        if (wasReviewed && !this.draft.base.review && !this.#running) this.#review(false);
      }, "The komi was not changed.");
    };
    const canReview = !this.#reviewing.isBusy && this.cursor.frames.length > 1;
    return [
      mistakes.length > 0 &&
        button(
          `Retry ${kept.side === undefined ? "" : "your "}${counted(mistakes.length, "mistake")}`,
          () => this.#retry(mistakes[0].ply),
          { class: "primary" },
        ),
      mistakes.length > 0 &&
        button("Keep as puzzles", () => this.#say(addPuzzles(mistakes.map(({ puzzle }) => puzzle)))),
      canReview && !base.review && button("Review the moves", () => this.#review(false), { class: "primary" }),
      canReview &&
        base.review &&
        !base.deep &&
        button("Look deeper", () => this.#review(true), { title: "Reviews again, at 1.25 seconds a position" }),
      button("Download", () => this.#download(), {
        title: "The study as PTN, with the review’s marks, comments and lines",
      }),
      button("Share", () => this.#share()),
      button("Komi", changeKomi),
      button("Edit board", () => (location.hash = addressOf("review", { edit: "this" })), {
        title: "Sets up a position, starting from this one",
      }),
      this.#notice && html("p", { class: "notice", role: "status" }, this.#notice),
    ];
  }

  #render() {
    const { cursor, view, draft } = this;
    if (!view.element.isConnected) return;
    const { path, frame, line } = cursor;
    const key = JSON.stringify(path);
    if (key !== this.#legal.key) {
      const legal = (this.#legal = { key, choices: /** @type {Choice[]} */ ([]) });
      this.#listing.run(
        async (signal) => void (legal.choices = await call("choices", path, signal)),
        "Moves cannot be tried.",
      );
    }
    const { done = 0, total = 1, chances = [] } = this.#running?.progress ?? {};
    const { isBusy } = this.#reviewing;
    const isOffGame = line !== null || !(cursor.review || isBusy);
    this.#lines.follow(path, frame, isOffGame);
    // The review's own lines keep its reason, which they are there to show.
    const explained = this.#explainer.follow(isOffGame && frame.move && (!line || line.notes) ? path : null);
    view.show(cursor, {
      scene: { path, side: draft.kept.side, choices: this.#legal.choices, onMove: (choice) => this.#try([choice.ptn]) },
      chances,
      explained,
      outlook: this.#lines.found?.lines[0],
      retry: () => this.#retry(cursor.ply),
      isRecalled: Boolean(cursor.review) && draft.base.deep === undefined,
    });

    const failed = [this.#reviewing, this.#editing, this.#listing, this.#explainer.errand].find(
      (errand) => errand.error,
    );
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
    refill(view.slots.tools, [key, cursor.edition, draft.canUndo, Boolean(line)], () => this.#tools());
    refill(view.slots.actions, [isBusy, cursor.edition, this.#notice], () => this.#actions());
  }
}
