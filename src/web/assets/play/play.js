// The Play view.

import { EMPTY_FRAME } from "../board/table.js";
import { call } from "../calls/engine.js";
import { confirmed } from "../common/dialogs.js";
import { bringIntoSight, button, download, html, refill } from "../common/dom.js";
import { Errand } from "../common/errand.js";
import { MoveList } from "../common/move-list.js";
import { addressOf } from "../common/place.js";
import { SIDES, counted, moveInWords, moveLabel } from "../common/words.js";
import { keepGame } from "../store/library.js";
import { Duel } from "./duel.js";
import { showRules } from "./rules.js";
import { HIGHEST_LEVEL, askForGame, firstGame } from "./setup.js";

/** @import { Choice, SavedGame } from "../calls/types.js" */
/** @typedef {NonNullable<Duel["now"]>} Now */

export class Play {
  #card = html("div", { class: "card", id: "status", role: "status" });
  #actions = html("div", { class: "row" });
  #heading = html("div", { class: "heading" });
  #list = new MoveList((index) => this.#look(index));
  element = html("section", { id: "play-view" }, this.#heading, this.#card, this.#actions, this.#list.element);
  #table;
  #duel = new Duel(() => this.#render());
  #hinting = new Errand(() => this.#render());
  /** What belongs to one state of the game, and goes when that changes. */
  #turn = {
    of: /** @type {Now | null} */ (null),
    looking: Infinity,
    advice: "",
    hint: /** @type {import("../calls/types.js").Hint | null} */ (null),
  };

  /** @param {import("../board/table.js").Table} table */
  constructor(table) {
    this.#table = table;
  }

  enter() {
    this.#render();
  }

  /** @param {number} index Of a position of the game. */
  #look(index) {
    Object.assign(this.#turn, { looking: Math.max(0, index), advice: "" });
    this.#render();
  }

