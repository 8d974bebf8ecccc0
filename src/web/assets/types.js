// What the calls in src/calls take and give. This module holds types alone, and is never loaded.

/**
 * @typedef {object} Choice A legal move.
 * @property {string} ptn
 * @property {string[]} path The squares that it touches, from its origin on.
 * @property {number[]} [drops] For a spread, the pieces left on each square after the origin.
 * @property {Piece} [piece] For a placement.
 *
 * @typedef {"flat" | "wall" | "capstone"} Piece
 * @typedef {Record<string, string>} Stacks By square, as TPS spells them: `{"a1": "12C"}`.
 *
 * @typedef {object} Step A position, given by the stacks that differ from the one before.
 * @property {number} ply From the empty board, so White is to move when it is even.
 * @property {Stacks} stacks
 * @property {{stones: number, caps: number, flats: number}[]} players White's reserve and flat count, then Black's.
 * @property {Choice} [move] The move that led here.
 * @property {string[]} [road] The winning road, from edge to edge.
 * @property {string} [ending] A sentence, once the game is over.
 * @property {boolean} [threat] Whether the player who has just moved threatens a road.
 * @property {boolean} [swap] Whether the mover places one of the opponent's flats.
 *
 * @typedef {{size: number, komi: number, steps: Step[]}} Track Its first step has every stack.
 * @typedef {Step & {size: number, komi: number}} Frame A position with all of its stacks.
 *
 * @typedef {object} Path A position, with the moves that led to it.
 * @property {string} start The PTN tags of the rules and the first position.
 * @property {string[]} moves
 */

/**
 * @typedef {object} SavedGame A game against the engine, as the browser keeps it.
 * @property {number} size
 * @property {number} halfKomi
 * @property {number} person 0 for White and 1 for Black.
 * @property {number} level
 * @property {string[]} moves
 * @property {boolean} [resigned]
 *
 * @typedef {object} Duel What the rules say of a saved game.
 * @property {string} start
 * @property {Track} track
 * @property {Choice[]} choices Empty unless the person is to move.
 * @property {boolean} awaitsEngine
 * @property {{sentence: string, won: boolean} | null} ending
 * @property {number | null} pliesAfterUndo
 * @property {Listed} record
 * @property {string | null} warning About the PTN.
 */

/**
 * @typedef {{title: string, ptn: string}} Listed A game that was read.
 * @typedef {{error: string}} Broken One that was not.
 *
 * @typedef {object} Game A game to step through.
 * @property {string[]} names White's and Black's.
 * @property {string[]} facts
 * @property {string} start
 * @property {Track} track
 * @property {string[][]} comments For each position.
 *
 * @typedef {object} Outlook What a position is worth.
 * @property {number} chances White's expected score out of 100, with a draw as half a win.
 * @property {number} [flats] White's expected lead at the end, komi included.
 * @property {string} [proof] Such as `White has tinue`.
 * @property {Choice} [best]
 *
 * @typedef {object} Fault What was wrong with a move.
 * @property {"blunder" | "mistake" | "inaccuracy"} grade
 * @property {"missed tinue" | "allowed tinue"} [tinue]
 * @property {string} [loss] Such as `−49%`.
 * @property {string} [cost] The loss in a sentence.
 * @property {string} why
 * @property {Step[]} better From before the move.
 * @property {Step[]} refutation From after it.
 * @property {Puzzle} [puzzle]
 *
 * @typedef {object} Review
 * @property {(Outlook & {marks?: string, fault?: Fault})[]} positions The marks and fault are those of the move that led there.
 * @property {{accuracy: number | null, mistakes: number, blunders: number}[]} players
 * @property {number[]} turningPoints Indices of positions.
 *
 * @typedef {{review: Review, ptn: string, warning: string | null, deep: boolean}} Reviewed
 * @typedef {{done: number, total: number, chances: number[]}} ReviewProgress
 * @typedef {{depth: number, lines: (Outlook & {moves: string[]})[]}} Lines
 */

/**
 * @typedef {object} Puzzle
 * @property {string} start
 * @property {number} size
 * @property {"tinue" | "best"} kind
 * @property {string[]} solution
 * @property {number} difficulty From 1 to 5.
 * @property {string | null} source
 * @property {string | null} played The move of the game that it came from.
 *
 * @typedef {{verdict: "solved" | "continues" | "wrong", answer: string[]}} Attempt The answer is the defence, or the refutation.
 */

/**
 * @typedef {{text: string, line: number, size?: number}} Passage Whole games, which start on this line of their file.
 *
 * @typedef {object} Calls The request, the result and the progress of each call.
 * @property {[SavedGame, Duel, never]} duel
 * @property {[SavedGame, Choice, never]} reply
 * @property {[Path, Choice, never]} hint
 * @property {[Path, Choice[], never]} choices
 * @property {[{path: Path, from: number}, Track, never]} trace
 * @property {[Path, Lines, Lines]} lines
 * @property {[Passage, (Listed & {puzzle?: Puzzle} | Broken)[], never]} read
 * @property {[{ptn: string}, Game, never]} open
 * @property {[{ptn: string, deep: boolean}, Reviewed, ReviewProgress]} review
 * @property {[{ptn: string}, Puzzle[], never]} findPuzzles
 * @property {[{puzzle: Puzzle, moves: string[]}, Attempt, never]} attempt
 *
 * @typedef {{progress?: unknown, result?: unknown, error?: string}} Envelope
 * @typedef {(request: string, searches: boolean, signal: AbortSignal, receive: (envelope: Envelope) => void) => Promise<void>} Transport
 */

export {};
