// Builds elements. Strings always become text, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * Replaces the children of `parent`. One that stays keeps the focus, and a button made anew with the same
 * text or `data-role` takes it over.
 * @template {Element} T
 * @param {T} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  if (focused) {
    const roleOf = (/** @type {Element} */ node) => node.getAttribute("data-role") ?? node.textContent;
    const heirs = [...parent.querySelectorAll("button")].filter((heir) => roleOf(heir) === roleOf(focused));
    const heir = focused.isConnected ? focused : heirs[0];
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }
  return parent;
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * As `fill`, but only if `facts` differ from last time, so that no click or animation is cut short.
 * @param {Element} parent
 * @param {unknown} facts
 * @param {() => Child[]} draw
 */
export function refill(parent, facts, draw) {
  const key = JSON.stringify(facts);
  if (drawn.get(parent) === key) return false;
  drawn.set(parent, key);
  fill(parent, ...draw());
  return true;
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 */
function dressed(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined)
      node.setAttribute(name, value === true ? "" : String(value));
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(dressed(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 */
export function button(label, action, attributes = {}) {
  const node = html("button", { type: "button", ...attributes }, ...[label].flat());
  node.addEventListener("click", () => action());
  return node;
}

/**
 * A menu, with the option of this value chosen.
 * @param {string} label
 * @param {[string, string][]} options Values and their texts.
 * @param {string} chosen
 * @param {(value: string) => unknown} action
 */
export function menu(label, options, chosen, action) {
  const node = html("select", { "aria-label": label });
  for (const [value, text] of options) node.append(html("option", { value, selected: value === chosen }, text));
  node.addEventListener("change", () => action(node.value));
  return node;
}

/**
 * The element of the page's own markup that has this id.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Scrolls no further than it must. On a phone, the board stays where it is seen.
 * @param {Element | null} node
 */
export function bringIntoSight(node) {
  node?.scrollIntoView({ block: "nearest" });
}

/**
 * Scrolls back to the top of the page, and of whatever holds `node`.
 * @param {Element | null} node
 */
export function showTop(node) {
  for (; node; node = node.parentElement) node.scrollTop = 0;
}

/**
 * The second click of a double click, or a held Enter, would act on whatever the first has brought there.
 * It counts only within one element that has `data-repeats`.
 */
export function ignoreRepeats() {
  /** @type {Element | null} */
  let first = null;
  /**
   * @param {Event} event
   * @param {boolean} isRepeat
   */
  const screen = (event, isRepeat) => {
    if (!(event.target instanceof Element)) return;
    const within = event.target.closest("[data-repeats]");
    if (!isRepeat) first = within;
    else if (within ? within !== first : event.target.closest("button, a")) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", (event) => screen(event, event.detail > 1), true);
  addEventListener("keydown", (event) => event.key === "Enter" && screen(event, event.repeat), true);
}
