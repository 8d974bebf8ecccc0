// Starts the `--html` report, whose games are in the file. Each is a line for the menu and then a line of data, read on demand.

import { Table } from "../board/table.js";
import { byId, fill } from "../common/dom.js";
import { addressOf, currentPlace } from "../common/place.js";
import { Cursor } from "./cursor.js";
import { ReviewView, gameMenu } from "./view.js";

const panel = byId("panel", HTMLElement);
const view = new ReviewView(new Table(panel));
const texts = [...document.querySelectorAll("script.game")].map((script) => script.textContent ?? "");
/** @type {({id: string, title: string} | import("../calls/types.js").Broken)[]} */
const games = texts.map((text, index) => {
  const heading = JSON.parse(text.split("\n", 1)[0]);
  return "error" in heading ? heading : { ...heading, id: String(index + 1) };
});
/** @type {Cursor | null} */
let cursor = null;

function followAddress() {
  const { place } = currentPlace();
  const readable = games.filter((game) => "id" in game);
  const chosen = readable.find((game) => game.id === place.game) ?? readable.at(0);
  const menu = () => gameMenu(games, chosen?.id ?? "", (game) => (location.hash = addressOf("review", { game })));
  if (!chosen) return void fill(panel, ...menu());
  if (cursor?.id !== chosen.id) {
    const { game, review } = JSON.parse(texts[Number(chosen.id) - 1].split("\n")[1]);
    cursor = new Cursor(chosen.id, game, () => cursor && view.show(cursor));
    cursor.review = review;
    document.title = `${game.names.join(" vs ")} · Waystone review`;
    fill(view.slots.games, ...menu());
  }
  cursor.restore(place);
  view.show(cursor);
}

panel.append(view.element);
addEventListener("hashchange", followAddress);
followAddress();
