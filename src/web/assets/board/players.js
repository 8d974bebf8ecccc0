// The two players' names, flat counts and reserves.

import { html } from "../common/dom.js";
import { SIDES, counted, signed } from "../common/words.js";
import { pieceIcon } from "./pieces.js";

/**
 * @param {import("../calls/types.js").Frame} frame
 * @param {string[]} names
 * @param {boolean} isOver
 */
export function playerCards(frame, names, isOver) {
  return frame.players.map(({ stones, caps, flats }, side) => {
    const toMove = !isOver && frame.ply % 2 === side;
    const komi = side === 1 && frame.komi !== 0;
    return html(
      "div",
      {
        class: `player${toMove ? " to-move" : ""}`,
        role: "group",
        "aria-label": SIDES[side] + (toMove ? ", to move" : ""),
      },
      pieceIcon(String(side + 1)),
      html("b", { title: names[side] }, names[side]),
      html(
        "span",
        { class: "count", title: `Flats on top${komi ? ", and the komi that is added to them at the end" : ""}` },
        String(flats),
        komi && html("i", {}, signed(frame.komi)),
        html("small", {}, flats === 1 && !komi ? " flat" : " flats"),
      ),
      html(
        "small",
        { class: "reserve" },
        `${counted(stones, "stone")}${caps ? `, ${counted(caps, "cap")}` : ""}`,
        html("span", {}, " left"),
      ),
    );
  });
}
