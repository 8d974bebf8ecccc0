// The Puzzles view: the shipped ones and the user's own.

import { EMPTY_FRAME } from "../board/table.js";
import { call } from "../calls/engine.js";
import { fileButton, readGames } from "../calls/reading.js";
import { button, fill, html, menu, refill, showTop } from "../common/dom.js";
import { Errand } from "../common/errand.js";
import { addressOf, notePlace } from "../common/place.js";
import { capitalised } from "../common/words.js";
import { brokenList } from "../review/view.js";
import { keepGame } from "../store/library.js";
import {
  addPuzzles,
  dueIds,
  markMissed,
  markSolved,
  ownPuzzles,
  puzzleId,
  removePuzzle,
  solvedIds,
} from "../store/puzzles.js";
import { Exercise } from "./exercise.js";

/** @import { Puzzle } from "../calls/types.js" */

const DIFFICULTIES = ["Very easy", "Easy", "Medium", "Hard", "Very hard"];

/**
 * What it asks for, and the kind of fault that it came from.
 * @param {Puzzle} puzzle
 */
const themesOf = ({ kind, task = kind, fault }) =>
  fault && fault[0] !== "other" ? [task, fault[0].replaceAll("_", " ")] : [task];

/** @param {AbortSignal} signal */
async function fetchShipped(signal) {
  const response = await fetch("puzzles.ptn", { signal }).catch(() => null);
  if (!response) throw new Error("the server does not answer");
  if (!response.ok) throw new Error(`puzzles.ptn gives status ${response.status}`);
  const games = await readGames([await response.text()], signal);
  return games
    .flatMap((game) => ("puzzle" in game && game.puzzle ? [game.puzzle] : []))
    .sort((one, other) => one.difficulty - other.difficulty);
}

export class Puzzles {
  #stage = html("div");
  #about = html("div", { class: "heading" });
  #filters = html("div", { class: "row" });
  #grid = html("div", { class: "puzzle-grid", role: "group", "aria-label": "Puzzles" });
  #foot = html("div", { class: "heading" });
  element = html("section", { id: "puzzles-view" }, this.#stage, this.#about, this.#filters, this.#grid, this.#foot);
  #table;
  #loading = new Errand(() => this.#pick(this.#wanted));
  #adding = new Errand(() => this.#pick(this.#puzzle ? puzzleId(this.#puzzle) : ""));
  /** @type {Puzzle[] | null} */
  #shipped = null;
  #filter = { set: "shipped", size: "", difficulty: "", theme: "" };
  /** The id in the address. */
  #wanted = "";
  /** @type {Puzzle | undefined} */
  #puzzle;
  /** @type {Exercise | undefined} */
  #exercise;
  #notice = "";
  /** @type {import("../calls/types.js").Broken[]} */
  #broken = [];

  /** @param {import("../board/table.js").Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {import("../common/place.js").Place} place */
  enter({ set, size = "", difficulty = "", theme = "", puzzle }) {
    if (set) this.#filter = { set: set === "own" ? set : "shipped", size, difficulty, theme };
    this.#wanted = puzzle ?? (this.#puzzle ? puzzleId(this.#puzzle) : "");
    if (!this.#shipped && !this.#loading.isBusy) {
      this.#loading.run(
        async (signal) => void (this.#shipped = await fetchShipped(signal)),
        "The puzzles could not be loaded.",
      );
    }
    this.#pick(this.#wanted);
  }

  /**
   * Adds puzzles as they are, and looks for more in whole games.
   * @param {(File | string)[]} sources
   */
  take(sources) {
    this.#adding.run(async (signal) => {
      const games = await readGames(sources, signal);
      const found = [];
      for (const [index, game] of games.entries()) {
        if ("error" in game) continue;
        if (!game.puzzle) {
          this.#notice = `Looking for puzzles in game ${index + 1} of ${games.length}…`;
          this.#render();
        }
        found.push(...(game.puzzle ? [game.puzzle] : await call("findPuzzles", { ptn: game.ptn }, signal)));
      }
      [this.#notice, this.#broken] = [addPuzzles(found), games.filter((game) => "error" in game)];
      if (found.length > 0) this.#filter = { set: "own", size: "", difficulty: "", theme: "" };
    }, "No puzzles were added.");
  }

