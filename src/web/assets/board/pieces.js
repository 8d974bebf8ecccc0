// Draws pieces and stacks, in a square 100 units wide.

import { svg } from "../common/dom.js";
import { piecesOf } from "../common/frames.js";

export const LETTERS = { flat: "", wall: "S", capstone: "C" };

const WIDTH = 60;
const FULL_FACE = 50;
const THICKEST_LAYER = 11;
const LIFT = 11;
const MOST_BURIED_SHOWN = 9;

/** @param {string} owner `1` or `2`. */
const colour = (owner) => (owner === "1" ? "white" : "black");

/**
 * One piece, seen from above and in front.
 * @param {string} owner
 * @param {string} kind `S`, `C`, or nothing for a flat.
 * @param {number} y The middle of what it rests on.
 * @param {{face: number, layer: number, scale: number}} measures Of a flat's top and edge, and of a wall or capstone.
 */
function piece(owner, kind, y, { face, layer, scale }) {
  const group = svg("g", { class: `piece ${colour(owner)}` });
  if (!kind) {
    const slab = { x: 50 - WIDTH / 2, y: y - face / 2 - layer, width: WIDTH, rx: Math.min(7, face / 4) };
    group.append(
      svg("rect", { ...slab, class: "side", height: face + layer }),
      svg("rect", { ...slab, class: "face", height: face }),
    );
    return group;
  }
  const shapes =
    kind === "S"
      ? [
          svg("path", { class: "side", d: "M-27 -20v30l10 7l44 -22v-30z" }),
          svg("path", { class: "face", d: "M-27 -20l10 7l44 -22l-10 -7z" }),
        ]
      : [
          svg("path", { class: "side", d: "M-23 2c0-12 11-14 12-26h22c1 12 12 14 12 26a23 14 0 0 1 -46 0z" }),
          svg("circle", { class: "face", cy: -27, r: 16 }),
        ];
  group.append(svg("g", { transform: `translate(50 ${y}) scale(${scale})` }, ...shapes));
  return group;
}

/**
 * The pieces of one square, each with its `data-level` from 0 at the bottom. Those that can be carried share
 * the whole height, so that their order shows on a small screen. The rest stand beside them in a thin column.
 * @param {string} stack
 * @param {number} carryLimit
 * @param {number} [lifted] How many of the top pieces are in the air.
 */
export function pile(stack, carryLimit, lifted = 0) {
  const { owners, kind } = piecesOf(stack);
  const buried = Math.max(0, owners.length - carryLimit);
  const flats = owners.length - buried - (kind ? 1 : 0);
  const layer = Math.min(THICKEST_LAYER, (kind ? 64 : 73) / flats);
  const face = Math.min(FULL_FACE, Math.max(14, (kind ? 76 : 89) - flats * layer));
  const scale = Math.max(0.66, 1 - flats * 0.07);
  const ground = flats ? Math.min(95 - face / 2, 50 + (flats * layer) / 2 + (kind ? 9 : 0)) : 63;
  const nodes = owners.slice(buried).map((owner, place) => {
    const level = buried + place;
    const inAir = level >= owners.length - lifted;
    const node = piece(owner, place === flats ? kind : "", ground - place * layer - (inAir ? LIFT : 0), {
      face,
      layer,
      scale,
    });
    node.classList.toggle("lifted", inAir);
    node.dataset.level = String(level);
    return node;
  });
  const column = owners.slice(Math.max(0, buried - MOST_BURIED_SHOWN), buried).map((owner, place) => {
    return svg("rect", {
      class: `buried ${colour(owner)}`,
      x: 6,
      y: 87 - place * 8.5,
      width: 10,
      height: 7.5,
      rx: 1.5,
    });
  });
  const height = owners.length > 2 && svg("text", { class: "height", x: 89, y: 94 }, String(owners.length));
  return [...column, ...nodes, height];
}

/**
 * One piece by itself, to stand in a line of text.
 * @param {string} stack Such as `1`, `2S` or `1C`.
 */
export function pieceIcon(stack) {
  return svg("svg", { class: "piece-icon", viewBox: "14 14 72 72", "aria-hidden": "true" }, ...pile(stack, 1));
}
