// Starts the page, and shows the view that the address names.

import { Table } from "./board/table.js";
import { onDropOrPaste } from "./calls/reading.js";
import { byId, ignoreRepeats, showTop } from "./common/dom.js";
import { addressOf, currentPlace, notePlace } from "./common/place.js";
import { Openings } from "./openings/panel.js";
import { Play } from "./play/play.js";
import { showRules } from "./play/rules.js";
import { Puzzles } from "./puzzles/puzzles.js";
import { storeEvents } from "./store/shelves.js";
import { Review } from "./study/opener.js";

/**
 * @typedef {object} View It draws on the table only while its element is in the page.
 * @property {HTMLElement} element Its id is not its address, or the browser would scroll to it.
 * @property {(place: import("./common/place.js").Place) => void} enter
 * @property {() => void} [leave]
 * @property {(sources: (File | string)[]) => void} [take] Gets what is dropped or pasted.
 */

const panel = byId("panel", HTMLElement);
const openings = new Openings();
const table = new Table(panel, (scene) => openings.follow(scene));
panel.after(openings.element);
/** @type {Map<string, View>} */
const views = new Map(
  Object.entries({ play: new Play(table), review: new Review(table), puzzles: new Puzzles(table) }),
);
/** @type {View | undefined} */
let shown;

function followAddress() {
  const { view: wanted, place } = currentPlace();
  const name = views.has(wanted) ? wanted : "play";
  const view = views.get(name);
  if (!view) return;
  if (view !== shown) {
    shown?.leave?.();
    panel.replaceChildren(view.element);
    shown = view;
  }
  for (const link of byId("views", HTMLElement).querySelectorAll("a"))
    link.ariaCurrent = link.hash === addressOf(name) ? "page" : null;
  document.title = `${name === "play" ? "Play Tak" : `Tak ${name}`} · Waystone`;
  view.enter(place);
  showTop(panel);
}

byId("show-rules", HTMLButtonElement).addEventListener("click", showRules);
ignoreRepeats();
storeEvents.addEventListener("refused", () => (byId("unstored", HTMLElement).hidden = false));
onDropOrPaste((sources) => {
  if (!shown?.take) {
    notePlace("review", { open: "1" }, true);
    followAddress();
  }
  shown?.take?.(sources);
  if (shown instanceof Review) openings.offer(sources);
});
addEventListener("hashchange", followAddress);
followAddress();
