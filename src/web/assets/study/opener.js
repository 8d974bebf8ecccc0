// The Review view: opens games, and shows one of them, an exercise from it, the themes of all, or the board editor.

import { EMPTY_FRAME } from "../board/table.js";
import { call } from "../calls/engine.js";
import { fileButton, readGames } from "../calls/reading.js";
import { bringIntoSight, button, fill, html, menu } from "../common/dom.js";
import { Errand } from "../common/errand.js";
import { addressOf, currentPlace, notePlace } from "../common/place.js";
import { SIZES } from "../common/words.js";
import { brokenList, gameMenu } from "../review/view.js";
import { findGame, keepGame, openedGames, setOpenedGames } from "../store/library.js";
import { games } from "../store/shelves.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { EXAMPLE_GAME } from "./example.js";
import { KeptList, themesLink } from "./kept-list.js";
import { practise } from "./practice.js";
import { Study } from "./study.js";
import { Themes } from "./themes.js";

/** @import { Broken } from "../calls/types.js" */
/** @import { Place } from "../common/place.js" */

/**
 * Where a game of the last file opens: at the position that its link names.
 * @param {string} id
 * @returns {Record<string, string>}
 */
function placeOf(id) {
  const focus = openedGames()
    .filter((game) => "id" in game)
    .find((game) => game.id === id)?.focus;
  return focus ? { game: id, at: focus.join(" ") } : { game: id };
}

