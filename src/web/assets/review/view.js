// Shows a reviewed game. With nothing added it is the `--html` report, and the page adds what needs the engine.

import { claimsAfter } from "../board/marks.js";
import { bringIntoSight, button, html, menu, refill } from "../common/dom.js";
import { MoveList } from "../common/move-list.js";
import { counted, moverOf } from "../common/words.js";
import { chancesBar, gradeOf, lineComment, marksAt, mistakePlies, positionComment, summary } from "./commentary.js";
import { Graph } from "./graph.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { Child } from "../common/dom.js" */
/** @import { Scene, Table } from "../board/table.js" */
/** @import { Broken, Explained, Outlook } from "../calls/types.js" */

/**
 * @typedef {object} Additions
 * @property {Partial<Scene>} [scene]
 * @property {number[]} [chances] Those of a review that is still running.
 * @property {Outlook} [outlook] From a search of the position on show.
 * @property {Explained} [explained] Of the move on show, if no review covers it.
 * @property {() => void} [retry] Turns the move on show into an exercise.
 * @property {boolean} [isRecalled] Whether the review was read from a file.
 */

export class ReviewView {
  #title = html("div", { class: "title" });
  #card = html("div", { id: "comment", "aria-live": "polite" });
  #chances = html("div");
  #summary = html("div", { id: "summary" });
  #graph = new Graph((index) => this.#cursor?.goTo(index));
  #list = new MoveList((index) => this.#pick(index, false));
  /** Places that the view's owner fills. */
  slots = {
    away: html("div"),
    games: html("div", { class: "games" }),
    progress: html("div", { class: "progress" }),
    tools: html("div", { class: "row tools" }),
    lines: html("div"),
    actions: html("div", { class: "row" }),
  };
  element = html(
    "div",
    { class: "review" },
    html("div", { class: "heading" }, this.#title, this.slots.away),
    this.slots.games,
    this.#graph.element,
    this.slots.progress,
    html("div", { class: "card" }, this.#card, this.#chances),
    this.slots.tools,
    this.slots.lines,
    html("div", { class: "columns" }, this.#summary, this.#list.element),
    this.slots.actions,
  );
  #table;
  /** @type {Cursor | null} */
  #cursor = null;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /**
   * On a phone the lists are far below the comment, which is brought into sight if it has something to say.
   * @param {number} index
   * @param {boolean} isJump
   */
  #pick(index, isJump) {
    this.#cursor?.goTo(index, isJump);
    if (!this.#cursor?.review?.positions[index].fault) return;
    // If the card is too tall for the room, its heading matters most.
    [this.#card.parentElement, this.#card.querySelector("h2")].forEach(bringIntoSight);
  }

  /**
   * @param {Cursor} cursor
   * @param {Additions} [additions]
   */
  show(cursor, { scene, chances = [], outlook: live, explained, retry, isRecalled = false } = {}) {
    const { game, frames, frame, ply, line, review } = cursor;
    this.#cursor = cursor;
    const { edition } = cursor;
    const positions = review?.positions ?? [];
    const judged = line ? undefined : positions[ply];
    const { fault } = judged ?? {};
    const [better, best] = [fault?.better[0]?.move ?? explained?.better, live?.best ?? judged?.best];
    const { moves } = cursor.path;
    const placer = (/** @type {import("../calls/types.js").Frame} */ before) =>
      before.swap ? moverOf(before) : before.ply % 2;

    this.#table.show({
      frame,
      names: game.names,
      keysStep: true,
      steps: {
        canGoBack: Boolean(line) || ply > 0,
        canGoOn: line ? line.played < line.frames.length : ply < frames.length - 1,
        go: (plies) => cursor.step(plies),
      },
      suggestion: better
        ? { move: better, label: "better", side: placer(cursor.before) }
        : best && { move: best, label: "best", side: placer(frame) },
      verdict: fault && {
        text: { blunder: "??", mistake: "?", inaccuracy: "?!", tinue: fault.tinue ?? "" }[gradeOf(fault)],
        grade: gradeOf(fault),
      },
      claims: explained
        ? explained.claims
        : line
          ? claimsAfter(line.notes ? [] : positions[ply]?.fault?.claims, moves.slice(ply - 1))
          : fault?.claims,
      ...scene,
    });

    const mistakes = mistakePlies(review);
    const next = mistakes.find((index) => index > ply);
    const ways = line
      ? [button("Back to the game", () => cursor.goTo(cursor.ply, true), { class: "primary" })]
      : [
          fault?.puzzle && retry && button("Retry", retry, { title: "Look for a better move yourself" }),
          next !== undefined &&
            button(
              fault ? "Next" : next === mistakes[0] ? "First mistake" : "Next mistake",
              () => this.#pick(next, true),
              {
                class: ply === 0 && "primary",
                title: "Goes to the next mistake",
                "data-role": "next",
              },
            ),
        ];

    this.element.classList.toggle("at-start", !line && ply === 0);
    refill(this.#title, edition, () => [
      html("h2", {}, game.names.join(" vs ")),
      html("p", { class: "faint" }, game.facts.join(" · ")),
    ]);
    refill(this.#card, [edition, cursor.place, line?.frames.length, !live && best?.ptn, explained], () => [
      html("div", { class: "corner" }, ...ways),
      ...(line ? lineComment(cursor, line) : positionComment(cursor)),
      explained &&
        html(
          "p",
          { class: "explained" },
          explained.why ?? "A sound move.",
          explained.better && html("b", {}, ` Better was ${explained.better.ptn}.`),
        ),
      !line &&
        !fault &&
        !live &&
        best &&
        html("p", { class: "sideline best" }, html("span", {}, "Best next"), html("b", {}, best.ptn)),
      !line &&
        ply === 0 &&
        html(
          "p",
          { class: "faint" },
          frames.length > 1 && "Step with the arrows, or pick a move or a point of the graph. ",
          scene?.onMove && !frame.ending && "Make any move on the board to try it.",
        ),
    ]);
    const outlook = judged ?? live;
    refill(this.#chances, [outlook?.chances, outlook?.flats, outlook?.proof], () => [outlook && chancesBar(outlook)]);

    refill(this.#summary, edition, () =>
      review ? summary(cursor, review, (index) => this.#pick(index, true), isRecalled) : [],
    );
    for (const point of this.#summary.querySelectorAll("button"))
      point.ariaCurrent = point.dataset.ply === String(ply) ? "step" : null;
    const dots = positions.flatMap(({ fault }, index) =>
      fault && gradeOf(fault) !== "inaccuracy" ? [{ index, grade: gradeOf(fault) }] : [],
    );
    this.#graph.show(review ? positions.map((position) => position.chances) : chances, frames.length - 1, dots, ply);
    const glosses = game.notes.map(({ comments }, index) => {
      const { fault } = positions[index] ?? {};
      return {
        marks: marksAt(cursor, index),
        grade: fault && gradeOf(fault),
        note: fault?.tinue,
        isNoted: comments.length > 0,
      };
    });
    const asides = cursor.variations.map((variation) => ({
      from: variation.from,
      level: variation.level,
      moves: variation.frames.flatMap((step, index) => {
        const { marks, comments } = variation.notes[index];
        const pick = () => cursor.enter(variation, index + 1);
        const gloss = { marks, isNoted: comments.length > 0 };
        return index < variation.shared ? [] : [{ frame: step, gloss, isCurrent: step === frame, pick }];
      }),
    }));
    this.#list.show(frames, ply, glosses, asides);
  }
}

/**
 * A menu of the games of a file, and a note on those that could not be read.
 * @param {({id: string, title: string} | Broken)[]} games
 * @param {string} chosen
 * @param {(id: string) => void} onPick
 * @returns {Child[]}
 */
export function gameMenu(games, chosen, onPick) {
  /** @type {[string, string][]} */
  const options = games.flatMap((game, index) => ("id" in game ? [[game.id, `${index + 1}. ${game.title}`]] : []));
  const faults = games.flatMap((game, index) =>
    "error" in game ? [(games.length > 1 ? `Game ${index + 1}: ` : "") + game.error] : [],
  );
  return [options.length > 1 && menu("Game", options, chosen, onPick), brokenList(faults)];
}

/** @param {string[]} faults Why each game could not be read. */
export function brokenList(faults) {
  const list = html("ul");
  for (const fault of faults) list.append(html("li", {}, fault));
  const summary = html("summary", {}, `${counted(faults.length, "game")} could not be read`);
  return faults.length > 0 && html("details", { class: "broken", open: faults.length <= 5 }, summary, list);
}