  /** @param {Now} now */
  #hint({ start, game }) {
    this.#hinting.run(async (signal) => {
      const hint = await call("hint", { start, moves: game.moves }, signal);
      Object.assign(this.#turn, { hint, advice: "" });
    }, "No hint was found.");
    this.#render();
  }

  /**
   * A yes does not hold for a game that another tab has changed since the question.
   * @param {Parameters<typeof confirmed>} question
   */
  async #isSure(...question) {
    const { loads } = this.#duel;
    return (await confirmed(...question)) && loads === this.#duel.loads;
  }

  async #resign() {
    const isSure = await this.#isSure(
      "Resign this game?",
      "Resign",
      "You can review it afterwards, and see where it turned.",
    );
    const { now } = this.#duel;
    if (isSure && now && !now.ending) this.#duel.change({ ...now.game, resigned: true });
  }

  /** @param {SavedGame | null} game */
  async #start(game) {
    if (!game) return;
    const { now, isFirstVisit } = this.#duel;
    const hasMoved = now !== null && now.pliesAfterUndo !== null;
    if (now ? hasMoved && !now.ending : !isFirstVisit) {
      const detail = now
        ? `It is unfinished, after ${counted(Math.ceil(now.game.moves.length / 2), "move")}. You will still find it under Review.`
        : "The saved game has not opened, and a new one will replace it.";
      if (!(await this.#isSure("Leave the game you are playing?", "Start a new game", detail))) return;
    }
    if (hasMoved) keepGame(this.#duel.now?.record ?? now.record, now.game.person);
    this.#duel.isFirstVisit = false;
    this.#duel.change(game);
  }

  /** @param {Now} now */
  #download({ record, warning }) {
    download("waystone.ptn", record.ptn);
    this.#duel.notice = warning ?? this.#duel.notice;
    this.#render();
  }

  /**
   * A headline, and a sentence under it.
   * @param {Now} now
   * @param {number} index
   */
  #status({ frames, ending, awaitsEngine, game }, index) {
    const [frame, { advice, hint }] = [frames[index], this.#turn];
    if (index < frames.length - 1)
      return [index ? `After ${moveLabel(frame)}` : "The start", "You are looking back at an earlier position."];
    if (ending) return [ending, "Review the game to see where it turned, and why."];
    if (awaitsEngine) return [this.#duel.errand.error ? "Waystone’s move" : "Waystone is thinking…", ""];
    const headline = frame.threat ? "Tak! Waystone threatens a road" : "Your move";
    if (advice) return [headline, advice];
    if (this.#hinting.isBusy) return [headline, "Looking for a good move…"];
    if (hint) return [headline, `Try ${hint.ptn}: ${moveInWords(hint)}.${choosing(hint)} ${hint.why ?? ""}`];
    if (frame.swap)
      return [
        headline,
        `You play ${SIDES[game.person]}, but each side starts by placing a flat for the other. A corner is usual.`,
      ];
    const last = frame.move ? replyInWords(frame.move, frames[index - 1]) : "";
    if (frame.threat) return [headline, `${last} Stop the road, unless you can finish your own now.`];
    const how = game.moves.length < 8 ? " Tap an empty square to place a piece, or a stack of yours to move it." : "";
    return [headline, last + how];
  }

  /**
   * @param {Now} now
   * @param {boolean} isLatest
   */
  #buttons(now, isLatest) {
    const { game, ending } = now;
    const again = { ...game, moves: [], resigned: undefined };
    const undo = button("Undo", () => this.#duel.undo(), { disabled: now.pliesAfterUndo === null && !game.resigned });
    if (ending) {
      const review = () => (location.hash = addressOf("review", { game: keepGame(now.record, game.person) }));
      const level = game.level + 1;
      return [
        button("Review the game", review, { class: "primary" }),
        button("Rematch", () => this.#start({ ...again, person: 1 - game.person }), {
          title: "The same game with the colours changed",
        }),
        now.won && level <= HIGHEST_LEVEL && button(`Try level ${level}`, () => this.#start({ ...again, level })),
        undo,
      ];
    }
    if (!isLatest) return [button("Back to the game", () => this.#look(Infinity), { class: "primary" })];
    return [
      button("Hint", () => this.#hint(now), { disabled: now.choices.length === 0 }),
      undo,
      button("Resign", () => this.#resign(), { disabled: now.pliesAfterUndo === null }),
    ];
  }

  #render() {
    const { now, errand, notice, isFirstVisit } = this.#duel;
    const hasMovedOn = this.#turn.of !== null && now !== this.#turn.of;
    if (now !== this.#turn.of) {
      this.#turn = { of: now, looking: Infinity, advice: "", hint: null };
      this.#hinting.cancel();
    }
    if (!this.element.isConnected) return;
    const newGame = () =>
      button("New game", async () => this.#start(await askForGame(this.#duel.now?.game ?? firstGame())));
    if (!now) {
      this.#table.show({ frame: EMPTY_FRAME });
      refill(this.#card, errand.error, () => [errand.alert() || html("h2", {}, "Setting up the board…")]);
      refill(this.#actions, errand.error, () => [errand.error && newGame()]);
      return;
    }

    const { game, frames, ending } = now;
    const index = Math.min(this.#turn.looking, frames.length - 1);
    const isLatest = index === frames.length - 1;
    const { hint } = this.#turn;
    this.#table.show({
      frame: frames[index],
      path: { start: now.start, moves: game.moves.slice(0, index) },
      names: SIDES.map((_, side) => (side === game.person ? "You" : `Level ${game.level}`)),
      side: game.person,
      placer: game.person,
      isOver: isLatest && ending !== null,
      choices: isLatest && !errand.isBusy ? now.choices : [],
      onMove: (choice) => this.#duel.play(choice.ptn),
      onAdvice: (advice) => {
        this.#turn.advice = advice;
        this.#render();
      },
      steps: { canGoBack: index > 0, canGoOn: !isLatest, go: (plies) => this.#look(index + plies) },
      suggestion:
        isLatest && hint
          ? { move: hint, label: "hint", side: frames[index].swap ? 1 - game.person : game.person }
          : undefined,
      claims: isLatest ? hint?.claims : [],
    });

    const [headline, detail] = this.#status(now, index);
    const welcomes = isFirstVisit && game.moves.length === 0;
    this.#card.classList.toggle("ending", isLatest && ending !== null);
    refill(this.#card, [headline, detail, notice, errand.error, this.#hinting.error, welcomes], () => [
      // First, as a phone shows only the top of the card.
      errand.alert() || this.#hinting.alert(),
      notice && html("p", { class: "notice" }, notice),
      welcomes && welcome(),
      html("h2", {}, headline),
      html("p", {}, detail),
    ]);
    refill(this.#actions, [game, isLatest], () => this.#buttons(now, isLatest));
    refill(this.#heading, game, () => [
      html(
        "p",
        {},
        `${game.size}×${game.size} · ${game.halfKomi ? `komi ${game.halfKomi / 2}` : "no komi"} · level ${game.level} of ${HIGHEST_LEVEL}`,
      ),
      button("Download PTN", () => this.#download(now), { class: "quiet" }),
      newGame(),
    ]);
    this.#list.show(frames, index);
    if (ending && hasMovedOn) [this.#actions, this.#card.querySelector("h2")].forEach(bringIntoSight);
  }
}

/**
 * @param {Choice} move
 * @param {import("../calls/types.js").Frame} before
 */
function replyInWords(move, before) {
  if (before.swap) return `Waystone placed your first flat, on ${move.ptn}.`;
  return move.piece ? `Waystone placed ${moveInWords(move)}.` : `Waystone played ${move.ptn}: ${moveInWords(move)}.`;
}

/**
 * A hint chooses no piece itself: it can arrive just as a square is tapped.
 * @param {Choice} hint
 */
const choosing = ({ piece = "flat" }) => (piece === "flat" ? "" : ` Choose the ${piece} under the board first.`);

function welcome() {
  const words = "To win at Tak, join two opposite edges with a road of your pieces. ";
  return html("p", { class: "welcome" }, words, button("Learn the rules in a minute", showRules, { class: "link" }));
}
