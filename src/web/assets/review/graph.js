// White's chances through a game, with the marked moves on them.

import { html, refill, svg } from "../common/dom.js";

/** @typedef {{index: number, grade: string}} Dot */

/** Keeps a dot at 0% or 100% inside the picture. */
const y = (/** @type {number} */ chances) => 7 + (100 - chances) * 0.86;

export class Graph {
  #plot = svg("g");
  #needle = svg("line", { class: "needle", y1: 0, y2: 100 });
  #drawing = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, this.#plot, this.#needle);
  element = html(
    "div",
    { id: "graph", role: "img", "aria-label": "White’s chances through the game" },
    this.#drawing,
    html("span", { class: "top" }, "White"),
    html("span", { class: "bottom" }, "Black"),
  );
  #plies = 1;
  /** @type {Dot[]} */
  #dots = [];

  /** @param {(index: number) => void} onPick */
  constructor(onPick) {
    /**
     * @param {MouseEvent} event
     * @param {number} reach In pixels: a tap this near a dot means that dot.
     */
    const pick = (event, reach) => {
      const { left, width } = this.#drawing.getBoundingClientRect();
      const index = ((event.clientX - left) / width) * this.#plies;
      const [nearest] = this.#dots
        .map((dot) => dot.index)
        .sort((one, other) => Math.abs(one - index) - Math.abs(other - index));
      onPick(Math.abs(nearest - index) * (width / this.#plies) <= reach ? nearest : Math.round(index));
    };
    // A finger that scrolls the page makes no click, and only a mouse drags.
    this.element.addEventListener("click", (event) => pick(event, 7));
    this.element.addEventListener(
      "pointermove",
      (event) => event.pointerType === "mouse" && event.buttons === 1 && pick(event, 0),
    );
  }

  /**
   * @param {number[]} chances As far as they are known.
   * @param {number} plies
   * @param {Dot[]} dots
   * @param {number} current
   */
  show(chances, plies, dots, current) {
    [this.#plies, this.#dots] = [Math.max(1, plies), dots];
    this.element.hidden = plies === 0;
    const x = (/** @type {number} */ index) => (100 * index) / this.#plies;
    for (const end of ["x1", "x2"]) this.#needle.setAttribute(end, String(x(current)));
    refill(this.#plot, [chances, plies, dots], () => {
      const curve = chances.map((value, index) => `${x(index)},${y(value)}`).join(" ");
      const end = x(Math.max(0, chances.length - 1));
      return [
        svg("polygon", { class: "for-black", points: `0,0 ${curve} ${end},0` }),
        svg("polygon", { class: "for-white", points: `0,100 ${curve} ${end},100` }),
        svg("line", { class: "even", x1: 0, x2: 100, y1: 50, y2: 50 }),
        // A round cap stays round when the picture is stretched, as a circle would not.
        ...dots.flatMap(({ index, grade }) =>
          ["rim", `dot ${grade}`].map((kind) =>
            svg("path", { class: kind, d: `M${Math.min(98.7, x(index))}  ${y(chances[index])}h0.001` }),
          ),
        ),
      ];
    });
  }
}
