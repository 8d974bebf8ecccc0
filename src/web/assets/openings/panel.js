// The Openings panel. It follows the board, whatever the view, and asks nothing of the engine while it is closed.

import { call } from "../calls/engine.js";
import { fileButton } from "../calls/reading.js";
import { bringIntoSight, button, html, refill } from "../common/dom.js";
import { Errand } from "../common/errand.js";
import { addressOf } from "../common/place.js";
import { counted, messageOf } from "../common/words.js";
import { brokenList } from "../review/view.js";
import { keepGame } from "../store/library.js";
import { store, storedList } from "../store/storage.js";
import { DroppedGames, asFile } from "./dropped.js";
import { Filters } from "./filters.js";
import { gameList, moveTable } from "./rows.js";

/** @import { Scene } from "../board/table.js" */
/** @import { Explored, Path, Sources } from "../calls/types.js" */

const OPEN_KEY = "waystone-openings";

export class Openings {
  #onChange = () => this.#render();
  #filters = new Filters(this.#onChange);
  #alerts = html("div");
  #moves = html("div");
  #examples = html("div");
  #footer = html("div", { class: "sources" });
  element = html(
    "details",
    { id: "openings", open: storedList(OPEN_KEY)[0] === true },
    html("summary", {}, "Openings"),
    html("div", {}, this.#filters.element, this.#alerts, this.#moves, this.#examples, this.#footer),
  );
  #exploring = new Errand(this.#onChange);
  #adding = new Errand(this.#onChange);
  #opening = new Errand(this.#onChange);
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Sources | null} */
  #sources = null;
  #dropped = new DroppedGames();
  /** @type {File[]} They are read once the panel is open. */
  #waiting = [];
  /** What was last asked: the position, the filters and the games. */
  #question = "";
  /** @type {(Explored & {question: string, side: number, dropped: DroppedGames | null}) | null} */
  #found = null;

