// Made from the Rust types by `UPDATE_TYPES=1 cargo test --lib typescript`.

export type Answer = { "duel": DuelState } | { "reply": Choice } | { "hint": Hint } | { "choices": Array<Choice> } | { "trace": Track } | { "lines": Lines } | { "read": Array<Entry> } | { "open": Opened } | { "pack": string } | { "review": Reviewed } | { "findPuzzles": Array<Puzzle> } | { "attempt": Judged } | { "explain": Explained } | { "mistakes": Mistakes } | { "sources": Sources } | { "key": string } | { "explore": Explored } | { "index": Array<Indexed> } | { "locate": Located };

export type Candidate = { moves: Array<string>,
/**
 * White's expected score out of 100, with a draw as half a win.
 */
chances: number,
/**
 * White's expected lead at the end, komi included.
 */
flats?: number,
/**
 * Such as `White has tinue`.
 */
proof?: string, best?: Choice, };

export type Change = "play" | "extend" | "promote" | "delete" | { "note": { comment: string, mark: string, } } | { "komi": number };

/**
 * A legal move.
 */
export type Choice = { ptn: string,
/**
 * The squares that it touches, from its origin on.
 */
path: Array<string>,
/**
 * For a spread, the pieces left on each square after the origin.
 */
drops?: Array<number>, piece?: "flat" | "wall" | "capstone", };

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

export type Continuation = { move: string | null, games: number,
/**
 * White's wins, the draws and Black's wins.
 */
results: [number, number, number], rating: number | null,
/**
 * The same three by theory, in thousandths.
 */
chances: [number, number, number] | null, };

/**
 * What the rules say of a saved game.
 */
export type DuelState = { start: string, track: Track,
/**
 * Empty unless the person is to move.
 */
choices: Array<Choice>, awaitsEngine: boolean, ending: string | null, won: boolean, pliesAfterUndo: number | null, record: Listed,
/**
 * About the PTN.
 */
warning: string | null, };

export type Edit = {
/**
 * The moves from the start to the position that it concerns. They are added if the study lacks them.
 */
at: Array<string>, change: Change, };

export type Entry = Listed | { error: string, };

export type Envelope = { "progress": Progress } | { "result": Answer } | { "error": string };

export type Explained = {
/**
 * `None` for a sound move in which nothing stands out.
 */
why: string | null, claims: Array<Claim>,
/**
 * Only if the move is at fault.
 */
better: Choice | null, };

export type Explored = { key: string,
/**
 * Whether there is theory for these rules, in this position or not.
 */
hasTheory: boolean, total: Continuation, moves: Array<Continuation>, topGames: Array<NamedGame>, recentGames: Array<NamedGame>, notices: Array<string>, };

/**
 * A kind of [`Claim`]. "The square" is the first of its squares.
 */
export type Fact = "move" | "illegal" | "road" | "flat_win" | "draw" | "route" | "threat" | "no_threat" | "tinue" | "capture" | "flatten" | "gain" | "flats" | "tops" | "captives" | "hard_capstone" | "soft_capstone" | "exits" | "reserve" | "capstone_in_hand" | "beside" | "apart" | "ring" | "forcing" | "gap_up" | "gap_across" | "link" | "best_spread" | "safe" | "empty";

export type Fault = { grade: "blunder" | "mistake" | "inaccuracy", tinue?: string,
/**
 * Such as `−49%`.
 */
loss?: string,
/**
 * The loss in a sentence.
 */
cost?: string, why: string, claims: Array<Claim>,
/**
 * From before the move.
 */
better: Array<Step>,
/**
 * From after it.
 */
refutation: Array<Step>, puzzle?: Puzzle, };

/**
 * A game to step through.
 */
export type Game = { names: [string, string], facts: Array<string>, start: string, track: Track,
/**
 * For each position.
 */
notes: Array<Note>,
/**
 * Each is followed by its own.
 */
variations: Array<Variation>, };

export type Hint = { why: string | null, claims: Array<Claim>, ptn: string,
/**
 * The squares that it touches, from its origin on.
 */
path: Array<string>,
/**
 * For a spread, the pieces left on each square after the origin.
 */
drops?: Array<number>, piece?: "flat" | "wall" | "capstone", };

export type Holdings = { flats: number,
/**
 * Stones, which are placed as flats or walls.
 */
stones: number,
/**
 * Capstones.
 */
caps: number, };

export type Indexed = { ptn: string, facts: string,
/**
 * For each position a space, its key, and four digits for the move that was played there.
 */
visits: string, };

export type Judged = { verdict: "solved" | "continues" | "wrong",
/**
 * The defence, or the refutation.
 */
answer: Array<string>,
/**
 * What is wrong with the move, or what it achieves.
 */
why: string | null, claims: Array<Claim>, };

export type Lines = { depth: number, lines: Array<Candidate>, };

/**
 * A game that was read.
 */
export type Listed = { title: string, ptn: string, puzzle?: Puzzle,
/**
 * The moves to the position that its link opens at.
 */
focus?: Array<string>, };

/**
 * A game that the panel listed.
 */
