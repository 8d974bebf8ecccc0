// The one board that every view uses, with its players and tools. It turns taps into moves.

import { html, refill } from "../common/dom.js";
import { piecesOf } from "../common/frames.js";
import { SIDES } from "../common/words.js";
import { Board } from "./board.js";
import { BoardInput } from "./input.js";
import { LETTERS } from "./pieces.js";
import { playerCards } from "./players.js";
import { completions, drop, lift, preview, targets } from "./spread.js";
import { PIECES, iconButton, pieceButtons, stackStrip } from "./tools.js";

/** @import { Choice, Frame, Piece } from "../calls/types.js" */

/**
 * @typedef {object} Scene What a view puts on the table.
 * @property {Frame} frame
 * @property {import("../calls/types.js").Path} [path] The way there, if the position's moves are no secret.
 * @property {string[]} [names]
 * @property {number} [side] The one that sits at the bottom, until the board is flipped.
 * @property {boolean} [isOver] For an ending that is not on the board.
 * @property {Choice[]} [choices] The moves that may be made.
 * @property {(choice: Choice) => void} [onMove] Without it there are no pieces to choose from.
 * @property {(square: string) => void} [onTap] Takes the taps, in place of moves.
 * @property {number} [placer] Whose pieces the tools show, if not the mover's.
 * @property {(advice: string) => void} [onAdvice] Gets a word on a move in the making, or nothing once it is made.
 * @property {{canGoBack: boolean, canGoOn: boolean, go: (plies: number) => void}} [steps]
 * @property {boolean} [keysStep] Whether the arrow keys go on stepping after a click on the board.
 * @property {import("./marks.js").Suggestion} [suggestion]
 * @property {{text: string, grade: string}} [verdict]
 * @property {import("../calls/types.js").Claim[]} [claims] What a reason says of this position.
 */

/** @type {Record<string, number | undefined>} */
const STEP_KEYS = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };

/** @param {Frame} frame */
const identity = (frame) =>
  JSON.stringify([
    frame.size,
    frame.ply,
    Object.entries(frame.stacks)
      .filter(([, stack]) => stack)
      .sort(),
  ]);

/** @type {Frame} */
export const EMPTY_FRAME = { size: 5, komi: 0, ply: 0, stacks: {}, players: [] };

