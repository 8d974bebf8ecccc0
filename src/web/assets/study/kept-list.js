// The games that the browser keeps, with the export and the import of all that it has.

import { iconButton } from "../board/tools.js";
import { fileButton } from "../calls/reading.js";
import { confirmed } from "../common/dialogs.js";
import { button, fill, html } from "../common/dom.js";
import { Errand } from "../common/errand.js";
import { addressOf } from "../common/place.js";
import { exportAll, importAll } from "../store/backup.js";
import { keptGames } from "../store/library.js";
import { games } from "../store/shelves.js";

export const themesLink = () =>
  html(
    "a",
    { class: "button", href: addressOf("review", { themes: "" }), title: "Sums up a player’s mistakes over all games" },
    "What to work on",
  );

export class KeptList {
  #element = html("div");
  #importing = new Errand(() => this.render());
  #notice = "";

  /** @param {File[]} files */
  #import(files) {
    this.#importing.run(async (signal) => {
      this.#notice = "";
      for (const file of files) this.#notice += `${await importAll(file, signal)} `;
    }, "That could not be imported.");
  }

  /** @param {import("../store/shelves.js").Kept} game */
  async #remove({ id, title }) {
    if (!(await confirmed("Remove this game?", "Remove", `${title}. Its review and your notes go with it.`))) return;
    games.remove(id);
    this.render();
  }

  render() {
    const list = html("nav", { class: "recent", "aria-label": "Your games" });
    for (const game of keptGames())
      list.append(
        html("a", { href: addressOf("review", { game: game.id }) }, game.title),
        iconButton("Remove", () => this.#remove(game)),
      );
    return fill(
      this.#element,
      html(
        "div",
        { class: "heading" },
        html("h3", {}, "Your games"),
        list.hasChildNodes() && themesLink(),
        button("Export", exportAll, { title: "Saves your games, studies and puzzles as one file" }),
        ...fileButton("Import", (files) => this.#import(files)),
        this.#importing.alert() || (this.#notice && html("p", { class: "notice", role: "status" }, this.#notice)),
      ),
      list,
    );
  }
}