export type Located = { title: string, ptn: string,
/**
 * Where it first reached the position.
 */
ply: number, };

export type Mistake = { side: number,
/**
 * The index of the position after it.
 */
ply: number,
/**
 * Such as `12... d4??`.
 */
label: string, loss: number, isBlunder: boolean,
/**
 * As a heading.
 */
theme: string,
/**
 * `None` for a theme that names nothing to practise.
 */
advice: string | null, why: string, };

export type Mistakes = { names: [string, string],
/**
 * Those with `?` or `??`. `None` if the PTN holds no review.
 */
mistakes: Array<Mistake> | null, };

export type NamedGame = { id: number, white: string | null, black: string | null, white_rating: number | null, black_rating: number | null, result: string | null, date: string | null, move: string | null, };

/**
 * What people have written on a move.
 */
export type Note = { marks: string, comments: Array<string>, };

export type Opened = { game: Game, title: string, ptn: string,
/**
 * The one that the PTN holds, if there were no edits.
 */
review: Review | null,
/**
 * The main line or the komi has changed, so any review is void, and its notes are gone.
 */
isAnotherGame: boolean,
/**
 * About the PTN.
 */
warning: string | null, };

/**
 * A position, with the moves that led to it.
 */
export type Path = {
/**
 * The PTN tags of the rules and the first position.
 */
start: string, moves: Array<string>, };

export type Player = { accuracy: number | null, mistakes: number, blunders: number, };

/**
 * The marks and the fault are those of the move that led there.
 */
export type Position = { marks?: string, fault?: Fault,
/**
 * A sentence, on the move with which the game left theory.
 */
theory?: string,
/**
 * White's expected score out of 100, with a draw as half a win.
 */
chances: number,
/**
 * White's expected lead at the end, komi included.
 */
flats?: number,
/**
 * Such as `White has tinue`.
 */
proof?: string, best?: Choice, };

export type Progress = { "lines": Lines } | { "review": ReviewProgress };

/**
 * Browsers have these in store, so a new field must be optional.
 */
export type Puzzle = { start: string, size: number, kind: string,
/**
 * Such as `stop the threat`.
 */
task?: string, solution: Array<string>,
/**
 * From 1 to 5.
 */
difficulty: number, source: string | null,
/**
 * The move of the game that it came from.
 */
played: string | null,
/**
 * The kind of fault that it was, and the sentence on it.
 */
fault?: [string, string], };

export type Request = { "duel": SavedGame } | { "reply": SavedGame } | { "hint": Path } | { "choices": Path } | { "trace": { path: Path, from: number, } } | { "lines": Path } | { "read": { size?: number, } } | { "open": { ptn: string, edits?: Array<Edit>, } } | { "pack": { ptn: string, } } | { "review": { ptn: string, deep: boolean, } } | { "findPuzzles": { ptn: string, } } | { "attempt": { puzzle: Puzzle, moves: Array<string>, } } | { "explain": Path } | { "mistakes": { ptn: string, } } | { "sources": Record<symbol, never> } | { "key": Path } | { "explore": { path: Path, filters: Array<string>, dropped: boolean, } } | { "index": Record<symbol, never> } | { "locate": { key: string, id?: number, } };

export type Review = { positions: Array<Position>, players: [Player, Player],
/**
 * Indices of positions.
 */
turningPoints: Array<number>, };

export type ReviewProgress = { done: number, total: number, chances: Array<number>, };

export type Reviewed = { review: Review, ptn: string, };

/**
 * A game against the engine. Browsers have these in store, so a new field must be optional.
 */
export type SavedGame = { size: number, halfKomi: number,
/**
 * 0 for White and 1 for Black.
 */
person: number, level: number, moves: Array<string>, resigned?: boolean, };

export type Sources = { hasDatabase: boolean,
/**
 * The name and the PTN of each empty board that has theory.
 */
boards: Array<[string, string]>, };

/**
 * A position, given by the stacks that differ from the one before.
 */
export type Step = {
/**
 * From the empty board, so White is to move when it is even.
 */
ply: number,
/**
 * By square, as TPS spells them: `{"a1": "12C"}`.
 */
stacks: { [key in string]: string },
/**
 * White's, then Black's.
 */
players: Array<Holdings>,
/**
 * The move that led here.
 */
move?: Choice,
/**
 * The winning road, from edge to edge.
 */
road?: Array<string>,
/**
 * A sentence, once the game is over.
 */
ending?: string,
/**
 * Whether the player who has just moved threatens a road.
 */
threat?: boolean,
/**
 * Whether the mover places one of the opponent's flats.
 */
swap?: boolean, };

/**
 * A run of positions. The first has all its stacks, and each later one those that its move touched.
 */
export type Track = { size: number, komi: number, steps: Array<Step>, };

export type Variation = {
/**
 * The index of the variation that it leaves, if not the main line.
 */
parent: number | null,
/**
 * The plies from the start of the game to where it leaves.
 */
from: number,
/**
 * As far as they are legal.
 */
steps: Array<Step>, notes: Array<Note>, };
