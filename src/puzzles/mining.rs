//! Finds the puzzles of a game. Cheap searches weed out most positions, and deep ones confirm the rest.

use super::{Puzzle, PuzzleKind};
use crate::board::Move;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::review::analyst::{Allowance, Analyst};
use crate::review::{Assessment, Timeline};

/// The nodes with which `waystone puzzles` and the page confirm a puzzle.
pub const DEFAULT_NODES: u64 = 200_000;

/// What the confirming nodes are divided by at each stage, and by how many points it may miss the bounds.
const STAGES: [(u64, f64); 3] = [(200, 4.0), (10, 2.0), (1, 0.0)];
/// The best move must leave these chances, and so many more than any other move.
const LEAST_CHANCES: f64 = 45.0;
pub(super) const LEAST_GAP: f64 = 35.0;
/// Beside a tinue, no move may leave more than this, or it might well win too.
const MOST_BESIDE_A_TINUE: f64 = 95.0;
/// A road threat with fewer answers than this leaves nothing to choose.
const FEWEST_DEFENCES: usize = 4;
const LONGEST_TINUE: usize = 13;
/// The best move, the reply and the follow-up.
pub(super) const BEST_LINE: usize = 3;
/// A move is harder to find for each of these searches that picks another.
const GLANCES: [u64; 3] = [1, 100, 1000];

impl Engine {
    /// The puzzles among the positions of `game`, each confirmed by searches of `nodes` nodes. Once `stop`
    /// is set, it returns those found so far. Their `source` is left for the caller to fill in.
    pub fn find_puzzles(&mut self, game: &Game, nodes: u64, stop: &Stop) -> Vec<Puzzle> {
        let mut analyst = Analyst::new(self, stop);
        let mut puzzles: Vec<Puzzle> = Vec::new();
        let timeline = Timeline::new(game);
        for ply in 0..=game.moves().len() {
            // A puzzle is only a position, so it must hold without the game's history.
            let start = Game::from_position(timeline.at(ply).position().clone());
            let found = confirm(&start, nodes, &puzzles, &mut analyst);
            if stop.is_stopped() {
                break;
            }
            puzzles.extend(found.map(|puzzle| Puzzle { played: game.moves().get(ply).copied(), ..puzzle }));
        }
        puzzles
    }
}

fn confirm(game: &Game, nodes: u64, earlier: &[Puzzle], analyst: &mut Analyst<'_>) -> Option<Puzzle> {
    let (mover, position) = (game.to_move(), game.position());
    if game.outcome().is_some() || position.in_swap() || position.winning_move().is_some() {
        return None;
    }
    let mut best: Option<Assessment> = None;
    for (divisor, slack) in STAGES {
        let allowance = Allowance::Nodes((nodes / divisor).max(1));
        let found = analyst.assess(game, allowance);
        let (first, chances) = (found.line[0], found.chances(mover));
        let most = if found.is_tinue_for(mover) {
            MOST_BESIDE_A_TINUE
        } else if chances + slack >= LEAST_CHANCES && has_a_choice(game) {
            chances - LEAST_GAP
        } else {
            return None;
        };
        // The two deeper stages must agree on the move.
        let has_changed = divisor == 1 && best.is_some_and(|best| best.line[0] != first);
        if has_changed || earlier.iter().rev().take(LONGEST_TINUE).any(|puzzle| repeats(puzzle, game, first))
        {
            return None;
        }
        let other = analyst.best_other(game, &[first], allowance);
        if other.is_some_and(|other| other.chances(mover) > most + slack) {
            return None;
        }
        best = Some(found);
    }
    let mut best = best?;
    let kind = if best.is_tinue_for(mover) { PuzzleKind::Tinue } else { PuzzleKind::Best };
    if kind == PuzzleKind::Best {
        best.line.truncate(BEST_LINE);
    } else if best.line.len() > LONGEST_TINUE
        || analyst.tinue_starts(game, nodes / 4).iter().any(|&mv| mv != best.line[0])
    {
        return None;
    }
    Puzzle::new(game, kind, best.line).ok().map(|puzzle| graded(puzzle, analyst))
}

pub(super) fn graded(puzzle: Puzzle, analyst: &mut Analyst<'_>) -> Puzzle {
    let glance = |nodes| analyst.search(&puzzle.start, Vec::new(), Allowance::Nodes(nodes)).line[0];
    let misses = GLANCES.map(glance).into_iter().filter(|&mv| mv != puzzle.solution[0]).count();
    Puzzle { difficulty: puzzle.rated(misses as u8), ..puzzle }
}

/// Whether `first` is only the next step of an earlier puzzle, or the same chance again.
fn repeats(earlier: &Puzzle, game: &Game, first: Move) -> bool {
    let plies_since = game.ply() - earlier.start.ply();
    let was_found = earlier.played == Some(earlier.solution[0]);
    plies_since.is_multiple_of(2)
        && plies_since as usize <= earlier.solution.len().max(4)
        && (first == earlier.solution[0] || (was_found && (plies_since as usize) < earlier.solution.len()))
}

fn has_a_choice(game: &Game) -> bool {
    let holds = |&mv: &Move| {
        let mut position = game.position().clone();
        position.play(mv);
        position.outcome().is_none() && position.winning_move().is_none()
    };
    game.legal_moves().into_iter().filter(holds).nth(FEWEST_DEFENCES - 1).is_some()
}
