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

/**
 * Notes a place that is already on show.
 * @param {string} view
 * @param {Record<string, string>} place
 * @param {boolean} isJump Whether Back should undo it. A single step is not worth that.
 */
export function notePlace(view, place, isJump) {
  const address = addressOf(view, place);
  if (address === location.hash) return;
  try {
    history[isJump ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Safari refuses when a held key steps too fast, and a later step puts the address right.
  }
}
