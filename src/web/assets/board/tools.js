// The row under the board: the piece to place, the steps through a game, and a stack laid out in full.

import { button, html, svg } from "../common/dom.js";
import { piecesOf } from "../common/frames.js";
import { capitalised, stackInWords } from "../common/words.js";
import { LETTERS, pieceIcon } from "./pieces.js";

/** @import { Piece } from "../calls/types.js" */

export const PIECES = /** @type {Piece[]} */ (Object.keys(LETTERS));

const ICONS = {
  Start: "M6 5v14M18 6l-7 6 7 6",
  Back: "M15 5l-8 7 8 7",
  Forward: "M9 5l8 7-8 7",
  End: "M18 5v14M6 6l7 6-7 6",
  "Flip the board": "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4",
  Remove: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  Close: "M6 6l12 12M18 6L6 18",
};

/**
 * @param {keyof typeof ICONS} name
 * @param {() => void} action
 */
export function iconButton(name, action) {
  const icon = svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
  return button(icon, action, { class: "quiet", "aria-label": name, title: name });
}

/**
 * @param {number} side Whose pieces are placed.
 * @param {Piece[]} available
 * @param {Piece} chosen
 * @param {(piece: Piece) => void} choose
 */
export function pieceButtons(side, available, chosen, choose) {
  return PIECES.map((piece) =>
    button([pieceIcon(side + 1 + LETTERS[piece]), html("span", {}, capitalised(piece))], () => choose(piece), {
      "aria-pressed": String(piece === chosen),
      "aria-keyshortcuts": piece[0],
      title: `${capitalised(piece)} (${piece[0].toUpperCase()})`,
      disabled: !available.includes(piece),
    }),
  );
}

/**
 * A stack on its side, from the bottom to the top, with a gap below the pieces that can be carried.
 * @param {string} label
 * @param {string} stack
 * @param {number} carryLimit
 * @param {() => void} close
 */
export function stackStrip(label, stack, carryLimit, close) {
  const { owners, kind } = piecesOf(stack);
  const icons = owners.map((owner, level) => {
    const icon = pieceIcon(owner + (level === owners.length - 1 ? kind : ""));
    icon.classList.toggle("deep", level < owners.length - carryLimit);
    return icon;
  });
  return [
    html("b", {}, label),
    html(
      "span",
      { class: "laid-out", role: "img", "aria-label": stackInWords(stack) },
      html("small", {}, "bottom"),
      ...icons,
      html("small", {}, "top"),
    ),
    iconButton("Close", close),
  ];
}
