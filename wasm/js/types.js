// The shapes of the plain data that the package takes and gives. Results have the fields that the command
// line prints with `--json`.

/** @typedef {"white" | "black"} Color */
/** @typedef {"flat" | "wall" | "cap"} Kind */
/** @typedef {{ color: Color, kind: Kind }} Piece */
/** @typedef {{ stones: number, caps: number }} Reserve */
/** @typedef {[win: number, draw: number, loss: number]} Wdl In thousandths. */

/**
 * @typedef {"argument" | "rules" | "position" | "spelling" | "illegal" | "ptn" | "network" | "load" | "stopped"
 *   | "crash"} ErrorCode
 */

/**
 * @typedef {object} Rules
 * @property {number} size From 3 to 8. The default is 6.
 * @property {number} komi Flats added to Black's count, in steps of 0.5. The default is 0.
 * @property {"swap" | "no-swap" | "double-black-stack"} opening
 * @property {[white: number, black: number]} stones
 * @property {[white: number, black: number]} caps
 */

/** @typedef {Partial<Rules> & { tps?: string }} Setup */
/** @typedef {{ size?: number, komi?: number }} ReadOptions The size of games that give none, and a komi for all. */

/**
 * @typedef {{ type: "place", square: string, kind: Kind }
 *   | { type: "spread", square: string, direction: "up" | "down" | "left" | "right", drops: number[] }} MoveParts
 */

/**
 * @typedef {object} Variation
 * @property {string | null} label Of a branch.
 * @property {number} firstPly Plies from the empty board to its start.
 * @property {string[]} comments Those before the first ply.
 * @property {{ move: string, marks: string, comments: string[] }[]} plies
 * @property {string | null} result
 */

/**
 * @typedef {object} SearchOptions The first limit reached ends the search. With none, it takes 3 seconds.
 * @property {number} [depth]
 * @property {number} [nodes]
 * @property {number} [timeMs]
 * @property {number} [clockMs] What is left on the mover's clock. The search takes a fitting share of it.
 * @property {number} [incrementMs] What that clock gains with each move.
 * @property {number} [lines] How many best lines to find.
 * @property {string[]} [searchMoves] The only moves to consider.
 * @property {number} [skill] From 1 to 10, which is full strength and the default.
 * @property {boolean} [variety] Varies the opening at full strength.
 * @property {boolean} [classic] Uses the weaker classic evaluation, for which nothing is fetched.
 * @property {number} [seed] Makes the choices of `skill` and `variety` repeatable.
 * @property {AbortSignal} [signal]
 * @property {(analysis: Analysis) => void} [onProgress] Is called after each depth.
 */

/**
 * @typedef {object} Line From the side to move.
 * @property {string[]} pv The moves.
 * @property {Wdl} wdl
 * @property {number} cp The chance of a win less that of a loss, from -100 to 100.
 * @property {number} flats The expected final lead in flats.
 * @property {"win" | "loss" | "draw" | null} solved
 * @property {number | null} plies To the end of a solved game.
 */

/** @typedef {{ tps: string, result: string | null, repetition: boolean, nodes: number, time_ms: number }} Searched */

/**
 * @typedef {Searched & { bestmove: string | null, evaluation: string | null, depth: number, lines: Line[] }} Analysis
 */

/**
 * @typedef {object} TinueOptions Without `nodes` or `timeMs`, the solver takes up to 10 seconds.
 * @property {number} [nodes]
 * @property {number} [timeMs]
 * @property {number} [maxPlies] Longer roads do not count.
 * @property {"position" | "attacks" | "defences"} [scope] Also lists the moves that win, or those that hold.
 * @property {boolean} [proof] Writes the tinue out against every defence, in the result's `ptn`.
 * @property {AbortSignal} [signal]
 */

/**
 * @typedef {{ verdict: "tinue", plies: number, line: string[], shortest: boolean }
 *   | { verdict: "none" }
 *   | { verdict: "unknown", ruled_out: { plies: number, threat_chains: boolean } }} Verdict
 */

/** @typedef {Verdict & { move: string }} JudgedMove */

/**
 * @typedef {Searched & Verdict
 *   & { attacker: Color, moves?: JudgedMove[], other_moves?: JudgedMove[], ptn: string | null }} Tinue
 */

/**
 * @typedef {object} ReviewOptions
 * @property {number} [nodes] For the first look at each position. The result is then repeatable.
 * @property {number} [timeMs] The mean for a position, in place of `nodes`.
 * @property {AbortSignal} [signal]
 * @property {(progress: { done: number, total: number }) => void} [onProgress] The total grows as doubts turn up.
 */

/**
 * @typedef {object} ReviewedPly
 * @property {string} move
 * @property {string} marks
 * @property {Wdl} wdl White's, after the move.
 * @property {number | null} flats White's expected final lead.
 * @property {number} loss The points of winning chances that the move gave up.
 * @property {number | null} flats_lost What it gave up in a game that was already decided.
 * @property {string | null} why One sentence on a marked move.
 * @property {string | null} reason The kind of fault.
 * @property {string[]} refutation
 * @property {string[]} better
 * @property {boolean} missed_tinue
 * @property {boolean} allowed_tinue
 */

/**
 * @typedef {object} Review
 * @property {[white: number | null, black: number | null]} accuracy
 * @property {number[]} turning_points Indices into `plies`.
 * @property {ReviewedPly[]} plies
 * @property {string} ptn The game with its marks, comments and better lines.
 */

export {};