  #whole() {
    return this.#filter.set === "own" ? ownPuzzles() : (this.#shipped ?? []);
  }

  #listed() {
    const { size, difficulty, theme } = this.#filter;
    return this.#whole()
      .filter((puzzle) => !theme || themesOf(puzzle).includes(theme))
      .filter(
        (puzzle) =>
          (!size || puzzle.size === Number(size)) && (!difficulty || puzzle.difficulty === Number(difficulty)),
      );
  }

  /** A missed puzzle that is due, or else the first unsolved one after this, going round. */
  #following() {
    const [listed, solved, due] = [this.#listed(), solvedIds(), dueIds()];
    const after = listed.findIndex((puzzle) => puzzle.start === this.#puzzle?.start) + 1;
    const round = [...listed.slice(after), ...listed.slice(0, after)];
    const again = round.find((puzzle) => puzzle.start !== this.#puzzle?.start && due.has(puzzleId(puzzle)));
    return again ?? round.find((puzzle) => !solved.has(puzzleId(puzzle))) ?? round.at(0);
  }

  /**
   * Shows the puzzle with this id, or else the next one.
   * @param {string} id
   * @param {boolean} [isJump]
   */
  #pick(id, isJump = false) {
    if (!this.element.isConnected) return;
    const puzzle = this.#listed().find((puzzle) => puzzleId(puzzle) === id) ?? this.#following();
    if (puzzle?.start !== this.#puzzle?.start) {
      this.#exercise?.close();
      showTop(this.element);
      this.#exercise = puzzle && this.#exerciseFor(puzzle);
    }
    this.#puzzle = puzzle;
    if (puzzle) this.#wanted = puzzleId(puzzle);
    const filters = Object.entries(this.#filter).filter(([, value]) => value);
    if (puzzle || !this.#loading.isBusy)
      notePlace("puzzles", { ...Object.fromEntries(filters), ...(puzzle && { puzzle: this.#wanted }) }, isJump);
    if (this.#exercise) fill(this.#stage, this.#exercise.element);
    else this.#showNone();
    this.#exercise?.render();
    this.#render();
  }

  /** @param {Puzzle} puzzle */
  #exerciseFor(puzzle) {
    return new Exercise(this.#table, puzzle, {
      onSolved: () => {
        const counts = markSolved(puzzleId(puzzle));
        this.#render();
        return counts;
      },
      onMissed: (isShown) => markMissed(puzzleId(puzzle), isShown),
      next: (isDone) =>
        button(isDone ? "Next puzzle" : "Skip", () => this.#pick("", true), { class: isDone && "primary" }),
    });
  }

  #showNone() {
    this.#table.show({ frame: EMPTY_FRAME });
    const [headline, detail] =
      this.#whole().length > 0
        ? ["No such puzzle", "Choose another size, difficulty or theme."]
        : this.#filter.set === "own"
          ? [
              "No puzzles of your own yet",
              "Review a game and press “Keep as puzzles”, or add a file of games or puzzles below.",
            ]
          : ["Fetching the puzzles…", ""];
    const failure = this.#filter.set !== "own" && this.#loading.alert();
    fill(
      this.#stage,
      html("div", { class: "card" }, ...(failure ? [failure] : [html("h2", {}, headline), html("p", {}, detail)])),
    );
  }

  #render() {
    const [puzzle, filter, listed, solved] = [this.#puzzle, this.#filter, this.#listed(), solvedIds()];
    refill(this.#about, [puzzle, filter.set], () => (puzzle ? this.#describe(puzzle) : []));

    const sizes = [...new Set(this.#whole().map((puzzle) => puzzle.size))].sort();
    const themes = [...new Set(this.#whole().flatMap(themesOf))].sort();
    /**
     * @param {string} label
     * @param {keyof typeof filter} name
     * @param {string[][]} options
     */
    const choice = (label, name, options) =>
      menu(label, /** @type {[string, string][]} */ (options), filter[name], (value) => {
        Object.assign(filter, name === "set" ? { size: "", difficulty: "", theme: "" } : {}, { [name]: value });
        this.#pick(this.#wanted, true);
      });
    refill(this.#filters, [filter, sizes, themes, ownPuzzles().length], () => [
      choice("Collection", "set", [
        ["shipped", "Waystone’s"],
        ["own", `Your own (${ownPuzzles().length})`],
      ]),
      choice("Size", "size", [["", "Any size"], ...sizes.map((size) => [String(size), `${size}×${size}`])]),
      choice("Difficulty", "difficulty", [
        ["", "Any difficulty"],
        ...DIFFICULTIES.map((name, index) => [String(index + 1), name]),
      ]),
      choice("Theme", "theme", [["", "Any theme"], ...themes.map((theme) => [theme, capitalised(theme)])]),
    ]);

    const ids = listed.map(puzzleId);
    refill(this.#grid, [ids, solved.size, this.#wanted], () =>
      ids.map((id, index) =>
        button(String(index + 1), () => this.#pick(id, true), {
          class: solved.has(id) && "solved",
          title: solved.has(id) && "Solved",
          "aria-current": id === this.#wanted && "true",
        }),
      ),
    );
    const current = this.#grid.querySelector("[aria-current]");
    if (current instanceof HTMLElement) this.#grid.scrollTop = current.offsetTop - this.#grid.clientHeight / 2;

    const [done, due] = [solved, dueIds()].map((some) => ids.filter((id) => some.has(id)).length);
    const tally = `${done} of ${ids.length} solved${due ? `, ${due} to repeat` : ""}`;
    refill(this.#foot, [tally, this.#notice, this.#broken, this.#adding.error], () => [
      html("p", {}, tally),
      ...fileButton("Add games or puzzles", (files) => this.take(files)),
      this.#adding.alert() || (this.#notice && html("p", { class: "notice", role: "status" }, this.#notice)),
      brokenList(this.#broken.map(({ error }) => error)),
    ]);
  }

  /** @param {Puzzle} puzzle */
  #describe(puzzle) {
    const facts = [DIFFICULTIES[puzzle.difficulty - 1], puzzle.source].filter(Boolean).join(" · ");
    const analyse = () =>
      (location.hash = addressOf("review", { game: keepGame({ title: `Puzzle: ${facts}`, ptn: puzzle.start }) }));
    const remove = () => {
      const next = this.#following();
      removePuzzle(puzzle);
      this.#pick(next ? puzzleId(next) : "");
    };
    return [
      html("p", {}, facts),
      this.#filter.set === "own" && button("Remove", remove, { class: "quiet" }),
      button("Analyse", analyse, { class: "quiet" }),
    ];
  }
}
