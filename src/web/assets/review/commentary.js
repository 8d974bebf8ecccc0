// What a review says of one position, and of the whole game.

import { pieceIcon } from "../board/pieces.js";
import { button, html } from "../common/dom.js";
import { movesOf } from "../common/frames.js";
import { moveChips } from "../common/move-list.js";
import { capitalised, counted, moveInWords, moveLabel, moverOf, signed } from "../common/words.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { Fault, Outlook, Review } from "../calls/types.js" */

/**
 * The colour of a fault. A small one that concerns a tinue has its own.
 * @param {Fault} fault
 */
export const gradeOf = ({ grade, tinue }) => (tinue && grade === "inaccuracy" ? "tinue" : grade);

/**
 * The index of the position after each marked move and each turning point.
 * @param {Review | null} review
 */
export function mistakePlies(review) {
  return (review?.positions ?? []).flatMap(({ fault }, ply) =>
    fault && (gradeOf(fault) !== "inaccuracy" || review?.turningPoints.includes(ply)) ? [ply] : [],
  );
}

/**
 * The marks on a move of the game. A person's verdict stands before the review's.
 * @param {Cursor} cursor
 * @param {number} ply
 */
export function marksAt({ game, review }, ply) {
  const [own, reviewed = ""] = [game.notes[ply].marks, review?.positions[ply].marks];
  return (reviewed.match(/'+/) ?? own.match(/'+/) ?? "") + `${own.match(/[!?]+/) ?? reviewed.match(/[!?]+/) ?? ""}`;
}

/**
 * A leading star is only there to keep PTN Ninja from reading numbers out of the text.
 * @param {string} comment
 */
const quoted = (comment) => html("blockquote", {}, comment.replace(/^\*/, ""));

/**
 * The chances of both sides, as the only percentages on show.
 * @param {Outlook} outlook
 */
export function chancesBar({ chances, flats, proof }) {
  const lead = flats && `${flats > 0 ? "White" : "Black"} ${signed(Math.abs(flats), 1)}`;
  const bar = html("span", { class: "bar" });
  bar.style.setProperty("--share", `${chances}%`);
  return html(
    "div",
    { class: "chances", title: "Each side’s chances of winning, with a draw as half a win" },
    html("b", {}, `White ${chances}%`),
    html(
      "small",
      { title: !proof && "The lead in flats to expect at the end, komi included" },
      proof ?? (flats !== undefined && `Flat race: ${lead || "level"}`),
    ),
    html("b", {}, `Black ${100 - chances}%`),
    bar,
  );
}

/**
 * @param {Cursor} cursor On a position of the game.
 * @returns {import("../common/dom.js").Child[]}
 */
export function positionComment(cursor) {
  const { frame, ply, sidelines } = cursor;
  const marks = marksAt(cursor, ply);
  const { fault, theory } = cursor.review?.positions[ply] ?? {};
  const tags = fault ? [(fault.grade !== "inaccuracy" || !fault.tinue) && fault.grade, fault.tinue] : [];
  /**
   * @param {string} words
   * @param {"better" | "refutation"} name
   */
  const sideline = (words, name) => {
    const line = sidelines?.[name];
    return (
      line?.frames[0] &&
      html(
        "p",
        { class: `sideline ${name}` },
        html("span", {}, words),
        moveChips(movesOf(line.frames), (played) => cursor.enter(line, played)),
      )
    );
  };
  return [
    html(
      "h2",
      {},
      frame.move ? moveLabel(frame) + marks : cursor.frames.length > 1 ? "The start" : "The position",
      ...tags.map(
        (tag) =>
          fault &&
          tag &&
          html("span", { class: `badge ${tag === fault.tinue ? "tinue" : fault.grade}` }, capitalised(tag)),
      ),
    ),
    fault
      ? html("p", {}, `${fault.why} `, html("span", { class: "faint" }, fault.cost))
      : frame.move && html("p", { class: "faint" }, `${capitalised(moveInWords(frame.move))}.`),
    theory && html("p", { class: "faint" }, theory),
    frame.ending && html("p", {}, html("b", {}, frame.ending)),
    sideline("Better was", "better"),
    sideline("Punished by", "refutation"),
    ...cursor.note.comments.map(quoted),
  ];
}

/**
 * @param {Cursor} cursor
 * @param {NonNullable<Cursor["line"]>} line
 */
export function lineComment(cursor, line) {
  const replaced = cursor.frames[line.from + 1];
  return [
    html("h2", {}, replaced ? `In place of ${moveLabel(replaced)}` : "Playing on"),
    !line.notes && html("p", { class: "faint" }, cursor.review?.positions[cursor.ply].fault?.why),
    html(
      "p",
      {},
      moveChips(
        movesOf(line.frames).map((move, index) => move + (line.notes?.[index].marks ?? "")),
        (played) => cursor.enter(line, played),
        line.played,
      ),
    ),
    cursor.frame.ending && html("p", {}, html("b", {}, cursor.frame.ending)),
    ...cursor.note.comments.map(quoted),
  ];
}

/**
 * Each player's accuracy, and the turning points with their cost.
 * @param {Cursor} cursor
 * @param {Review} review
 * @param {(index: number) => void} onPick
 * @param {boolean} isRecalled From the notes in a file, which lack the smallest losses.
 */
export function summary(cursor, { players, turningPoints, positions }, onPick, isRecalled) {
  const scores = players.map(({ accuracy, mistakes, blunders }, side) =>
    html(
      "p",
      { class: "score" },
      pieceIcon(String(side + 1)),
      html("b", {}, accuracy === null ? "No moves" : `${isRecalled ? "About " : ""}${accuracy.toFixed(0)}% accuracy`),
      html("small", {}, `${counted(mistakes, "mistake")}, ${counted(blunders, "blunder")}`),
    ),
  );
  const points = turningPoints.map((index) => {
    const [frame, { marks = "", fault }] = [cursor.frames[index], positions[index]];
    const label = [
      pieceIcon(String(moverOf(frame) + 1)),
      html("b", {}, moveLabel(frame) + marks),
      html("small", {}, fault?.tinue),
      html("span", {}, fault?.loss),
    ];
    return button(label, () => onPick(index), {
      class: `turning-point ${fault ? gradeOf(fault) : ""}`,
      "data-ply": index,
      title: fault?.why,
    });
  });
  const left = positions.findIndex(({ theory }) => theory);
  return [
    ...scores,
    left > 0 &&
      button(`Left theory with ${moveLabel(cursor.frames[left])}`, () => onPick(left), {
        class: "link left-theory",
        "data-ply": left,
      }),
    html("h3", {}, points.length > 0 ? "Turning points" : "No turning points"),
    ...points,
  ];
}
