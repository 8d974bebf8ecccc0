// The Review view: opens games, and shows one of them or an exercise from it.

import { EMPTY_FRAME } from "../board/table.js";
import { call } from "../calls/engine.js";
import { fileButton, readGames } from "../calls/reading.js";
import { button, fill, html, menu } from "../common/dom.js";
import { Errand } from "../common/errand.js";
import { addressOf, currentPlace, notePlace } from "../common/place.js";
import { gameMenu } from "../review/view.js";
import { findGame, keepGame, openedGames, recentGames, setOpenedGames } from "../store/library.js";
import { EXAMPLE_GAME } from "./example.js";
import { practise } from "./practice.js";
import { Study } from "./study.js";

export class Review {
  element = html("section", { id: "review-view" });
  #table;
  #errand = new Errand(() => this.#errand.error && this.#showOpener());
  #text = html("textarea", {
    "aria-label": "A game or a position",
    rows: 6,
    spellcheck: "false",
    placeholder: '[Size "5"]\n1. a1 e5 2. c3 d3 …',
  });
  #size = "";
  /** @type {Study | null} */
  #study = null;
  /** @type {import("../puzzles/exercise.js").Exercise | undefined} */
  #exercise;

  /** @param {import("../board/table.js").Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {import("../common/place.js").Place} place */
  enter(place) {
    this.leave();
    this.#errand.cancel();
    const study = this.#study;
    if (study && !place.game && !place.open) {
      place = study.cursor.place;
      notePlace("review", study.cursor.place, false);
    }
    if (!place.game) return this.#showOpener();
    if (study?.kept.id === place.game) return this.#show(study, place);
    const kept = findGame(place.game);
    if (!kept) return this.#showOpener("The game of this address is no longer kept in this browser. Open it again.");
    this.#errand.run(async (signal) => {
      const game = await call("open", { ptn: kept.ptn }, signal);
      keepGame(kept);
      this.#study?.close();
      this.#study = new Study(this.#table, kept, game);
      if (this.element.isConnected) this.#show(this.#study, place);
    }, "The game could not be opened.");
  }

  leave() {
    this.#study?.leave();
    this.#exercise?.close();
  }

  /** @param {(File | string)[]} sources */
  take(sources) {
    this.#read(() => sources);
  }

  /** @param {() => (File | string)[]} sources Asked on each try, as the text may have been mended since the last. */
  #read(sources) {
    this.#errand.run(async (signal) => {
      const games = await readGames(sources(), signal, Number(this.#size) || undefined);
      if (games.every((game) => "error" in game)) throw new Error(games[0].error);
      setOpenedGames(games);
      this.#text.value = "";
      const first = openedGames().find((game) => "id" in game);
      notePlace("review", { game: first?.id ?? "" }, true);
      dispatchEvent(new HashChangeEvent("hashchange"));
    }, "That could not be read.");
  }

  /**
   * @param {Study} study
   * @param {import("../common/place.js").Place} place
   */
  #show(study, place) {
    const practice = place.retry ? practise(this.#table, study.cursor, Number(place.retry), study.kept.side) : null;
    this.#exercise = practice?.exercise;
    if (practice) {
      fill(this.element, ...practice.elements);
      return practice.exercise.render();
    }
    const games = openedGames();
    const isOpened = games.some((game) => "id" in game && game.id === study.kept.id);
    fill(
      study.view.slots.games,
      ...(isOpened ? gameMenu(games, study.kept.id, (game) => (location.hash = addressOf("review", { game }))) : []),
    );
    fill(this.element, study.view.element);
    study.enter(place);
  }

  /** @param {string} [notice] */
  #showOpener(notice) {
    if (!this.element.isConnected) return;
    this.leave();
    if (this.#errand.error && this.#study && currentPlace().place.game === this.#study.kept.id)
      notePlace("review", { open: "1" }, true);
    this.#table.show({ frame: EMPTY_FRAME });
    /** @type {[string, string][]} */
    const sizes = [3, 4, 5, 6, 7, 8].map((size) => [String(size), `Size: ${size}×${size}`]);
    const recent = recentGames().map(({ id, title }) => html("a", { href: addressOf("review", { game: id }) }, title));
    fill(
      this.element,
      html(
        "div",
        { class: "card opener" },
        html("h2", {}, "Review a game"),
        html(
          "p",
          {},
          "See where it turned and why, then try those moves again. Paste PTN, a TPS, a PTN Ninja link or playtak.com’s moves, or drop files on the page. ",
          button("Show an example", () => this.take([EXAMPLE_GAME]), { class: "link" }),
        ),
        notice && html("p", { class: "notice" }, notice),
        this.#text,
        this.#errand.alert(),
        html(
          "div",
          { class: "row" },
          button("Review", () => this.#read(() => [this.#text.value]), { class: "primary" }),
          ...fileButton("Choose files", (files) => this.take(files)),
          menu(
            "Size, for moves without one",
            [["", "Size: from the game"], ...sizes],
            this.#size,
            (size) => (this.#size = size),
          ),
        ),
      ),
      recent.length > 0 && html("h3", {}, "Recent games"),
      recent.length > 0 && html("nav", { class: "recent", "aria-label": "Recent games" }, ...recent),
    );
  }
}
