// A game's moves in two columns, to click through.

import { button, html, refill } from "./dom.js";
import { moverOf } from "./words.js";

/** @import { Frame } from "../calls/types.js" */
/** @typedef {{marks?: string, grade?: string, note?: string}} Gloss What stands beside a move. */

export class MoveList {
  element = html("ol", { class: "moves", "aria-label": "Moves" });
  #onPick;
  #current = -1;

  /** @param {(index: number) => void} onPick Gets the index of the position after the move. */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /**
   * @param {Frame[]} frames From the start on.
   * @param {number} current
   * @param {Gloss[]} [glosses] For each frame.
   */
  show(frames, current, glosses = []) {
    const list = this.element;
    const isNew = refill(list, [frames[0].ply, frames.map((frame) => frame.move?.ptn), glosses], () =>
      this.#rows(frames, glosses),
    );
    if (!isNew && current === this.#current) return;
    this.#current = current;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const move = list.querySelectorAll("button")[current - 1];
    move?.setAttribute("aria-current", "step");
    // Only the list scrolls: `scrollIntoView` would move the page too.
    const top = move?.offsetTop ?? 0;
    if (top < list.scrollTop || top + 40 > list.scrollTop + list.clientHeight)
      list.scrollTop = top - list.clientHeight / 2;
  }

  /**
   * @param {Frame[]} frames
   * @param {Gloss[]} glosses
   */
  #rows(frames, glosses) {
    /** @type {HTMLElement[]} */
    const rows = [];
    frames.forEach((frame, index) => {
      if (index === 0) return;
      if (index === 1 || moverOf(frame) === 0)
        rows.push(html("li", {}, html("span", {}, String(Math.ceil(frame.ply / 2)))));
      if (index === 1 && moverOf(frame) === 1) rows[0].append(html("span", {}, "…"));
      const { marks = "", grade, note } = glosses[index] ?? {};
      const label = [`${frame.move?.ptn}${marks}`, note && html("small", {}, note)];
      rows[rows.length - 1].append(button(label, () => this.#onPick(index), { class: grade, title: note ?? grade }));
    });
    return rows;
  }
}

/**
 * The moves of a line as buttons in a row.
 * @param {string[]} moves
 * @param {(count: number) => void} onPick Gets the number of moves to play.
 * @param {number} [played]
 */
export function moveChips(moves, onPick, played = 0) {
  const chips = moves.map((move, index) =>
    button(move, () => onPick(index + 1), { "aria-current": index + 1 === played && "step" }),
  );
  return html("span", { class: "chips" }, ...chips);
}
