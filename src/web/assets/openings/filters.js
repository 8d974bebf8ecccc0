// The form that picks which games count. Its fields are named after the command line's flags.

import { html } from "../common/dom.js";

/**
 * @param {string} label
 * @param {string} name
 * @param {import("../common/dom.js").Attributes} attributes
 */
const field = (label, name, attributes) => html("label", {}, label, html("input", { name, ...attributes }));

/**
 * @param {string} label
 * @param {string} name
 * @param {Record<string, string>} options The text of each value.
 */
function choice(label, name, options) {
  const items = Object.entries({ "": "Any", ...options }).map(([value, text]) => html("option", { value }, text));
  return html("label", {}, label, html("select", { name }, ...items));
}

const NAME = { type: "text", autocapitalize: "off", spellcheck: "false", maxlength: 200 };
const RATING = { type: "number", min: 0, max: 9999 };
const DAY = { type: "date", min: "1000-01-01", max: "9999-12-31" };

export class Filters {
  #summary = html("summary", {}, "Filters");
  #form = html(
    "form",
    {},
    field("Player", "player", NAME),
    field("White", "white", NAME),
    field("Black", "black", NAME),
    field("Rating from", "min-rating", RATING),
    field("Rating up to", "max-rating", RATING),
    field("Komi", "komi", { type: "number", min: -32, max: 32, step: 0.5 }),
    field("Since", "since", DAY),
    field("Until", "until", DAY),
    choice("Result", "result", { white: "White won", draw: "Drawn", black: "Black won" }),
    choice("Event", "tournament", { yes: "Tournaments" }),
    choice("Bots", "bots", { no: "Without", yes: "With a bot" }),
    html("button", { type: "reset" }, "Clear"),
  );
  element = html("details", { class: "filters" }, this.#summary, this.#form);
  /** @type {string[]} Each is `name=value`. */
  chosen = [];

  /** @param {() => void} onChange */
  constructor(onChange) {
    const choose = (/** @type {string[]} */ chosen) => {
      this.chosen = chosen;
      this.#summary.textContent = chosen.length > 0 ? `Filters (${chosen.length})` : "Filters";
      onChange();
    };
    this.#form.addEventListener("input", () => {
      // A date passes through years such as 0002 while it is typed.
      if (!this.#form.checkValidity()) return;
      const values = [...new FormData(this.#form)].map(([name, value]) => [name, String(value).trim()]);
      choose(values.filter(([, value]) => value).map((pair) => pair.join("=")));
    });
    this.#form.addEventListener("reset", () => choose([]));
  }
}
