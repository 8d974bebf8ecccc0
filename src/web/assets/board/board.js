// Draws a position as SVG. It knows no rules.

import { fill, refill, svg } from "../common/dom.js";
import { stackInWords } from "../common/words.js";
import { claimMarks, roadMark, suggestionMark, verdictMark } from "./marks.js";
import { animate } from "./motion.js";
import { pile } from "./pieces.js";

/** @import { Frame } from "../calls/types.js" */

/**
 * @typedef {object} Decor
 * @property {boolean} [flipped]
 * @property {import("./marks.js").Suggestion} [suggestion]
 * @property {{text: string, grade: string}} [verdict] On the last move.
 * @property {import("../calls/types.js").Claim[]} [claims]
 * @property {string[]} [targets] Where a piece may be dropped.
 * @property {{square: string, pieces: number}} [lifted]
 */

const FILES = "abcdefgh";

export class Board {
  #ground = svg("g", { "aria-hidden": "true" });
  #tiles = svg("g");
  #road = svg("g", { class: "overlay" });
  #ghost = svg("g", { class: "overlay ghost" });
  #piles = svg("g", { class: "overlay", "aria-hidden": "true" });
  #marks = svg("g", { class: "overlay", "aria-hidden": "true" });
  /** @type {Frame | null} */
  #shown = null;
  #flipped = false;
  element = svg(
    "svg",
    { class: "board", role: "group", "aria-label": "Tak board" },
    this.#ground,
    this.#tiles,
    this.#road,
    this.#ghost,
    this.#piles,
    this.#marks,
  );

  /**
   * The squares as they are seen, row by row from the top left.
   * @returns {string[]}
   */
  get squares() {
    const size = this.#shown?.size ?? 0;
    const squares = Array.from(
      { length: size * size },
      (_, index) => FILES[index % size] + (size - Math.floor(index / size)),
    );
    return this.#flipped ? squares.reverse() : squares;
  }

  /** @param {string} square */
  #corner = (square) => {
    const last = (this.#shown?.size ?? 0) - 1;
    const [column, row] = [FILES.indexOf(square[0]), last + 1 - Number(square[1])];
    return this.#flipped ? { x: (last - column) * 100, y: (last - row) * 100 } : { x: column * 100, y: row * 100 };
  };

  /** @param {string} square */
  #placed = (square) => `translate(${this.#corner(square).x} ${this.#corner(square).y})`;

  /**
   * @param {Frame} frame
   * @param {Decor} [decor]
   */
  show(frame, { flipped = false, suggestion, verdict, claims = [], targets = [], lifted } = {}) {
    const before = this.#shown;
    [this.#shown, this.#flipped] = [frame, flipped];
    const { size, stacks, road = [] } = frame;
    const view = [size, flipped];
    const isNewView = refill(this.#tiles, view, () => this.squares.map((square) => this.#tile(square)));
    if (isNewView) this.#drawGround(size);

    const path = frame.move?.path ?? [];
    for (const tile of this.#tiles.children) {
      const square = tile.getAttribute("data-square") ?? "";
      tile.setAttribute("aria-label", `${square}: ${stackInWords(stacks[square] ?? "")}`);
      tile.classList.toggle("last", path.includes(square));
      tile.classList.toggle("landing", path.at(-1) === square);
      tile.classList.toggle("road", road.includes(square));
      tile.classList.toggle("target", targets.includes(square));
    }

    const occupied = this.squares.filter((square) => stacks[square]);
    const drawPile = (/** @type {string} */ square) =>
      svg(
        "g",
        { "data-pile": square, transform: this.#placed(square) },
        ...pile(stacks[square], size, lifted?.square === square ? lifted.pieces : 0),
      );
    if (
      refill(this.#piles, [view, occupied.map((square) => square + stacks[square]), lifted], () =>
        occupied.map(drawPile),
      )
    ) {
      this.hover(null);
      if (before && !isNewView && Math.abs(frame.ply - before.ply) <= 1)
        animate(this.#piles, before.stacks, stacks, this.#corner);
    }
    refill(this.#road, [view, road], () => [road.length > 0 && roadMark(road, size, this.#corner)]);
    fill(
      this.#marks,
      ...claimMarks(claims, size, this.#corner),
      suggestion && suggestionMark(suggestion, frame, this.#corner),
      verdict && verdictMark(verdict, frame, this.#corner),
    );
  }

  /**
   * Shows the piece that a click would place.
   * @param {{square: string, stack: string} | null} placement
   */
  hover(placement) {
    fill(
      this.#ghost,
      placement && svg("g", { transform: this.#placed(placement.square) }, ...pile(placement.stack, 1)),
    );
  }

  /** @param {string} square */
  #tile(square) {
    const shaded = (FILES.indexOf(square[0]) + Number(square[1])) % 2 === 1;
    return svg(
      "g",
      {
        class: `square${shaded ? " shaded" : ""}`,
        "data-square": square,
        role: "button",
        transform: this.#placed(square),
      },
      svg("rect", { class: "reach", width: 100, height: 100 }),
      svg("rect", { class: "tile", x: 2, y: 2, width: 96, height: 96, rx: 7 }),
    );
  }

  /**
   * The frame and the coordinates, which take the same share of a board of any size.
   * @param {number} size
   */
  #drawGround(size) {
    const [margin, rim] = [size * 4.4, size * 2.4];
    const whole = { x: -margin, y: -rim, width: size * 100 + margin + rim, height: size * 100 + margin + rim };
    this.element.setAttribute("viewBox", Object.values(whole).join(" "));
    const labels = svg("g", { class: "coordinates", "font-size": size * 2.9 });
    for (let index = 0; index < size; index++) {
      const { x, y } = this.#corner(FILES[index] + (index + 1));
      labels.append(
        svg("text", { x: -margin / 2 + 1, y: y + 50 + size }, String(index + 1)),
        svg("text", { x: x + 50, y: size * 100 + margin * 0.66 }, FILES[index]),
      );
    }
    fill(this.#ground, svg("rect", { ...whole, class: "frame", rx: size * 2.2 }), labels);
  }
}
