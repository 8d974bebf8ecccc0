// A study as it is edited, reviewed and kept. The engine makes every change to its PTN.

import { call } from "../calls/engine.js";
import { games } from "../store/shelves.js";

/** @import { Edit, Opened, Review } from "../calls/types.js" */
/** @import { Kept } from "../store/shelves.js" */

/**
 * @typedef {object} Base A PTN that edits start from. They leave its main line alone, so its review holds for them all.
 * @property {string} ptn
 * @property {Review | null} [review]
 * @property {boolean} [deep]
 */

/** @typedef {{base: Base, edits: Edit[]}} Version */

export class Draft {
  /** @type {Version[]} The latest is last. */
  #versions;
  /** Changes take turns, so that each starts from the one before. */
  #queue = Promise.resolve();

  /**
   * @param {Kept} kept
   * @param {Opened} opened
   */
  constructor(kept, opened) {
    this.kept = kept;
    this.opened = opened;
    this.#versions = [{ base: { ptn: kept.ptn, review: kept.review ?? opened.review, deep: kept.deep }, edits: [] }];
  }

  get #latest() {
    return this.#versions[this.#versions.length - 1];
  }

  get base() {
    return this.#latest.base;
  }

  get canUndo() {
    return this.#versions.length > 1;
  }

  /** @param {Edit} edit */
  edit(edit) {
    return this.#inTurn(async (signal) => {
      const { base, edits } = this.#latest;
      const opened = await call("open", { ptn: base.ptn, edits: [...edits, edit] }, signal);
      if (opened.ptn === this.opened.ptn) return;
      this.#versions.push(
        opened.isAnotherGame ? { base: { ptn: opened.ptn }, edits: [] } : { base, edits: [...edits, edit] },
      );
      this.#keep(opened, true);
    });
  }

  undo() {
    return this.#inTurn(async (signal) => {
      const earlier = this.#versions.at(-2);
      if (!earlier) return;
      const opened = await call("open", { ptn: earlier.base.ptn, edits: earlier.edits }, signal);
      this.#versions.pop();
      this.#keep(opened, true);
    });
  }

  /**
   * Takes in a review, and makes again the edits that were made while it ran.
   * @param {Base} base What it is a review of.
   * @param {Base} reviewed
   */
  adopt(base, reviewed) {
    return this.#inTurn(async (signal) => {
      const opened =
        base === this.base && (await call("open", { ptn: reviewed.ptn, edits: this.#latest.edits }, signal));
      Object.assign(base, reviewed);
      if (opened) this.#keep(opened, false);
    });
  }

  /**
   * What another tab has made of the study comes first. A change is never cancelled, as the user has made it.
   * @param {(signal: AbortSignal) => Promise<void>} change
   */
  #inTurn(change) {
    const { signal } = new AbortController();
    const turn = this.#queue.then(async () => {
      const stored = games.get(this.kept.id);
      if (stored && stored.ptn !== this.kept.ptn) {
        const opened = await call("open", { ptn: stored.ptn }, signal);
        [this.kept, this.opened, this.#versions] = [stored, opened, new Draft(stored, opened).#versions];
      }
      await change(signal);
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /**
   * @param {Opened} opened
   * @param {boolean} isEdit
   */
  #keep(opened, isEdit) {
    const [{ review, deep }, { ptn, title }] = [this.base, opened];
    this.opened = opened;
    this.kept = { ...this.kept, ptn, review, deep, touched: Date.now(), ...(isEdit && { title, edited: true }) };
    games.put([this.kept]);
  }
}
