// A game's moves in two columns, to click through.

import { button, html, refill } from "./dom.js";
import { moveLabel, moverOf } from "./words.js";

/** @import { Frame } from "../calls/types.js" */
/** @typedef {{marks?: string, grade?: string, note?: string, isNoted?: boolean}} Gloss What stands beside a move. */

/**
 * @typedef {object} Aside A variation, in a row under the move that it stands in place of.
 * @property {number} from The index of the position of the game that it leaves.
 * @property {number} level
 * @property {{frame: Frame, gloss: Gloss, isCurrent: boolean, pick: () => void}[]} moves
 */

export class MoveList {
  element = html("ol", { class: "moves", "aria-label": "Moves", "data-repeats": true });
  #onPick;
  /** @type {Aside[]} */
  #asides = [];
  /** @type {Element | undefined} */
  #current;

  /** @param {(index: number) => void} onPick Gets the index of the position after the move. */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /**
   * @param {Frame[]} frames From the start on.
   * @param {number} current
   * @param {Gloss[]} [glosses] For each frame.
   * @param {Aside[]} [asides]
   */
  show(frames, current, glosses = [], asides = []) {
    const list = this.element;
    const written = asides.map(({ from, level, moves }) => [
      from,
      level,
      moves.map(({ frame, gloss }) => [frame.move?.ptn, gloss]),
    ]);
    // The buttons of the variations are made once, and find their moves here.
    this.#asides = asides;
    refill(list, [frames[0].ply, frames.map((frame) => frame.move?.ptn), glosses, written], () =>
      this.#rows(frames, glosses),
    );
    const aside = asides.flatMap(({ moves }) => moves).findIndex(({ isCurrent }) => isCurrent);
    const buttons = [...list.querySelectorAll(aside < 0 ? "li:not(.variation) button" : ".variation button")];
    const move = /** @type {HTMLElement | undefined} */ (buttons[aside < 0 ? current - 1 : aside]);
    if (move === this.#current) return;
    this.#current?.removeAttribute("aria-current");
    this.#current = move;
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
      rows[rows.length - 1].append(moveButton(frame.move?.ptn, glosses[index] ?? {}, () => this.#onPick(index)));
    });
    const groups = rows.map((row) => [row]);
    this.#asides.forEach(({ from, level, moves }, index) => {
      const row = html("li", { class: "variation" });
      row.style.setProperty("--level", String(level));
      moves.forEach(({ frame, gloss }, step) => {
        const label = step === 0 || moverOf(frame) === 0 ? moveLabel(frame) : frame.move?.ptn;
        row.append(moveButton(label, gloss, () => this.#asides[index].moves[step].pick()));
      });
      groups[Math.min(groups.length - 1, Math.floor((from + (frames[0].ply % 2)) / 2))].push(row);
    });
    return groups.flat();
  }
}

/**
 * @param {string | undefined} move
 * @param {Gloss} gloss
 * @param {() => void} onPick
 */
function moveButton(move, { marks = "", grade, note, isNoted }, onPick) {
  const attributes = { class: `${grade ?? ""}${isNoted ? " noted" : ""}`, title: note ?? grade };
  return button([`${move}${marks}`, note && html("small", {}, note)], onPick, attributes);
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