export class Table {
  #board = new Board();
  #input = new BoardInput(
    this.#board,
    (square) => this.#tap(square),
    (square) => this.#hover(square),
  );
  #players = html("div", { id: "players" });
  #pieces = html("div", { id: "pieces", role: "group", "aria-label": "The piece to place" });
  #strip = html("div", { id: "strip" });
  #steps = /** @type {const} */ (["Start", "Back", "Forward", "End"]).map((name, index) =>
    iconButton(name, () => this.#scene.steps?.go([-Infinity, -1, 1, Infinity][index])),
  );
  /** @type {Scene} */
  #scene = { frame: EMPTY_FRAME };
  #flipped = false;
  /** @type {Piece} */
  #piece = "flat";
  /** @type {import("./spread.js").Spread | null} */
  #spread = null;
  /** The square whose stack is laid out. */
  #inspected = "";
  #onShow;

  /**
   * @param {Element} panel The table is put in front of it.
   * @param {(scene: Scene) => void} [onShow]
   */
  constructor(panel, onShow) {
    this.#onShow = onShow;
    const flip = iconButton("Flip the board", () => {
      this.#flipped = !this.#flipped;
      this.#draw();
    });
    const steps = html(
      "div",
      { id: "steps", "data-repeats": true, role: "group", "aria-label": "Step through the game" },
      ...this.#steps,
      flip,
    );
    panel.before(
      this.#players,
      html("div", { id: "board", "data-repeats": true }, this.#board.element),
      html("div", { id: "tools" }, this.#pieces, steps, this.#strip),
    );
    document.addEventListener("keydown", (event) => this.#key(event));
    this.#draw();
  }

  /** @param {Scene} scene */
  show(scene) {
    const isElsewhere = identity(scene.frame) !== identity(this.#scene.frame);
    // A finished spread stays on the board while it is being checked, and an unfinished one while it is allowed.
    const isStale = this.#spread && (this.#spread.hand === 0) === Boolean(scene.choices?.length);
    if (isElsewhere || isStale) [this.#spread, this.#inspected] = [null, ""];
    if (isElsewhere) this.#piece = "flat";
    if (scene.side !== this.#scene.side) this.#flipped = false;
    this.#scene = scene;
    this.#draw();
    this.#onShow?.(scene);
  }

  /** @param {Piece} piece */
  #choose(piece) {
    if (this.#available().includes(piece)) this.#piece = piece;
    this.#cancel();
  }

  #cancel() {
    [this.#spread, this.#inspected] = [null, ""];
    this.#draw();
    this.#scene.onAdvice?.("");
  }

  #available() {
    return PIECES.filter((piece) => this.#scene.choices?.some((choice) => choice.piece === piece));
  }

  /** @param {string | null} square */
  #placement(square) {
    return this.#scene.choices?.find((choice) => choice.piece === this.#piece && choice.path[0] === square);
  }

  #placer() {
    const { frame, placer = frame.ply % 2 } = this.#scene;
    return frame.swap ? 1 - placer : placer;
  }

  /** @param {string | null} square */
  #hover(square) {
    const isOpen = square && !this.#spread && !this.#inspected && this.#placement(square);
    this.#board.hover(isOpen ? { square, stack: this.#placer() + 1 + LETTERS[this.#piece] } : null);
  }

  /** @param {string} square */
  #tap(square) {
    const { frame, choices = [], onMove, onAdvice, onTap } = this.#scene;
    if (onTap) return onTap(square);
    if (this.#spread?.hand === 0) return;
    // This tap only closes the stack that is laid out.
    if (this.#inspected && !frame.stacks[square]) return this.#cancel();
    const wasSpreading = Boolean(this.#spread);
    const spread = (this.#spread = this.#spread ? drop(this.#spread, square, choices) : lift(square, choices));
    const move = spread?.hand === 0 ? completions(spread, choices)[0] : !wasSpreading && this.#placement(square);
    const isBlocked = !spread && !wasSpreading && Boolean(frame.stacks[square]);
    this.#inspected =
      isBlocked && this.#inspected !== square && piecesOf(frame.stacks[square]).owners.length > 1 ? square : "";
    this.#draw();
    if (move) onMove?.(move);
    else if (spread)
      onAdvice?.("Tap a blue square to drop the bottom piece there, or any other square to put the stack back.");
    else if (isBlocked && choices.length > 0) {
      onAdvice?.(
        frame.swap
          ? "Stacks stay put on the first turn. Tap an empty square."
          : "You can move a stack only if your piece is on top and it has room to go.",
      );
    } else onAdvice?.("");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, target } = event;
    const isTyping = target instanceof Element && target.closest("input, select, textarea, dialog");
    if (event.defaultPrevented || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    const [plies, piece] = [STEP_KEYS[key], PIECES.find((piece) => piece[0] === key.toLowerCase())];
    const { steps, keysStep, choices } = this.#scene;
    if (key === "Escape" && (this.#spread || this.#inspected)) this.#cancel();
    else if (key === "Escape" && target instanceof SVGElement) target.blur();
    else if (piece) this.#choose(piece);
    else if (key.startsWith("Arrow") && !keysStep && choices?.length && !(plies && target instanceof HTMLButtonElement))
      this.#input.focus();
    else if (plies && steps) steps.go(plies);
    else return;
    event.preventDefault();
  }

  #draw() {
    const {
      frame,
      names = SIDES,
      side = 0,
      isOver = Boolean(frame.ending),
      choices = [],
      steps,
      suggestion,
      verdict,
      claims,
    } = this.#scene;
    const spread = this.#spread;
    const stacks = spread ? preview(spread, frame.stacks) : frame.stacks;
    const held = spread?.hand ? { square: spread.path[spread.path.length - 1], pieces: spread.hand } : undefined;
    const marks = spread
      ? { targets: held && targets(spread, choices), lifted: held }
      : { suggestion, verdict, claims };
    this.#board.show({ ...frame, stacks }, { flipped: this.#flipped !== (side === 1), ...marks });
    this.#input.clickFocuses = !this.#scene.keysStep;
    this.#input.refresh();
    refill(this.#players, [frame.players, frame.ply, frame.komi, names, isOver], () =>
      playerCards(frame, names, isOver),
    );

    const available = this.#available();
    if (available.length > 0 && !available.includes(this.#piece)) this.#piece = available[0];
    this.#pieces.hidden = !this.#scene.onMove;
    refill(this.#pieces, [this.#placer(), available, this.#piece], () =>
      pieceButtons(this.#placer(), available, this.#piece, (piece) => this.#choose(piece)),
    );
    this.#steps.forEach((step, index) => (step.disabled = !(index < 2 ? steps?.canGoBack : steps?.canGoOn)));

    const whole = stacks[held?.square ?? this.#inspected] ?? "";
    // A stack that has just been lifted is laid out whole, with the pieces that stay behind.
    const isOnItsWay = held && spread?.drops.length;
    const laidOut = isOnItsWay ? whole.slice(piecesOf(whole).owners.length - held.pieces) : whole;
    const [label, carried] = held ? [`${held.pieces} in hand`, held.pieces] : [this.#inspected, frame.size];
    this.#strip.hidden = !laidOut;
    refill(this.#strip, [label, laidOut, carried], () => stackStrip(label, laidOut, carried, () => this.#cancel()));
  }
}
