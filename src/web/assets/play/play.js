// The play page: keeps the game, shows it, and turns taps into moves.

import { BadGame, fetchHint, fetchReply, fetchState } from "./server.js";
import { completions, drop, lift, preview, targets } from "./spread.js";

/** @typedef {import("./server.js").SavedGame} SavedGame */
/** @typedef {import("./server.js").State} State */
/** @typedef {import("./server.js").Choice} Choice */

const STORAGE_KEY = "waystone-game";
const PIECES = { flat: "", wall: "S", capstone: "C" };
/** A reply that comes at once is hard to tell from the move before it. */
const SHORTEST_REPLY_MS = 300;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id */
const button = (id) => element(id, HTMLButtonElement);
const board = element("board", HTMLElement);
const setup = element("setup", HTMLDialogElement);
const fields = {
  size: element("size", HTMLSelectElement),
  komi: element("komi", HTMLInputElement),
  person: element("person", HTMLSelectElement),
  level: element("level", HTMLSelectElement),
};

/** @type {SavedGame} */
let game;
/** @type {State | null} What the server last said of `game`. */
let state = null;
/** What the person has done so far this turn, and any word on it. */
let turn = freshTurn();
/** Aborts the calls about a position that has been left. */
let calls = new AbortController();

function freshTurn() {
  return {
    piece: "flat",
    spread: /** @type {import("./spread.js").Spread | null} */ (null),
    hint: /** @type {Choice | null} */ (null),
    notice: "",
    failed: false,
  };
}

/** @returns {SavedGame} */
function gameFromForm() {
  const [size, komi, person, level] = Object.values(fields).map((field) => Number(field.value));
  return { size, halfKomi: komi * 2, person, level, moves: [] };
}

/** @returns {SavedGame | null} */
function storedGame() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {
    return null;
  }
}

function storeGame() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(game));
  } catch {
    turn.notice = "This browser stores nothing, so a reload will lose the game.";
  }
}

/**
 * Shows a game, and has the engine move if it is its turn.
 * @param {SavedGame} next
 */
async function open(next) {
  calls.abort();
  const { signal } = (calls = new AbortController());
  [game, turn] = [next, freshTurn()];
  // Until the answer comes, the old board stays but takes no moves.
  if (state) state = { ...state, choices: [], pliesAfterUndo: null };
  try {
    state = await fetchState(game, signal);
    render();
    if (!state.awaitsEngine) return;
    const pause = new Promise((resolve) => setTimeout(resolve, SHORTEST_REPLY_MS));
    const [reply] = await Promise.all([fetchReply(game, signal), pause]);
    if (!signal.aborted) play(reply);
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof BadGame && !state) return welcome();
    Object.assign(turn, { notice: error instanceof Error ? error.message : "", failed: true });
    render();
  }
}

/** @param {SavedGame} next */
function change(next) {
  open(next);
  storeGame();
}

/** @param {Choice} choice */
function play(choice) {
  change({ ...game, moves: [...game.moves, choice.ptn] });
}

function welcome() {
  open(gameFromForm());
  setup.showModal();
}

/** @param {string} square */
function tap(square) {
  if (!state?.choices.length) return;
  const { choices } = state;
  turn.notice = "";
  if (turn.spread) {
    turn.spread = drop(turn.spread, square, choices);
    if (turn.spread?.hand === 0) return play(completions(turn.spread, choices)[0]);
  } else {
    const placement = choices.find((choice) => choice.piece === turn.piece && choice.path[0] === square);
    if (placement) return play(placement);
    turn.spread = lift(square, choices);
    if (!turn.spread && !state.inSwap) turn.notice = "You can move only a stack that you top and that has room to go.";
  }
  render();
}

async function showHint() {
  const asked = turn;
  Object.assign(asked, { spread: null, notice: "Looking for a good move…" });
  render();
  try {
    const hint = await fetchHint(game, calls.signal);
    Object.assign(asked, { hint, notice: `Try ${hint.ptn}: ${inWords(hint)}.`, piece: hint.piece ?? asked.piece });
  } catch (error) {
    asked.notice = error instanceof Error ? error.message : "";
  }
  render();
}

/** @param {Choice} choice */
function inWords({ piece, path, drops }) {
  if (piece) return `a ${piece} on ${path[0]}`;
  return `from ${path[0]}, drop ${drops.map((count, step) => `${count} on ${path[step + 1]}`).join(", ")}`;
}

