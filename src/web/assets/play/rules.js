// Shows the rules, and draws their pictures from the markup's `data-board`: ranks from the top down, as in TPS.

import { Board } from "../board/board.js";
import { pieceIcon } from "../board/pieces.js";
import { byId, fill } from "../common/dom.js";

/** @param {DOMStringMap} picture */
function draw({ board = "", road, path }) {
  const ranks = board.split("/").map((rank) => rank.split(","));
  const size = ranks.length;
  const squares = ranks.flatMap((rank, row) =>
    rank.map((stack, file) => ["abcdefgh"[file] + (size - row), stack === "x" ? "" : stack]),
  );
  const drawing = new Board();
  const move = path ? { ptn: "", path: path.split(" ") } : undefined;
  drawing.show({
    size,
    komi: 0,
    ply: 0,
    players: [],
    stacks: Object.fromEntries(squares),
    road: road?.split(" "),
    move,
  });
  drawing.element.setAttribute("aria-hidden", "true");
  return drawing.element;
}

export function showRules() {
  const dialog = byId("rules", HTMLDialogElement);
  for (const node of dialog.querySelectorAll("span")) {
    if (node.dataset.board) fill(node, draw(node.dataset));
    if (node.dataset.piece) fill(node, pieceIcon(node.dataset.piece));
  }
  dialog.showModal();
  dialog.scrollTop = 0;
}
