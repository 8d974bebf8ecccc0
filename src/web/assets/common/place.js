// Where the user is, kept in the address so that Back and a reload return there: `#review?game=1&ply=12`.

/** @typedef {Record<string, string | undefined>} Place */

export function currentPlace() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/) ?? [];
  return { view, place: /** @type {Place} */ (Object.fromEntries(new URLSearchParams(query))) };
}

/**
 * @param {string} view
 * @param {Record<string, string>} [place]
 */
export const addressOf = (view, place = {}) => `#${view}?${new URLSearchParams(place)}`.replace(/\?$/, "");

/** The address of what is on show. A click on a link changes `location` at once, but the page hears of it later. */
let shown = location.hash;
addEventListener("hashchange", () => (shown = location.hash));

/**
 * Notes a place that is already on show, unless the user has just left it.
 * @param {string} view
 * @param {Record<string, string>} place
 * @param {boolean} isJump Whether Back should undo it. A single step is not worth that.
 */
export function notePlace(view, place, isJump) {
  const address = addressOf(view, place);
  if (address === shown || shown !== location.hash) return;
  try {
    history[isJump ? "pushState" : "replaceState"](null, "", address);
    shown = location.hash;
  } catch {
    // Safari refuses when a held key steps too fast, and a later step puts the address right.
  }
}