export class Review {
  element = html("section", { id: "review-view" });
  #table;
  #errand = new Errand(() => this.#errand.error && this.#showFailure());
  #text = html("textarea", {
    "aria-label": "A game or a position",
    rows: 6,
    spellcheck: "false",
    placeholder: '[Size "5"]\n1. a1 e5 2. c3 d3 …',
  });
  #kept = new KeptList();
  #themes = new Themes();
  #size = "";
  /** What was last dropped or chosen and could not be read, and all the reasons if there are several. */
  #refused = { sources: /** @type {(File | string)[]} */ ([]), faults: /** @type {Broken[]} */ ([]) };
  /** @type {Study | null} */
  #study = null;
  /** @type {import("../puzzles/exercise.js").Exercise | undefined} */
  #exercise;
  /** @type {Editor | undefined} */
  #editor;

  /** @param {import("../board/table.js").Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {Place} place */
  enter(place) {
    this.leave();
    this.#errand.cancel();
    this.#refused = { sources: [], faults: [] };
    if (this.#study && !games.get(this.#study.cursor.id)) this.#close();
    const study = this.#study;
    if (place.edit) return this.#showEditor(place.edit === "this" ? study?.cursor : undefined);
    if (place.themes !== undefined) return this.#showThemes(place.themes);
    if (place.link) return this.#read(() => [`https://ptn.ninja/${place.link}`], { at: place.at ?? "" });
    if (study && !place.game && !place.open) {
      place = study.cursor.place;
      notePlace("review", study.cursor.place, false);
    }
    if (!place.game) return this.#showOpener();
    const found = findGame(place.game);
    if (!found) return this.#showOpener("The game of this address is not kept in this browser. Open it again.");
    if (study?.cursor.id === found.id && study.draft.kept.ptn === found.ptn) return this.#show(study, place);
    this.#errand.run(async (signal) => {
      const opened = await call("open", { ptn: found.ptn }, signal);
      const kept = games.get(keepGame(found));
      if (!kept) return;
      this.#close();
      this.#study = new Study(this.#table, new Draft(kept, opened));
      if (this.element.isConnected) this.#show(this.#study, place);
    }, "The game could not be opened.");
  }

  leave() {
    this.#study?.leave();
    this.#exercise?.close();
    this.#themes.leave();
  }

  #close() {
    this.#study?.close();
    this.#study = null;
  }

  /** @param {(File | string)[]} sources */
  take(sources) {
    this.#refused.sources = sources;
    this.#read(() => sources);
  }

  /**
   * @param {() => (File | string)[]} sources Asked on each try, as the text may have been mended since the last.
   * @param {Record<string, string>} [shared] The place in a study that the address carried.
   */
  #read(sources, shared) {
    this.#refused.faults = [];
    this.#errand.run(async (signal) => {
      const read = await readGames(sources(), signal, Number(this.#size) || undefined);
      if (read.every((game) => "error" in game)) {
        this.#refused.faults = read.length > 1 ? read : [];
        throw new Error(read.length > 1 ? "every game in it has a fault" : read[0].error);
      }
      setOpenedGames(read);
      this.#text.value = "";
      notePlace("review", { ...placeOf(openedGames().find((game) => "id" in game)?.id ?? ""), ...shared }, !shared);
      dispatchEvent(new HashChangeEvent("hashchange"));
    }, "That could not be read.");
  }

  /**
   * @param {Study} study
   * @param {Place} place
   */
  #show(study, place) {
    const { cursor, draft, view } = study;
    const practice = place.retry ? practise(this.#table, cursor, Number(place.retry), draft.kept.side) : null;
    this.#exercise = practice?.exercise;
    if (practice) {
      fill(this.element, ...practice.elements);
      return practice.exercise.render();
    }
    const opened = openedGames();
    const isOpened = opened.some((game) => "id" in game && game.id === cursor.id);
    const pick = (/** @type {string} */ id) => (location.hash = addressOf("review", placeOf(id)));
    fill(
      view.slots.games,
      ...(isOpened ? [...gameMenu(opened, cursor.id, pick), opened.length > 1 && themesLink()] : []),
    );
    fill(this.element, view.element);
    study.enter(place);
  }

  /** @param {string} player */
  #showThemes(player) {
    // Its review, if that still runs, would be made twice.
    this.#close();
    this.#table.show({ frame: EMPTY_FRAME });
    fill(this.element, this.#themes.element);
    this.#themes.enter(player);
  }

  /** @param {import("../review/cursor.js").Cursor} [from] */
  #showEditor(from) {
    const analyse = (/** @type {string} */ ptn) => this.#read(() => [ptn]);
    this.#editor = new Editor(this.#table, from?.frame ?? EMPTY_FRAME, from?.game.start ?? "", analyse);
    fill(this.element, this.#editor.element);
    this.#editor.render();
  }

  #showFailure() {
    // The lines of a PTN that the user never saw mean nothing.
    const words = this.#errand.error.replace(/^.*Line \d+: /, "This cannot be played: ");
    if (this.#editor?.element.isConnected)
      fill(this.#editor.alerts, html("p", { class: "alert", role: "alert" }, words));
    else this.#showOpener();
    bringIntoSight(this.element.querySelector(".alert"));
  }

  /** @param {string} [notice] */
  #showOpener(notice) {
    if (!this.element.isConnected) return;
    this.leave();
    if (this.#errand.error && this.#study && currentPlace().place.game === this.#study.cursor.id)
      notePlace("review", { open: "1" }, true);
    this.#table.show({ frame: EMPTY_FRAME });
    /** @type {[string, string][]} */
    const sizes = SIZES.map((size) => [String(size), `Size: ${size}×${size}`]);
    const read = () => this.#read(() => (this.#text.value.trim() ? [this.#text.value] : this.#refused.sources));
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
        brokenList(this.#refused.faults.map(({ error }) => error)),
        html(
          "div",
          { class: "row" },
          button("Review", read, { class: "primary" }),
          ...fileButton("Choose files", (files) => this.take(files)),
          html("a", { class: "button", href: addressOf("review", { edit: "new" }) }, "Set up a position"),
          menu(
            "Size, for moves without one",
            [["", "Size: from the game"], ...sizes],
            this.#size,
            (size) => (this.#size = size),
          ),
        ),
      ),
      this.#kept.render(),
    );
  }
}
