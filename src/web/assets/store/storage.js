// What the browser keeps. It may refuse, and the page then works on without it.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {string} key
 * @param {Area} [area]
 */
export function storedText(key, area = "localStorage") {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {Area} [area]
 * @returns {any[]}
 */
export function storedList(key, area) {
  try {
    const list = JSON.parse(storedText(key, area) ?? "[]");
    return Array.isArray(list) ? list : [];
  } catch {
    return [];
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {Area} [area]
 * @returns Whether it was stored.
 */
export function store(key, value, area = "localStorage") {
  try {
    window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * A short name for a text, to stand in addresses: two FNV-1a hashes.
 * @param {string} text
 */
export function idOf(text) {
  const hash = (/** @type {number} */ seed) =>
    [...text].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 0x01000193), seed) >>> 0;
  return hash(0x811c9dc5).toString(36) + (hash(text.length) >>> 16).toString(36);
}
