// One puzzle being solved: the engine judges each move, and defends.

import { claimsAfter } from "../board/marks.js";
import { EMPTY_FRAME } from "../board/table.js";
import { call } from "../calls/engine.js";
import { bringIntoSight, button, html, refill } from "../common/dom.js";
import { Errand, pause } from "../common/errand.js";
import { movesOf, unfold } from "../common/frames.js";
import { moveChips } from "../common/move-list.js";
import { SIDES, capitalised, moveInWords } from "../common/words.js";

/** @import { Choice, Frame, Puzzle } from "../calls/types.js" */

/** The answer waits until the move before it has been seen to land. */
const ANSWER_MS = 500;

/**
 * @typedef {object} Setting
 * @property {string[]} [names]
 * @property {string} [context] A sentence before the task.
 * @property {() => boolean} [onSolved] Says whether it counts.
 * @property {(isShown: boolean) => void} [onMissed] After a wrong move, or with the solution.
 * @property {(isDone: boolean) => import("../common/dom.js").Child} next The way on.
 */

export class Exercise {
  #card = html("div", { class: "card", id: "task", role: "status" });
  #actions = html("div", { class: "row" });
  element = html("div", { class: "exercise" }, this.#card, this.#actions);
  #errand = new Errand(() => this.render());
  #table;
  #puzzle;
  #setting;
  /** @type {"asking" | "judging" | "wrong" | "solved" | "shown"} */
  #stage = "asking";
  /** @type {string[]} The right moves so far, with their answers. */
  #moves = [];
  /** @type {Frame[]} */
  #frames = [];
  #index = 0;
  /** @type {Choice[]} */
  #choices = [];
  /** @type {Choice | null} */
  #hint = null;
  #advice = "";
  #counts = true;
  /** @type {import("../calls/types.js").Judged | undefined} The word on the last try. */
  #judged;

  /**
   * @param {import("../board/table.js").Table} table
   * @param {Puzzle} puzzle
   * @param {Setting} setting
   */
  constructor(table, puzzle, setting) {
    this.#table = table;
    this.#puzzle = puzzle;
    this.#setting = setting;
    this.#errand.run((signal) => this.#ask([], signal));
  }

  close() {
    this.#errand.cancel();
    this.element.remove();
  }

  /**
   * @param {string[]} moves
   * @param {AbortSignal} signal
   */
  async #trace(moves, signal) {
    return unfold(await call("trace", { path: { start: this.#puzzle.start, moves }, from: 0 }, signal));
  }

  /**
   * @param {string[]} moves
   * @param {AbortSignal} signal
   */
  async #ask(moves, signal) {
    const [frames, choices] = await Promise.all([
      this.#trace(moves, signal),
      call("choices", { start: this.#puzzle.start, moves }, signal),
    ]);
    [this.#moves, this.#frames, this.#choices, this.#index] = [moves, frames, choices, moves.length];
    [this.#stage, this.#hint, this.#advice] = ["asking", null, ""];
  }

  /** @param {string} move */
  #attempt(move) {
    const moves = [...this.#moves, move];
    this.#errand.run(async (signal) => {
      this.#frames = await this.#trace(moves, signal);
      [this.#stage, this.#index] = ["judging", moves.length];
      this.render();
      const [judged] = await Promise.all([
        call("attempt", { puzzle: this.#puzzle, moves }, signal),
        pause(ANSWER_MS, signal),
      ]);
      const { verdict, answer, why } = judged;
      // A reason that names the solution would spoil the next try.
      this.#judged = verdict === "wrong" && why?.includes(this.#puzzle.solution[moves.length - 1]) ? undefined : judged;
      if (verdict === "continues") return this.#ask([...moves, ...answer], signal);
      this.#frames = await this.#trace([...moves, ...answer], signal);
      [this.#stage, this.#index] = [verdict, moves.length + Math.min(1, answer.length)];
      if (verdict === "wrong") this.#setting.onMissed?.(false);
      if (verdict === "solved") this.#counts = this.#setting.onSolved?.() ?? true;
    }, `${move} has not been judged.`);
  }

  #showHint() {
    const [{ start, solution }, moves] = [this.#puzzle, this.#moves];
    this.#errand.run(async (signal) => {
      const known =
        moves.every((move, ply) => move === solution[ply]) &&
        this.#choices.find((choice) => choice.ptn === solution[moves.length]);
      this.#hint = known || (await call("hint", { start, moves }, signal));
    });
  }

  #showSolution() {
    this.#errand.run(async (signal) => {
      this.#frames = await this.#trace(this.#puzzle.solution, signal);
      [this.#stage, this.#index] = ["shown", 1];
      this.#setting.onMissed?.(true);
    });
  }

  /** @param {number} index */
  #look(index) {
    this.#index = Math.max(0, Math.min(this.#frames.length - 1, index));
    this.render();
  }

  /** A headline, and a sentence under it. */
  #words() {
    const [frames, { kind, solution }, tried] = [
      this.#frames,
      this.#puzzle,
      this.#frames[this.#moves.length + 1]?.move?.ptn,
    ];
    const [side, other] = [SIDES[frames[0].ply % 2], SIDES[1 - (frames[0].ply % 2)]];
    const last = frames[frames.length - 1];
    if (this.#stage === "judging") return ["Checking…", ""];
    if (this.#stage === "shown")
      return [
        "The solution",
        `It starts with ${frames[1].move && moveInWords(frames[1].move)}. Step through it with the arrows.`,
      ];
    if (this.#stage === "solved" && !this.#counts)
      return [
        "That is the solution",
        "You have been shown it, so it counts as solved when you find it on another day.",
      ];
    if (this.#stage === "solved")
      return [
        "Solved!",
        last.ending ??
          (tried === solution[0]
            ? `${tried} is the move. ${this.#judged?.why ?? ""}`
            : `${tried} works too. Waystone’s choice was ${solution[0]}.`),
      ];
    if (this.#stage === "wrong") {
      const headline =
        this.#moves.length === 0 && tried === this.#puzzle.played ? `${tried} is what was played` : `Not ${tried}`;
      const reply = frames[this.#moves.length + 2]?.move;
      return [
        headline,
        `${this.#judged?.why ?? (kind === "tinue" ? "No forced win was found after it." : "There is a better move.")}${reply ? ` ${other} answers ${reply.ptn}.` : ""}`,
      ];
    }
    const task =
      kind === "tinue"
        ? "Find the tinue: a road that cannot be stopped, whatever the defence."
        : `${capitalised(this.#puzzle.task ?? "find the best move")}.`;
    const hint = this.#hint && `Look at ${this.#hint.path[0]}.`;
    if (this.#moves.length > 0)
      return ["Right, keep going", this.#advice || (hint ?? `${other} defends with ${last.move?.ptn}.`)];
    return [
      `${side} to play${kind === "tinue" ? " and win" : ""}`,
      this.#advice || (hint ?? this.#setting.context ?? task),
    ];
  }

  render() {
    if (!this.element.isConnected) return;
    const [frames, index, stage, { error }] = [this.#frames, this.#index, this.#stage, this.#errand];
    if (frames.length === 0) {
      this.#table.show({ frame: { ...EMPTY_FRAME, size: this.#puzzle.size } });
      refill(this.#card, error, () => [this.#errand.alert()]);
      refill(this.#actions, error, () => [error && this.#setting.next(false)]);
      return;
    }
    const side = frames[0].ply % 2;
    const isOpen = stage === "asking" && index === frames.length - 1;
    const mark = { wrong: { text: "✕", grade: "blunder" }, solved: { text: "✓", grade: "right" } };
    this.#table.show({
      frame: frames[index],
      names: this.#setting.names,
      side,
      placer: side,
      choices: isOpen ? this.#choices : [],
      onMove: (choice) => this.#attempt(choice.ptn),
      onAdvice: (advice) => {
        this.#advice = advice;
        this.render();
      },
      keysStep: !isOpen,
      steps: { canGoBack: index > 0, canGoOn: index < frames.length - 1, go: (plies) => this.#look(index + plies) },
      suggestion:
        isOpen && this.#hint ? { move: { path: this.#hint.path.slice(0, 1) }, label: "hint", side } : undefined,
      claims:
        (stage === "wrong" || stage === "solved") && index === this.#moves.length + 1
          ? this.#judged?.claims
          : claimsAfter(
              stage === "wrong" ? this.#judged?.claims : [],
              movesOf(frames).slice(this.#moves.length, index),
            ),
      verdict: (stage === "wrong" || stage === "solved") && index === this.#moves.length + 1 ? mark[stage] : undefined,
    });

    const [[headline, detail], moves] = [this.#words(), movesOf(frames)];
    this.#card.dataset.stage = stage;
    refill(this.#card, [headline, detail, moves, index, error], () => [
      this.#errand.alert(),
      html("h2", {}, headline),
      html("p", {}, detail),
      moves.length > 0 &&
        html(
          "p",
          {},
          moveChips(moves, (played) => this.#look(played), index),
        ),
    ]);
    const isDone = stage === "solved" || stage === "shown";
    const resume = (/** @type {string[]} */ moves) => this.#errand.run((signal) => this.#ask(moves, signal));
    const isNew = refill(this.#actions, stage, () => [
      stage === "wrong" && button("Try another move", () => resume(this.#moves), { class: "primary" }),
      !isDone && stage !== "wrong" && button("Hint", () => this.#showHint(), { disabled: stage === "judging" }),
      isDone ? button("Start again", () => resume([])) : button("Show solution", () => this.#showSolution()),
      this.#setting.next(isDone),
    ]);
    if (isNew && (isDone || stage === "wrong")) [this.#actions, this.#card.querySelector("h2")].forEach(bringIntoSight);
  }
}
