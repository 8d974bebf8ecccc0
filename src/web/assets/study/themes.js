// What one player's mistakes cost over many games, and the three things to work on.

import { call } from "../calls/engine.js";
import { button, fill, html, menu } from "../common/dom.js";
import { Errand } from "../common/errand.js";
import { addressOf, notePlace } from "../common/place.js";
import { counted } from "../common/words.js";
import { allGames, findGame, keepReview } from "../store/library.js";

/** @import { Mistake, Mistakes } from "../calls/types.js" */
/** @typedef {{id: string, title: string, ptn: string} & Mistakes} Read */
/** @typedef {Mistake & {game: Read}} Found */

const TO_WORK_ON = 3;
const POSITIONS_SHOWN = 3;

/** @type {(one: string, other: string) => boolean} */
const isSame = (one, other) => one.toLowerCase() === other.toLowerCase();

/**
 * The costliest theme first, and in each the costliest mistake.
 * @param {Found[]} mistakes
 */
function ranked(mistakes) {
  const sorted = [...mistakes].sort((one, other) => other.loss - one.loss);
  const themes = [...new Set(sorted.map(({ theme }) => theme))].map((theme) => {
    const all = sorted.filter((mistake) => mistake.theme === theme);
    return { theme, all, points: all.reduce((sum, { loss }) => sum + loss, 0) };
  });
  return themes.sort((one, other) => other.points - one.points);
}

/** @param {Found} mistake */
function position({ game, ply, label, loss, why }) {
  return html(
    "a",
    { class: "position", href: addressOf("review", { game: game.id, ply: String(ply) }) },
    html("b", {}, label),
    html("small", { class: "faint" }, `−${loss} · ${game.title}`),
    html("span", {}, why),
  );
}

export class Themes {
  element = html("div", { class: "themes" });
  #errand = new Errand(() => this.#render());
  /** @type {Map<string, Read>} By the game's id. */
  #read = new Map();
  #player = "";
  #doing = "";

  /** @param {string} player Or "" for the one with the most games. */
  enter(player) {
    this.#player = player;
    this.#errand.run(async (signal) => {
      const games = allGames();
      for (const id of this.#read.keys()) if (!findGame(id)) this.#read.delete(id);
      for (const [index, game] of games.entries()) {
        if (this.#read.get(game.id)?.ptn === game.ptn) continue;
        this.#say(`Reading game ${index + 1} of ${games.length}…`);
        await this.#learn(game, signal);
      }
    }, "The games could not be read.");
    this.#render();
  }

  leave() {
    this.#errand.cancel();
  }

  /**
   * @param {{id: string, title: string, ptn: string}} game
   * @param {AbortSignal} signal
   */
  async #learn({ id, title, ptn }, signal) {
    this.#read.set(id, { id, title, ptn, ...(await call("mistakes", { ptn }, signal)) });
  }

  /** @param {string} doing */
  #say(doing) {
    this.#doing = doing;
    const shown = this.element.querySelector("[role=status]");
    if (shown) shown.textContent = doing;
    else this.#render();
  }

  /** @param {Read[]} games */
  #review(games) {
    this.#errand.run(async (signal) => {
      for (const [index, game] of games.entries()) {
        if (this.#read.get(game.id)?.mistakes) continue;
        this.#say(`Reviewing game ${index + 1} of ${games.length}…`);
        const reviewed = await call("review", { ptn: game.ptn, deep: false }, signal);
        await this.#learn(keepReview(game, reviewed), signal);
        this.#render();
      }
    }, "The reviews did not finish.");
  }

  /** With the most games first. */
  #players() {
    /** @type {Map<string, {name: string, games: Read[]}>} */
    const players = new Map();
    for (const game of this.#read.values()) {
      for (const name of isSame(...game.names) ? game.names.slice(1) : game.names) {
        const player = players.get(name.toLowerCase()) ?? { name, games: [] };
        players.set(name.toLowerCase(), player);
        player.games.push(game);
      }
    }
    return [...players.values()].sort((one, other) => other.games.length - one.games.length);
  }

  #render() {
    const players = this.#players();
    const { name = "", games = [] } = players.find(({ name }) => isSame(name, this.#player)) ?? players[0] ?? {};
    const waiting = games.filter((game) => !game.mistakes);
    const themes = ranked(
      games.flatMap((game) =>
        (game.mistakes ?? []).filter(({ side }) => isSame(game.names[side], name)).map((one) => ({ ...one, game })),
      ),
    );
    const choose = (/** @type {string} */ player) => {
      notePlace("review", { themes: (this.#player = player) }, false);
      this.#render();
    };
    const { isBusy } = this.#errand;
    const tally = `${games.length - waiting.length} of ${counted(games.length, "game")} reviewed`;
    const rows = themes.map(({ theme, all, points }) => {
      const blunders = all.filter(({ isBlunder }) => isBlunder).length;
      const bar = html("span", { class: "cost" });
      bar.style.setProperty("--share", `${(100 * points) / themes[0].points}%`);
      const counts = `${counted(points, "point")}: ${counted(all.length - blunders, "mistake")}, ${counted(blunders, "blunder")}`;
      const summary = html("summary", {}, html("b", {}, theme), html("small", {}, counts), bar);
      return html("details", { class: "theme" }, summary, ...all.map(position));
    });
    const lessons = themes
      .filter(({ all }) => all[0].advice)
      .slice(0, TO_WORK_ON)
      .map(({ theme, all }, index) =>
        html(
          "div",
          { class: "card lesson" },
          html("h3", {}, `Work on ${index + 1}: ${theme}`),
          html("p", {}, all[0].advice),
          ...all.slice(0, POSITIONS_SHOWN).map(position),
        ),
      );
    fill(
      this.element,
      html(
        "div",
        { class: "heading" },
        html("h2", {}, "What to work on"),
        html("a", { class: "button quiet", href: addressOf("review", { open: "1" }) }, "Other games"),
      ),
      html(
        "div",
        { class: "row" },
        players.length > 0 &&
          menu(
            "Player",
            players.map(({ name, games }) => [name, `${name} (${counted(games.length, "game")})`]),
            name,
            choose,
          ),
        !isBusy &&
          waiting.length > 0 &&
          button(`Review ${counted(waiting.length, "more game")}`, () => this.#review(waiting), { class: "primary" }),
      ),
      this.#errand.alert(),
      isBusy
        ? html("p", { class: "notice", role: "status" }, this.#doing)
        : html(
            "p",
            { class: "faint" },
            games.length === 0
              ? "Play or open some games first."
              : `${tally}${rows.length > 0 || waiting.length > 0 ? "." : ", with no mistakes."}`,
          ),
      rows.length > 0 && html("div", {}, html("h3", {}, "What the mistakes cost"), ...rows),
      ...lessons,
    );
  }
}