  constructor() {
    let wasOpen = this.element.open;
    this.element.addEventListener("toggle", () => {
      // A panel that the page starts with open is toggled too.
      if (this.element.open === wasOpen) return;
      store(OPEN_KEY, [(wasOpen = this.element.open)]);
      this.#render();
      bringIntoSight(this.element.firstElementChild);
    });
    this.element.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      this.element.open = true;
      this.#add([...event.dataTransfer.files]);
    });
  }

  /** @param {Scene} scene */
  follow(scene) {
    this.#scene = scene;
    this.#render();
  }

  /**
   * Files that are opened for review count too, unless they would hide a database.
   * @param {(File | string)[]} sources
   */
  offer(sources) {
    if (document.documentElement.dataset.engine !== "server") this.#add(sources.filter((one) => one instanceof File));
  }

  /** @param {File[]} files */
  #add(files) {
    this.#waiting.push(...files);
    this.#render();
  }

  #forget() {
    this.#adding.cancel();
    [this.#dropped, this.#waiting] = [new DroppedGames(), []];
    this.#render();
  }

  /** @param {Path | undefined} path */
  #explore(path) {
    const [question, side, filters] = [this.#question, (this.#scene?.frame.ply ?? 0) % 2, this.#filters.chosen];
    const dropped = this.#dropped.games.length > 0 ? this.#dropped : null;
    this.#exploring.run(async (signal) => {
      this.#sources ??= await call("sources", {}, signal);
      if (!path) return;
      const file = await dropped?.at(await call("key", path, signal));
      const explored = await call("explore", { path, filters, dropped: dropped !== null }, signal, { file });
      this.#found = { ...explored, question, side, dropped };
    }, "The openings cannot be shown.");
  }

  /** @param {string} move */
  #play(move) {
    const choice = this.#scene?.choices?.find(({ ptn }) => ptn === move);
    // The last position's moves stay on show until the next one's come.
    if (choice && this.#found?.question === this.#question) this.#scene?.onMove?.(choice);
  }

  /** @param {number} id */
  #openGame(id) {
    const { key = "", dropped } = this.#found ?? {};
    this.#opening.run(async (signal) => {
      const file = dropped ? await asFile(dropped.games[id].ptn) : undefined;
      const { ply, ...game } = await call("locate", { key, id: dropped ? undefined : id }, signal, { file });
      location.hash = addressOf("review", { game: keepGame(game), ply: String(ply) });
    }, "The game could not be opened.");
  }

  #render() {
    if (!this.element.open) return;
    if (this.#waiting.length > 0 && !this.#adding.isBusy && !this.#adding.error) {
      this.#adding.run(async (signal) => {
        for (; this.#waiting.length > 0; this.#waiting.shift()) await this.#dropped.add(this.#waiting[0], signal);
      }, "The games were not added.");
    }
    const { path, choices = [] } = this.#scene ?? {};
    const question = JSON.stringify([path, this.#filters.chosen, this.#dropped.games.length]);
    if (question !== this.#question) {
      this.#question = question;
      this.#opening.cancel();
      this.#explore(path);
    }
    if (!path || this.#exploring.error) this.#found = null;

    const found = this.#found;
    const hasGames = this.#dropped.games.length > 0 || Boolean(this.#sources?.hasDatabase);
    const errands = [this.#exploring, this.#adding, this.#opening];
    this.#filters.element.hidden = !hasGames || !path;
    this.#moves.ariaBusy = String(this.#exploring.isBusy);
    refill(this.#alerts, [errands.map(({ error }) => error), found?.notices], () => [
      ...errands.map((errand) => errand.alert()),
      ...(found?.notices ?? []).map((notice) => html("p", { class: "notice" }, messageOf(notice))),
    ]);
    refill(this.#moves, [found?.question, Boolean(path), this.#sources], () => this.#drawMoves(hasGames));
    for (const row of this.#moves.querySelectorAll(".continuations button"))
      row.toggleAttribute("disabled", choices.length === 0);
    refill(this.#examples, found?.question, () => [
      found && gameList("Best-rated", found.topGames, (id) => this.#openGame(id)),
      found && gameList("Latest", found.recentGames, (id) => this.#openGame(id)),
    ]);
    const { games, faults } = this.#dropped;
    refill(this.#footer, [games.length, faults.length, this.#adding.isBusy, this.#sources], () => this.#drawSources());
  }

  /** @param {boolean} hasGames */
  #drawMoves(hasGames) {
    const found = this.#found;
    /** @param {string[]} board */
    const start = ([title, ptn]) =>
      button(title, () => (location.hash = addressOf("review", { game: keepGame({ title, ptn }) })));
    const boards = (/** @type {string} */ words) => [
      html("p", { class: "faint" }, words),
      html("div", { class: "row" }, ...(this.#sources?.boards ?? []).map(start)),
    ];
    if (!found) return this.#scene?.path ? [] : boards("Explore from an empty board, or open a game.");
    const isEmpty = found.moves.length === 0 && found.total.games === 0;
    const passing = this.#filters.chosen.length > 0 ? "that passes the filters " : "";
    return [
      !isEmpty && moveTable(found, found.side, (move) => this.#play(move)),
      hasGames && found.total.games === 0 && html("p", { class: "faint" }, `No game ${passing}reached this position.`),
      isEmpty && found.hasTheory && html("p", { class: "faint" }, "This position is out of theory."),
      ...(isEmpty && !found.hasTheory ? boards("There is no theory for these rules. These have some:") : []),
    ];
  }

  #drawSources() {
    const { games, faults } = this.#dropped;
    const idle = this.#sources?.hasDatabase
      ? "The games are the database’s."
      : "Drop PTN files here to count their games.";
    const words = games.length > 0 ? `${counted(games.length, "game")} from your files.` : idle;
    return [
      html("p", { class: "faint", role: "status" }, this.#adding.isBusy ? "Reading the games…" : words),
      ...fileButton("Add games", (files) => this.#add(files)),
      games.length + faults.length > 0 && button("Remove them", () => this.#forget()),
      brokenList(faults),
    ];
  }
}
