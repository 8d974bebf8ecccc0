// Made from the Rust types by `UPDATE_TYPES=1 cargo test --lib typescript`.

/**
 * What `waystone analyze --json` prints.
 */
export type Analysis = { bestmove: string | null, evaluation: string | null, depth: number, nodes: number, time_ms: number, lines: Array<Line>, tps: string, result: string | null, repetition: boolean, };

/**
 * A [`Claim`] as JSON.
 */
export type Claim = {
/**
 * The moves after which it holds, from the position before the move that is explained.
 */
after: Array<string>, fact: Fact, color: "white" | "black", squares: Array<string>,
/**
 * In order from edge to edge.
 */
road: Array<string>, move: string | null,
/**
 * Where a spread starts and ends.
 */
arrow: [string, string] | null, count: number | null, };

/**
 * A player. White moves first.
 */
export type Color = "white" | "black";

/**
 * The way that a stack is spread.
 */
export type Direction = "up" | "down" | "right" | "left";

/**
 * A kind of [`Claim`]. "The square" is the first of its squares.
 */
export type Fact = "move" | "illegal" | "road" | "flat_win" | "draw" | "route" | "threat" | "no_threat" | "tinue" | "capture" | "flatten" | "gain" | "flats" | "tops" | "captives" | "hard_capstone" | "soft_capstone" | "exits" | "reserve" | "capstone_in_hand" | "beside" | "apart" | "ring" | "forcing" | "gap_up" | "gap_across" | "link" | "best_spread" | "safe" | "empty";

export type JudgedMove = { move: string, } & ({ "verdict": "tinue", plies: number, line: Array<string>, shortest: boolean, } | { "verdict": "none" } | { "verdict": "unknown", ruled_out: RuledOut, });

/**
 * What a piece is. Only the top of a stack can be other than a flat.
 */
export type Kind = "flat" | "wall" | "cap";

/**
 * From the side to move.
 */
export type Line = {
/**
 * The chance of a win less that of a loss, from -100 to 100.
 */
cp: number,
/**
 * Win, draw and loss, in thousandths.
 */
wdl: [number, number, number],
/**
 * The expected final lead in flats.
 */
flats: number, solved: "win" | "loss" | "draw" | null,
/**
 * To the end of a solved game.
 */
plies: number | null, pv: Array<string>, };

export type MoveParts = { "type": "place", square: string, kind: Kind, } | { "type": "spread", square: string, direction: Direction, drops: Array<number>, };

/**
 * How the first two plies are played.
 */
export type Opening = "swap" | "no-swap" | "double-black-stack";

export type Piece = { color: Color, kind: Kind, };

export type Ply = { move: string, marks: string, comments: Array<string>, };

/**
 * The steps of a review. The total grows as doubts turn up.
 */
export type Progress = { done: number, total: number, };

export type ReadOptions = {
/**
 * For the games that give none.
 */
size?: number,
/**
 * For all games.
 */
komi?: number, };

/**
 * Pieces that are not on the board.
 */
export type Reserve = {
/**
 * Stones, which are placed as flats or walls.
 */
stones: number,
/**
 * Capstones.
 */
caps: number, };

/**
 * Serializes as `waystone annotate --json` prints a game, less the fields that say which game it is.
 */
export type Review = {
/**
 * White's and Black's.
 */
accuracy: [number | null, number | null],
/**
 * Indices into `plies`.
 */
turning_points: Array<number>,
/**
 * The index of the ply with which the game left the shipped theory.
 */
left_theory: number | null, plies: Array<ReviewedPly>, };

export type ReviewOptions = {
/**
 * For the first look at each position. The result is then repeatable.
 */
nodes?: number,
/**
 * The mean for a position, in place of `nodes`.
 */
timeMs?: number, };

export type ReviewedPly = { move: string, marks: string,
/**
 * White's, after the move.
 */
wdl: [number, number, number],
/**
 * White's expected final lead.
 */
flats: number | null,
/**
 * The points of winning chances that the move gave up.
 */
loss: number,
/**
 * What it gave up in a game that was already decided.
 */
flats_lost: number | null,
/**
 * One sentence on a marked move.
 */
why: string | null,
/**
 * The kind of fault.
 */
reason: string | null,
/**
 * What the sentence says, as data.
 */
claims: Array<Claim>, refutation: Array<string>, better: Array<string>, missed_tinue: boolean, allowed_tinue: boolean, };

export type RuledOut = { plies: number, threat_chains: boolean, };

export type Rules = { size: number, komi: number, opening: Opening, stones: [number, number], caps: [number, number], };

export type Scope = "position" | "attacks" | "defences";

/**
 * The first limit reached ends the search. With none, it takes 3 seconds.
 */
export type SearchOptions = { depth?: number, nodes?: number, timeMs?: number,
/**
 * What is left on the mover's clock. The search takes a fitting share of it.
 */
clockMs?: number,
/**
 * What that clock gains with each move.
 */
incrementMs?: number,
/**
 * How many best lines to find.
 */
lines?: number,
/**
 * The only moves to consider.
 */
searchMoves?: Array<string>,
/**
 * From 1 to 10, which is full strength and the default.
 */
skill?: number,
/**
 * Makes the choices of `skill` and `variety` repeatable.
 */
seed?: number,
/**
 * Varies the opening at full strength.
 */
variety?: boolean,
/**
 * Uses the weaker classic evaluation, for which nothing is fetched.
 */
classic?: boolean, };

export type Setup = {
/**
 * From 3 to 8. The default is 6.
 */
size?: number,
/**
 * Flats added to Black's count, in steps of 0.5. The default is 0.
 */
komi?: number, opening?: Opening,
/**
 * White's and Black's.
 */
stones?: [number, number], caps?: [number, number], tps?: string, };

/**
 * What `waystone tinue --json` prints.
 */
export type Tinue = { attacker: Color, moves?: Array<JudgedMove>, other_moves?: Array<JudgedMove>, nodes: number, time_ms: number, tps: string, result: string | null, repetition: boolean, } & ({ "verdict": "tinue", plies: number, line: Array<string>, shortest: boolean, } | { "verdict": "none" } | { "verdict": "unknown", ruled_out: RuledOut, });

/**
 * Without `nodes` or `timeMs`, the solver takes up to 10 seconds.
 */
export type TinueOptions = { nodes?: number, timeMs?: number,
/**
 * Longer roads do not count.
 */
maxPlies?: number,
/**
 * Also lists the moves that win, or those that hold.
 */
scope?: Scope,
/**
 * Writes the tinue out against every defence, in the result's `ptn`.
 */
proof?: boolean, };

export type Variation = {
/**
 * Of a branch.
 */
label: string | null,
/**
 * Plies from the empty board to its start.
 */
firstPly: number,
/**
 * Those before the first ply.
 */
comments: Array<string>, plies: Array<Ply>, result: string | null, };
