// Turns clicks and keys on a board into taps on its squares. The board is one stop for Tab, and the arrow keys move over it.

/** @import { Board } from "./board.js" */

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Event} event */
const squareOf = ({ target }) =>
  (target instanceof Element && target.closest("[data-square]")?.getAttribute("data-square")) || null;

export class BoardInput {
  #board;
  #cursor = "";
  /** Where the arrow keys mostly step through a game, a click should not take them over. */
  clickFocuses = true;

  /**
   * @param {Board} board
   * @param {(square: string) => void} onTap
   * @param {(square: string | null) => void} onHover
   */
  constructor(board, onTap, onHover) {
    this.#board = board;
    const { element } = board;
    element.addEventListener("mousedown", (event) => event.preventDefault());
    element.addEventListener("click", (event) => {
      const square = squareOf(event);
      if (!square) return;
      element.classList.remove("keyed");
      this.#cursor = square;
      if (this.clickFocuses) this.focus();
      else if (document.activeElement instanceof HTMLElement || document.activeElement instanceof SVGElement)
        document.activeElement.blur();
      onTap(square);
    });
    element.addEventListener("pointerover", (event) => onHover(event.pointerType === "mouse" ? squareOf(event) : null));
    element.addEventListener("pointerleave", () => onHover(null));
    document.addEventListener("keydown", () => element.classList.add("keyed"));
    element.addEventListener("keydown", (event) => {
      const [square, arrow] = [squareOf(event), ARROWS[event.key]];
      if (!square || event.altKey || event.ctrlKey || event.metaKey) return;
      if (arrow) this.#move(square, arrow);
      else if (event.key === "Enter" || event.key === " ") onTap(square);
      else return;
      event.preventDefault();
    });
  }

  /**
   * @param {string} square
   * @param {number[]} step
   */
  #move(square, [right, down]) {
    const { squares } = this.#board;
    const [size, index] = [Math.sqrt(squares.length), squares.indexOf(square)];
    const within = (/** @type {number} */ value) => Math.max(0, Math.min(size - 1, value));
    this.#cursor = squares[within(Math.floor(index / size) + down) * size + within((index % size) + right)];
    this.focus();
  }

  /** Makes one square the stop for Tab, and returns it. Call it after the board is drawn. */
  refresh() {
    const { squares, element } = this.#board;
    if (!squares.includes(this.#cursor)) this.#cursor = squares[Math.floor(squares.length / 2)];
    const tiles = [...element.querySelectorAll("g[data-square]")];
    for (const tile of tiles)
      tile.setAttribute("tabindex", tile.getAttribute("data-square") === this.#cursor ? "0" : "-1");
    return tiles[squares.indexOf(this.#cursor)];
  }

  focus() {
    const tile = this.refresh();
    if (tile instanceof SVGElement) tile.focus({ preventScroll: true });
  }
}
