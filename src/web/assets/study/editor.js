// Sets up a position. It only writes the PTN, and the engine says whether that can be played.

import { pieceIcon } from "../board/pieces.js";
import { button, html, menu, refill } from "../common/dom.js";
import { SIDES, SIZES, stackInWords } from "../common/words.js";
import { komiField } from "./forms.js";

/** @import { Frame } from "../calls/types.js" */

const BRUSHES = ["1", "1S", "1C", "2", "2S", "2C", ""];

export class Editor {
  #brushes = html("div", { class: "row brushes", role: "group", "aria-label": "What a tap does" });
  /** For the owner's word on a position that was refused. */
  alerts = html("div");
  #table;
  /** @type {Frame} */
  #frame;
  #brush = "1";
  #komi;
  #side;
  /** By tag, such as `Flats1`. */
  #reserves;

  /**
   * @param {import("../board/table.js").Table} table
   * @param {Frame} frame
   * @param {string} start The tags of the game that it is from.
   * @param {(ptn: string) => void} onDone
   */
  constructor(table, frame, start, onDone) {
    this.#table = table;
    this.#frame = { size: frame.size, komi: 0, ply: frame.ply, stacks: frame.stacks, players: [] };
    this.#komi = komiField(frame.komi);
    const sides = SIDES.map((side, index) => /** @type {[string, string]} */ ([`${index + 1}`, `${side} to move`]));
    this.#side = menu("Side to move", sides, `${(frame.ply % 2) + 1}`, () => {});
    this.#reserves = SIDES.flatMap((side, index) =>
      Object.entries({ Flats: "stones", Caps: "capstones" }).map(([tag, pieces]) => {
        const value = start.match(`\\[${tag}${index + 1}? "(\\d+)"`)?.[1];
        const field = html("input", { type: "number", min: 0, placeholder: "Usual", value });
        return { tag: `${tag}${index + 1}`, field, label: html("label", {}, `${side}’s ${pieces}`, field) };
      }),
    );
    const sizes = SIZES.map((size) => /** @type {[string, string]} */ ([`${size}`, `${size}×${size}`]));
    this.element = html(
      "div",
      { class: "card editor" },
      html("h2", {}, "Set up a position"),
      this.#brushes,
      html(
        "div",
        { class: "row" },
        menu("Size", sizes, `${frame.size}`, (size) => this.#change({ size: Number(size) })),
        this.#side,
        button("Clear", () => this.#change({ stacks: {}, ply: 0 })),
      ),
      html(
        "div",
        { class: "fields" },
        html("label", {}, "Komi", this.#komi),
        ...this.#reserves.map(({ label }) => label),
      ),
      html(
        "small",
        { class: "faint" },
        "A tap adds the piece on top. Stones and capstones are counted with those on the board.",
      ),
      this.alerts,
      html(
        "div",
        { class: "row" },
        button("Analyse", () => onDone(this.#ptn()), { class: "primary" }),
      ),
    );
  }

  /** @param {Partial<Frame>} change */
  #change(change) {
    this.#frame = { ...this.#frame, ...change };
    this.render();
  }

  /**
   * Nothing stands on a wall or a capstone, so a new piece takes its place.
   * @param {string} square
   */
  #tap(square) {
    const { stacks } = this.#frame;
    const stack = (stacks[square] ?? "").replace(this.#brush ? /.[SC]$/ : /.[SC]?$/, "") + this.#brush;
    this.#change({ stacks: { ...stacks, [square]: stack } });
  }

  #ptn() {
    const { size, stacks, ply } = this.#frame;
    const files = [..."abcdefgh".slice(0, size)];
    const board = files.map((_, row) => files.map((file) => stacks[file + (size - row)] || "x").join()).join("/");
    // Move 1 is the swap, which only an empty board with White to move has still to play.
    const number = /[12]/.test(board) || this.#side.value === "2" ? Math.max(2, Math.floor(ply / 2) + 1) : 1;
    const tags = [
      ["TPS", `${board} ${this.#side.value} ${number}`],
      ["Komi", this.#komi.value],
      ...this.#reserves.map(({ tag, field }) => [tag, field.value]),
    ];
    return tags.map(([tag, value]) => (value ? `[${tag} "${value}"]\n` : "")).join("");
  }

  render() {
    this.#table.show({ frame: this.#frame, onTap: (square) => this.#tap(square) });
    refill(this.#brushes, this.#brush, () =>
      BRUSHES.map((brush) => {
        const choose = () => {
          this.#brush = brush;
          this.render();
        };
        const name = brush ? stackInWords(brush) : "Take off";
        const pressed = String(brush === this.#brush);
        return button(brush ? pieceIcon(brush) : name, choose, {
          "aria-label": name,
          title: name,
          "data-role": name,
          "aria-pressed": pressed,
        });
      }),
    );
  }
}
