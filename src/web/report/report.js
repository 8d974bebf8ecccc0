// The game report: draws the games that the page holds as data. Users' text only ever becomes text nodes.

/**
 * @typedef {object} ReportGame
 * @property {{name: string, accuracy: number | null, mistakes: number, blunders: number}[]} players
 * @property {string[]} facts The result, size and so on.
 * @property {number[]} turningPoints Indices of steps.
 * @property {ReportStep[]} steps The start, and the position after each ply.
 */

/**
 * @typedef {object} ReportStep
 * @property {BoardView} view
 * @property {number} chances White's, from 0 to 100.
 * @property {string} outlook The chances and the best move, in words.
 * @property {string[]} best The squares of the best move.
 * @property {string[]} comments The file's own.
 * @property {ReportPly | null} played The ply that led here.
 */

/**
 * @typedef {object} ReportPly
 * @property {number} number
 * @property {number} side 0 for White and 1 for Black.
 * @property {string} text The move with its marks.
 * @property {string} label The same with its number.
 * @property {string} verdict `?`, `??` or nothing.
 * @property {string | null} fault
 * @property {{text: string, view: BoardView}[]} better The line to play instead.
 */

(() => {
  "use strict";

  /** Keeps the graph's markers inside its frame, in pixels. */
  const INSET = 6;
  /** @type {Record<string, string>} */
  const VERDICT_CLASSES = { "": "", "?": "mistake", "??": "blunder" };

  /** @type {ReportGame[]} */
  const games = [...document.querySelectorAll("script.game")].map((script) => JSON.parse(script.textContent ?? ""));
  let game = games[0];
  let step = 0;
  /** The ply of the step's better line that the board shows, or -1 for the game itself. */
  let sideline = -1;

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  /**
   * @param {string} tag
   * @param {string} className
   * @param {(Node | string)[]} children
   */
  function element(tag, className, ...children) {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  }

  /**
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   */
  function shape(tag, attributes, text = "") {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
    node.textContent = text;
    return node;
  }

  /**
   * A button that leads to a step, or to a ply of its better line.
   * @param {string} text
   * @param {number} toStep
   */
  function link(text, toStep, toSideline = -1) {
    const verdict = toSideline < 0 ? (game.steps[toStep].played?.verdict ?? "") : "";
    const button = element("button", VERDICT_CLASSES[verdict], text);
    button.dataset.place = `${toStep}/${toSideline}`;
    button.addEventListener("click", () => show(toStep, toSideline));
    return button;
  }

  function drawGraph() {
    const { width, height } = byId("graph").getBoundingClientRect();
    /** @type {(index: number) => number} */
    const x = (index) => INSET + (index * (width - 2 * INSET)) / Math.max(1, game.steps.length - 1);
    /** @type {(index: number) => number} */
    const y = (index) => INSET + (1 - game.steps[index].chances / 100) * (height - 2 * INSET);
    const curve = game.steps.map((_, index) => `L${x(index)} ${y(index)}`).join("");
    const markers = game.steps.flatMap(({ played }, index) =>
      played?.verdict ? [shape("circle", { class: VERDICT_CLASSES[played.verdict], cx: x(index), cy: y(index), r: 4.5 })] : [],
    );
    byId("graph").replaceChildren(
      shape("path", { class: "area", d: `M0 ${height}V${y(0)}${curve}H${width}V${height}z` }),
      shape("path", { class: "even", d: `M0 ${height / 2}H${width}` }),
      shape("text", { x: 2 * INSET, y: 16 }, "White wins"),
      shape("text", { x: 2 * INSET, y: height - 8 }, "Black wins"),
      shape("path", { class: "cursor", d: `M${x(step)} 0V${height}` }),
      ...markers,
    );
  }

  function drawDetail() {
    const { played, outlook, comments } = game.steps[step];
    const heading = element("b", VERDICT_CLASSES[played?.verdict ?? ""], played?.label ?? "Start");
    const parts = [element("p", "", heading, ` ${played?.fault ?? ""}`)];
    if (played?.better.length) {
      const line = played.better.map(({ text }, index) => link(text, step, index));
      parts.push(element("p", "choices", "Better was", ...line));
    }
    const back = () => element("p", "choices", "The board shows the better line.", link("Back to the game", step));
    parts.push(sideline < 0 ? element("p", "", outlook) : back());
    // A leading star is PTN Ninja's sign for prose.
    parts.push(...comments.map((comment) => element("blockquote", "", comment.replace(/^\*/, ""))));
    byId("detail").replaceChildren(...parts);
  }

  /** @param {number} toStep */
  function show(toStep, toSideline = -1) {
    step = Math.max(0, Math.min(game.steps.length - 1, toStep));
    sideline = toSideline;
    const current = game.steps[step];
    const view = current.played?.better[sideline]?.view ?? current.view;
    const names = game.players.map(({ name }) => name);
    byId("board").replaceChildren(Board.draw(view, { suggested: sideline < 0 ? current.best : [] }));
    byId("players").replaceChildren(Board.players(view, names));
    drawGraph();
    drawDetail();
    document.querySelectorAll("[aria-current]").forEach((button) => button.removeAttribute("aria-current"));
    const here = document.querySelectorAll(`[data-place="${step}/${sideline}"]`);
    here.forEach((button) => button.setAttribute("aria-current", "true"));
    // Only the list scrolls: `scrollIntoView` would also move the board off a phone's screen.
    const list = byId("moves");
    const row = list.querySelectorAll("button")[step - 1];
    list.scrollTop = row ? row.offsetTop - (list.clientHeight - row.offsetHeight) / 2 : 0;
  }

  /**
   * Within a better line, stepping follows that line, and leaves it where it began.
   * @param {number} plies
   */
  function advance(plies) {
    const last = (game.steps[step].played?.better.length ?? 0) - 1;
    if (sideline < 0) show(step + plies);
    else show(step, Math.min(last, sideline + plies));
  }

  /** @param {ReportGame} titled */
  const titleOf = (titled) => titled.players.map(({ name }) => name).join(" vs ");

  function summary() {
    /** @type {(count: number, thing: string) => string} */
    const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
    const lines = game.players.flatMap(({ name, accuracy, mistakes, blunders }, side) => {
      const figures = ` ${accuracy?.toFixed(1)}% accuracy, ${counted(mistakes, "mistake")}, ${counted(blunders, "blunder")}`;
      return accuracy === null ? [] : [element("p", "", Board.icon(String(side + 1)), element("b", "", name), figures)];
    });
    const points = game.turningPoints.map((index) => link(game.steps[index].played?.label ?? "", index));
    return points.length ? [...lines, element("p", "choices", "Turning points", ...points)] : lines;
  }

  function moveList() {
    const list = document.createDocumentFragment();
    game.steps.forEach(({ played, comments }, index) => {
      if (!played) return;
      if (played.side === 0 || index === 1) list.append(element("span", "", `${played.number}.`));
      const button = link(played.text, index);
      button.classList.toggle("black", played.side === 1);
      button.classList.toggle("commented", comments.length > 0);
      list.append(button);
    });
    return list;
  }

  /** @param {number} index */
  function open(index) {
    game = games[index];
    document.title = byId("title").textContent = titleOf(game);
    byId("facts").textContent = game.facts.join(" · ");
    byId("summary").replaceChildren(...summary());
    byId("moves").replaceChildren(moveList());
    show(0);
  }

  /** @param {PointerEvent} event */
  function scrub(event) {
    if (!(event.buttons & 1)) return;
    const { left, width } = byId("graph").getBoundingClientRect();
    show(Math.round(((event.clientX - left - INSET) / (width - 2 * INSET)) * (game.steps.length - 1)));
  }

  /** @type {[string, string, () => void][]} A button, its key, and what both do. */
  const controls = [
    ["first", "Home", () => show(0)],
    ["previous", "ArrowLeft", () => advance(-1)],
    ["next", "ArrowRight", () => advance(1)],
    ["last", "End", () => show(Infinity)],
  ];
  for (const [id, , act] of controls) byId(id).addEventListener("click", act);
  document.addEventListener("keydown", (event) => {
    const act = controls.find(([, key]) => key === event.key)?.[2];
    if (!act || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  });
  byId("graph").addEventListener("pointerdown", scrub);
  byId("graph").addEventListener("pointermove", scrub);
  window.addEventListener("resize", drawGraph);

  const picker = /** @type {HTMLSelectElement} */ (byId("games"));
  games.forEach((each, index) => picker.add(new Option(`${index + 1}. ${titleOf(each)}, ${each.facts[0]}`)));
  picker.hidden = games.length < 2;
  picker.addEventListener("change", () => open(picker.selectedIndex));
  open(0);
})();