function download() {
  if (!state) return;
  const link = document.createElement("a");
  link.href = `data:text/plain;charset=utf-8,${encodeURIComponent(state.ptn)}`;
  link.download = "waystone.ptn";
  link.click();
}

/** @param {State} state */
function advice(state) {
  if (state.ending) return state.ending;
  if (state.awaitsEngine) return "Waystone is thinking…";
  if (turn.spread) return `${turn.spread.hand} in hand. Tap a blue square to drop one, or any other to cancel.`;
  if (state.inSwap) return "Your move. Each player starts by placing one of the opponent’s flats.";
  return "Your move. Tap an empty square to place, or a stack of yours to spread it.";
}

/** @param {State} state */
function renderBoard({ board: view, choices }) {
  const { spread, hint } = turn;
  const focused = board.querySelector(":focus-visible")?.getAttribute("data-square");
  const drawing = Board.draw(spread ? { ...view, stacks: preview(spread, view.stacks) } : view, {
    interactive: true,
    suggested: spread ? [] : hint?.path,
    targets: spread ? targets(spread, choices) : [],
    lifted: spread ? { square: spread.path[spread.path.length - 1], pieces: spread.hand } : undefined,
  });
  board.replaceChildren(drawing);
  const square = board.querySelector(`[data-square="${focused}"]`);
  if (square instanceof SVGElement) square.focus({ preventScroll: true });
  const names = [0, 1].map((side) => (side === game.person ? "You" : `Level ${game.level}`));
  element("players", HTMLElement).replaceChildren(Board.players(view, names));
}

/** @param {State} state */
function renderPieces({ choices, inSwap }) {
  /** @param {string} piece */
  const available = (piece) => choices.some((choice) => choice.piece === piece);
  if (!available(turn.piece)) turn.piece = Object.keys(PIECES).find(available) ?? "flat";
  const owner = 1 + (inSwap ? 1 - game.person : game.person);
  for (const [piece, letter] of Object.entries(PIECES)) {
    button(piece).disabled = !available(piece);
    button(piece).setAttribute("aria-pressed", String(piece === turn.piece));
    button(piece).querySelector("svg")?.remove();
    button(piece).prepend(Board.icon(owner + letter));
  }
}

function renderMoves() {
  const list = element("moves", HTMLElement);
  list.replaceChildren();
  game.moves.forEach((ptn, ply) => {
    if (ply % 2 === 0) list.append(document.createElement("li"));
    list.lastElementChild?.append(Object.assign(document.createElement("span"), { textContent: ptn }));
  });
  list.scrollTop = list.scrollHeight;
}

function render() {
  const status = element("status", HTMLElement);
  status.textContent = turn.notice || (state ? advice(state) : "");
  status.classList.toggle("ending", Boolean(state?.ending) && !turn.notice);
  button("retry").hidden = !turn.failed;
  button("undo").disabled = typeof state?.pliesAfterUndo !== "number";
  button("hint").disabled = !state?.choices.length;
  button("download").disabled = !state;
  if (!state) return;
  renderBoard(state);
  renderPieces(state);
  renderMoves();
}

/** @param {Event} event */
function tapSquareOf({ target }) {
  const square = target instanceof Element && target.closest("[data-square]")?.getAttribute("data-square");
  if (square) tap(square);
}

board.addEventListener("click", tapSquareOf);
board.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  tapSquareOf(event);
});
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !turn.spread) return;
  turn.spread = null;
  render();
});
for (const piece of Object.keys(PIECES)) {
  button(piece).addEventListener("click", () => {
    Object.assign(turn, { piece, spread: null });
    render();
  });
}
button("undo").addEventListener("click", () => {
  if (typeof state?.pliesAfterUndo === "number") change({ ...game, moves: game.moves.slice(0, state.pliesAfterUndo) });
});
button("hint").addEventListener("click", showHint);
button("download").addEventListener("click", download);
button("retry").addEventListener("click", () => open(game));
button("new").addEventListener("click", () => {
  const values = [game.size, game.halfKomi / 2, game.person, game.level];
  Object.values(fields).forEach((field, index) => (field.value = String(values[index])));
  setup.showModal();
});
button("cancel").addEventListener("click", () => setup.close());
setup.addEventListener("submit", () => change(gameFromForm()));

fields.level.value = fields.level.dataset.default ?? "";
const stored = storedGame();
if (stored) open(stored);
else welcome();
