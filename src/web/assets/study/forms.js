// What a study asks of its user in a dialog.

import { confirmed } from "../common/dialogs.js";
import { html, menu } from "../common/dom.js";

/** @type {[string, string][]} */
const MARKS = [
  ["", "No mark"],
  ["!", "! Good"],
  ["!!", "!! Brilliant"],
  ["!?", "!? Interesting"],
  ["?!", "?! Doubtful"],
  ["?", "? Mistake"],
  ["??", "?? Blunder"],
];

/**
 * @param {import("../calls/types.js").Note} note As it stands.
 * @param {string} [move] The start of a game has none, and takes no mark.
 */
export async function askForNote({ marks, comments }, move) {
  const comment = html("textarea", { "aria-label": "Comment", rows: 4, autofocus: true }, comments.join("\n"));
  const mark = menu("Mark", MARKS, marks.replace(/[^!?]/g, ""), () => {});
  const isSaved = await confirmed(`Comment on ${move ?? "the start"}`, "Save", comment, move && mark);
  return isSaved ? { comment: comment.value, mark: mark.value } : null;
}

/** @param {number} komi */
export const komiField = (komi) =>
  html("input", { type: "number", "aria-label": "Komi", min: -32, max: 32, step: 0.5, required: true, value: komi });

/** @param {number} komi As it stands. */
export async function askForKomi(komi) {
  const field = komiField(komi);
  const words = html("span", {}, "Flats added to Black’s count. With another komi, the game is judged anew.");
  return (await confirmed("Komi", "Change it", words, field)) ? field.valueAsNumber : null;
}

/**
 * @param {string} here A link to this page.
 * @param {string} ninja The same in PTN Ninja.
 */
export async function showLinks(here, ninja) {
  const field = html("textarea", { "aria-label": "Link", rows: 3, readonly: true }, here);
  const words =
    "The link holds the whole study, and opens at this position for anyone who can reach this page. Others can use ";
  const other = html("a", { href: ninja, target: "_blank", rel: "noreferrer" }, "the same in PTN Ninja");
  const asked = confirmed("Share", navigator.clipboard ? "Copy" : "Done", field, html("span", {}, words, other, "."));
  field.select();
  if (await asked) await navigator.clipboard?.writeText(here);
}
