// Draws a Tak position as SVG. It knows no rules, and loads nothing, so a page can inline it.

/**
 * @typedef {object} BoardView A position, as `BoardView::of` writes it.
 * @property {number} size
 * @property {number} komi In flats, added to Black's count.
 * @property {Record<string, string>} stacks By square, as TPS spells them: `{"a1": "12C"}`.
 * @property {string[]} lastMove The squares that it touched, from its origin on.
 * @property {string[]} road The squares of the winning road, if there is one.
 * @property {{stones: number, caps: number, flats: number}[]} players The reserve and flat count of White, then Black.
 * @property {number} toMove 0 for White and 1 for Black.
 * @property {string | null} result Such as `R-0`, once the game has ended on the board.
 */

/**
 * @typedef {object} BoardOptions
 * @property {string[]} [suggested] The squares of a move to point out, from its origin on.
 * @property {string[]} [targets] Squares to mark as open to a click.
 * @property {{square: string, pieces: number}} [lifted] The top pieces of one stack, drawn in the air.
 * @property {boolean} [interactive] Makes each square a button, named by its `data-square`.
 */

/* exported Board */
const Board = (() => {
  "use strict";

  const CELL = 100;
  /** Room for the coordinates on the left and below, and a plain frame on the other sides. */
  const MARGIN = 30;
  const FRAME = 12;
  const FACE = { width: 58, height: 44 };
  const MOST_LAYERS = 10;
  const LIFT = 12;
  const NAMES = ["White", "Black"];

  /**
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   * @param {(Node | string)[]} children
   */
  function shape(tag, attributes, ...children) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
    node.append(...children);
    return node;
  }

  /**
   * One piece, seen from above and in front, resting on the point (50, y).
   * @param {string} owner `1` or `2`.
   * @param {string} kind `S`, `C`, or nothing for a flat.
   * @param {number} y
   * @param {number} thickness Of a flat.
   */
  function piece(owner, kind, y, thickness) {
    const group = shape("g", { class: `tak-piece ${owner === "1" ? "tak-white" : "tak-black"}` });
    if (kind === "S") {
      const side = `M24 ${y - 12}v24l9 6l43 -26v-24z`;
      const face = `M24 ${y - 12}l9 6l43 -26l-9 -6z`;
      group.append(shape("path", { class: "tak-side", d: side }), shape("path", { class: "tak-face", d: face }));
    } else if (kind === "C") {
      group.append(
        shape("path", { class: "tak-side", d: `M29 ${y - 16}v17a21 16 0 0 0 42 0v-17z` }),
        shape("ellipse", { class: "tak-face", cx: 50, cy: y - 16, rx: 21, ry: 16 }),
        shape("ellipse", { class: "tak-side", cx: 50, cy: y - 16, rx: 8, ry: 6 }),
      );
    } else {
      const slab = { x: 50 - FACE.width / 2, y: y - FACE.height / 2 - thickness, width: FACE.width, rx: 7 };
      group.append(
        shape("rect", { ...slab, class: "tak-side", height: FACE.height + thickness }),
        shape("rect", { ...slab, class: "tak-face", height: FACE.height }),
      );
    }
    return group;
  }

  /** @param {string} stack As TPS spells it. */
  function parse(stack) {
    return { owners: [...stack.replace(/[SC]$/, "")], kind: stack.replace(/^[12]*/, "") };
  }

  /**
   * The pieces of one square. Those too deep to be carried are faint, and a tall stack shows its height.
   * @param {string} stack
   * @param {number} carryLimit
   * @param {number} lifted
   */
  function pile(stack, carryLimit, lifted) {
    const { owners, kind } = parse(stack);
    const shown = owners.slice(-MOST_LAYERS);
    const flats = shown.length - (kind ? 1 : 0);
    const thickness = Math.min(10, (kind ? 34 : 46) / flats);
    const ground = 50 + (flats * thickness) / 2 + (kind ? (flats ? 5 : 9) : 0);
    const nodes = shown.map((owner, level) => {
      const depth = shown.length - 1 - level;
      const y = ground - level * thickness - (depth < lifted ? LIFT : 0);
      const node = piece(owner, depth === 0 ? kind : "", y, thickness);
      node.classList.toggle("tak-buried", depth >= carryLimit);
      node.classList.toggle("tak-lifted", depth < lifted);
      return node;
    });
    if (owners.length > 2) nodes.push(shape("text", { class: "tak-height", x: 88, y: 93 }, String(owners.length)));
    return nodes;
  }

  /**
   * @param {string} square
   * @param {string} stack
   */
  function describe(square, stack) {
    const { owners, kind } = parse(stack);
    const [top, ...under] = owners.reverse().map((owner) => NAMES[Number(owner) - 1].toLowerCase());
    if (!top) return `${square}: empty`;
    const name = { S: "wall", C: "capstone" }[kind] ?? "flat";
    return `${square}: ${top} ${name}${under.length ? ` on ${under.join(", ")}` : ""}`;
  }

  /**
   * The top left corner of a square.
   * @param {string} square
   * @param {number} size
   */
  function corner(square, size) {
    return { x: (square.charCodeAt(0) - 97) * CELL, y: (size - Number(square[1])) * CELL };
  }

  /**
   * @param {BoardView} view
   * @param {BoardOptions} options
   * @param {string} square
   */
  function tile(view, options, square) {
    const { x, y } = corner(square, view.size);
    const node = shape(
      "g",
      { class: "tak-square", "data-square": square, transform: `translate(${x} ${y})` },
      shape("title", {}, describe(square, view.stacks[square] ?? "")),
      shape("rect", { class: "tak-tile", x: 2, y: 2, width: CELL - 4, height: CELL - 4, rx: 6 }),
    );
    node.classList.toggle("tak-shaded", (x / CELL + Number(square[1])) % 2 === 1);
    node.classList.toggle("tak-last", view.lastMove.includes(square));
    node.classList.toggle("tak-landing", view.lastMove.at(-1) === square);
    node.classList.toggle("tak-road", view.road.includes(square));
    node.classList.toggle("tak-target", options.targets?.includes(square) ?? false);
    if (options.interactive) {
      node.setAttribute("role", "button");
      node.setAttribute("tabindex", "0");
    }
    return node;
  }

  /**
   * A ring for a placement, or an arrow for a spread.
   * @param {string[]} path
   * @param {number} size
   */
  function suggestion(path, size) {
    const [from, to] = [corner(path[0], size), corner(path[path.length - 1], size)];
    const [x, y] = [from.x + CELL / 2, from.y + CELL / 2];
    if (path.length === 1) return shape("circle", { class: "tak-suggested", cx: x, cy: y, r: 30 });
    const length = (path.length - 1) * CELL;
    const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
    const d = `M14 0H${length}m-22 -18l22 18l-22 18`;
    return shape("path", { class: "tak-suggested", d, transform: `translate(${x} ${y}) rotate(${angle})` });
  }

  /**
   * The board, which fills the width of whatever holds it.
   * @param {BoardView} view
   * @param {BoardOptions} [options]
   */
  function draw(view, options = {}) {
    const side = view.size * CELL;
    const whole = { x: -MARGIN, y: -FRAME, width: side + MARGIN + FRAME, height: side + MARGIN + FRAME };
    const [tiles, piles] = [shape("g", {}), shape("g", { class: "tak-piles" })];
    const labels = shape("g", { class: "tak-labels", "aria-hidden": "true" });
    for (let row = 0; row < view.size; row++) {
      const middle = (row + 0.5) * CELL;
      labels.append(
        shape("text", { x: -MARGIN / 2, y: middle + 6 }, String(view.size - row)),
        shape("text", { x: middle, y: side + 20 }, "abcdefgh"[row]),
      );
      for (const file of "abcdefgh".slice(0, view.size)) {
        const square = `${file}${view.size - row}`;
        tiles.append(tile(view, options, square));
        if (!view.stacks[square]) continue;
        const { x, y } = corner(square, view.size);
        const lifted = options.lifted?.square === square ? options.lifted.pieces : 0;
        const placing = { "data-pile": square, transform: `translate(${x} ${y})` };
        piles.append(shape("g", placing, ...pile(view.stacks[square], view.size, lifted)));
      }
    }
    if (options.suggested?.length) piles.append(suggestion(options.suggested, view.size));
    const viewBox = `${whole.x} ${whole.y} ${whole.width} ${whole.height}`;
    const board = { class: "tak-board", viewBox, role: "group", "aria-label": "Tak board" };
    return shape("svg", board, shape("rect", { ...whole, class: "tak-frame", rx: 14 }), labels, tiles, piles);
  }

  /**
   * One piece by itself, as tall as a line of text.
   * @param {string} stack Such as `1`, `2S` or `1C`.
   */
  function icon(stack) {
    return shape("svg", { class: "tak-icon", viewBox: "14 14 72 72", "aria-hidden": "true" }, ...pile(stack, 1, 0));
  }

  /**
   * Each player's flat count and reserve, with the one to move marked.
   * @param {BoardView} view
   * @param {string[]} [names] White's and Black's.
   */
  function players(view, names = NAMES) {
    /** @type {(count: number, thing: string) => string} */
    const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
    const list = document.createElement("div");
    list.className = "tak-players";
    view.players.forEach(({ stones, caps, flats }, side) => {
      const [card, name, score, reserve] = ["div", "b", "span", "small"].map((tag) => document.createElement(tag));
      const komi = side === 1 && view.komi ? ` ${view.komi < 0 ? "\u2212" : "+"} ${Math.abs(view.komi)}` : "";
      name.append(icon(String(side + 1)), names[side]);
      score.textContent = counted(flats, "flat") + komi;
      reserve.textContent = `${counted(stones, "stone")}${caps ? `, ${counted(caps, "cap")}` : ""} left`;
      card.classList.toggle("tak-to-move", !view.result && view.toMove === side);
      card.append(name, score, reserve);
      list.append(card);
    });
    return list;
  }

  return { draw, icon, players };
})();
