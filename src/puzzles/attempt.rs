//! Judges a try at a puzzle, and defends against it.

use super::{Puzzle, PuzzleError, PuzzleKind};
use crate::board::Move;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::review::analyst::{Allowance, Analyst};
use crate::review::{Assessment, Cost};

const SEARCH: Allowance = Allowance::Nodes(100_000);
/// A win other than the solution may be a long one, and must not be refused for that.
const PROOF: Allowance = Allowance::Nodes(1_000_000);
/// A move that loses fewer points than this is as good as the solution.
const AS_GOOD: f64 = 5.0;

/// What becomes of a move that is tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// The move is right, and nothing is left to find.
    Solved,
    /// The move is right, and the puzzle goes on.
    Continues {
        /// The defence that lasts longest.
        reply: Move,
    },
    /// The move does not do what the puzzle asks.
    Wrong {
        /// Best play after it. Empty if it ended the game.
        refutation: Vec<Move>,
    },
}

impl Engine {
    /// Judges the last of `moves`, which are all of both sides' moves from the puzzle's start.
    ///
    /// In a tinue, any move is right after which a win is still proved, until the game is won. Otherwise
    /// one move solves the puzzle: the solution's, or one that loses less than 5 points beside it.
    pub fn try_puzzle(
        &mut self,
        puzzle: &Puzzle,
        moves: &[Move],
        stop: &Stop,
    ) -> Result<Attempt, PuzzleError> {
        if moves.len().is_multiple_of(2) {
            return Err(PuzzleError::NotTheSolversMove);
        }
        let mut analyst = Analyst::new(self, stop);
        let attempt = match puzzle.kind {
            PuzzleKind::Tinue => try_tinue(puzzle, moves, &mut analyst),
            PuzzleKind::Best => try_best(puzzle, moves, &mut analyst),
        };
        if stop.is_stopped() { Err(PuzzleError::Stopped) } else { attempt }
    }
}

fn try_tinue(puzzle: &Puzzle, moves: &[Move], analyst: &mut Analyst<'_>) -> Result<Attempt, PuzzleError> {
    let (solver, game) = (puzzle.start.to_move(), puzzle.after(moves)?);
    let defence = match puzzle.solution.strip_prefix(moves) {
        Some(rest) => rest.to_vec(),
        None => {
            let worth = analyst.prove(&game, solver, PROOF).unwrap_or_else(|| worth(&game, analyst));
            if !worth.is_won_by(solver) {
                return Ok(Attempt::Wrong { refutation: worth.line });
            }
            worth.line
        }
    };
    Ok(match defence.first() {
        // If the best defence ends the game, the solver has no move left to find.
        Some(&reply) if puzzle.after(&[moves, &[reply]].concat())?.outcome().is_none() => {
            Attempt::Continues { reply }
        }
        _ => Attempt::Solved,
    })
}

fn try_best(puzzle: &Puzzle, moves: &[Move], analyst: &mut Analyst<'_>) -> Result<Attempt, PuzzleError> {
    let (solver, game) = (puzzle.start.to_move(), puzzle.after(moves)?);
    if puzzle.solution.starts_with(moves) {
        return Ok(Attempt::Solved);
    }
    let best = puzzle.after(puzzle.solution.get(..1).ok_or(PuzzleError::NoSolution)?)?;
    let (best, tried) = (worth(&best, analyst), worth(&game, analyst));
    let is_wrong = puzzle.played.as_slice() == moves
        || Cost::of(solver, &best, &tried).points >= AS_GOOD
        || (tried.is_won_by(!solver) && !best.is_won_by(!solver));
    Ok(if is_wrong { Attempt::Wrong { refutation: tried.line } } else { Attempt::Solved })
}

fn worth(game: &Game, analyst: &mut Analyst<'_>) -> Assessment {
    game.result().map_or_else(|| analyst.assess(game, SEARCH), Assessment::of_outcome)
}
