// The engine's best lines in the position on show, as it finds them.

import { call } from "../calls/engine.js";
import { html, refill } from "../common/dom.js";
import { Errand, settle } from "../common/errand.js";
import { moveChips } from "../common/move-list.js";
import { idOf, store, storedList } from "../store/storage.js";

/** @import { Frame, Lines, Outlook, Path } from "../calls/types.js" */

const DEEPEST_KEY = "waystone-deepest";
const MOST_REMEMBERED = 500;

/**
 * How a line compares with the best one. Its own chances would be a second figure for the position.
 * @param {Outlook} line
 * @param {Outlook} best
 * @param {number} side To move.
 */
function standing(line, best, side) {
  if (line.proof) return line.chances === 50 ? "draws" : line.chances > 50 === (side === 0) ? "wins" : "loses";
  if (line === best) return "best";
  if (line.chances !== best.chances) return `−${Math.abs(best.chances - line.chances)}%`;
  const flats = line.flats === undefined || best.flats === undefined ? 0 : (best.flats - line.flats) * (side ? -1 : 1);
  return flats >= 0.5 ? `−${flats.toFixed(1)} flats` : "as good";
}

/** @type {Map<string, Lines>} The deepest result for each position, the latest last. It lasts as long as the tab. */
const deepest = new Map(storedList(DEEPEST_KEY, "sessionStorage"));
addEventListener("pagehide", () => store(DEEPEST_KEY, [...deepest].slice(-MOST_REMEMBERED), "sessionStorage"));

/**
 * The same however the position was reached.
 * @param {Path} path
 * @param {Frame} frame
 */
function nameOf({ start }, { stacks, ply }) {
  const pieces = Object.entries(stacks).filter(([, stack]) => stack);
  return idOf(JSON.stringify([start, pieces.sort(), ply % 2]));
}

export class LiveLines {
  #switch = html("input", { type: "checkbox" });
  #depth = html("small", { class: "faint" });
  #rows = html("div");
  element = html(
    "div",
    { id: "lines" },
    html("div", { class: "heading" }, html("label", {}, this.#switch, "Engine lines"), this.#depth),
    this.#rows,
  );
  #errand;
  #onChange;
  #onPick;
  #key = "";
  #isOffGame = false;
  /** Whether lines are wanted on the game's own positions, and off them. */
  #wanted = [false, true];
  /** @type {Lines | null} */
  found = null;

  /**
   * @param {() => void} onChange
   * @param {(moves: string[], played: number) => void} onPick
   */
  constructor(onChange, onPick) {
    this.#onChange = onChange;
    this.#onPick = onPick;
    this.#errand = new Errand(onChange);
    this.#switch.addEventListener("change", () => {
      this.#wanted[Number(this.#isOffGame)] = this.#switch.checked;
      onChange();
    });
  }

  stop() {
    this.#errand.cancel();
    [this.#key, this.found] = ["", null];
  }

  /**
   * @param {Path} path
   * @param {Frame} frame Where it leads.
   * @param {boolean} isOffGame Whether the position is one that no review covers.
   */
  follow(path, frame, isOffGame) {
    this.#isOffGame = isOffGame;
    const isOn = (this.#switch.checked = this.#wanted[Number(this.#isOffGame)]);
    const key = isOn && !frame.ending ? nameOf(path, frame) : "";
    if (key !== this.#key) {
      this.stop();
      [this.#key, this.found] = [key, deepest.get(key) ?? null];
      if (key) this.#errand.run((signal) => this.#search(path, signal));
    }
    const { depth = 0, lines = [] } = this.found ?? {};
    this.element.classList.toggle("on", isOn);
    this.#depth.textContent = !key ? "" : `${depth ? `Depth ${depth}` : "Starting"}${this.#errand.isBusy ? "…" : ""}`;
    refill(this.#rows, [key, lines, this.#errand.error], () => [
      this.#errand.alert(),
      ...lines.map((line) =>
        html(
          "p",
          { class: "line" },
          html("b", {}, standing(line, lines[0], frame.ply % 2)),
          moveChips(line.moves, (played) => this.#onPick(line.moves, played)),
        ),
      ),
    ]);
  }

  /**
   * @param {Path} path
   * @param {AbortSignal} signal
   */
  async #search(path, signal) {
    await settle(signal);
    const onProgress = (/** @type {Lines} */ lines) => {
      if (lines.depth < (this.found?.depth ?? 0)) return;
      deepest.delete(this.#key);
      deepest.set(this.#key, (this.found = lines));
      this.#onChange();
    };
    onProgress(await call("lines", path, signal, { onProgress }));
  }
}
