//! Exercises from games: positions in which one move wins by force, or is far better than all others.
//!
//! [`Engine::find_puzzles`](crate::Engine::find_puzzles) mines a game, and
//! [`Engine::try_puzzle`](crate::Engine::try_puzzle) judges a try and defends.
//!
//! ```
//! use waystone::puzzles::{self, Attempt};
//! use waystone::{Engine, Stop};
//!
//! let puzzle = &puzzles::shipped()[0];
//! let attempt = Engine::new().try_puzzle(puzzle, &puzzle.solution[..1], &Stop::new())?;
//! assert!(!matches!(attempt, Attempt::Wrong { .. }));
//! # Ok::<(), puzzles::PuzzleError>(())
//! ```

mod attempt;
mod mining;
mod record;
#[cfg(test)]
mod tests;

use std::fmt;

pub use attempt::Attempt;
pub use mining::DEFAULT_NODES;

use crate::board::{Move, Outcome};
use crate::game::{Game, GameError, InputOptions, read_games};
use crate::notation::ptn::PtnError;
use crate::review::Review;

/// The puzzles that come with Waystone, as PTN.
pub const SHIPPED_PTN: &str = include_str!("../../puzzles/puzzles.ptn");

/// The puzzles that come with Waystone.
pub fn shipped() -> Vec<Puzzle> {
    let games = read_games(SHIPPED_PTN.as_bytes(), InputOptions::default());
    games.flatten().flat_map(|game| Puzzle::from_ptn(&game.record)).collect()
}

/// A position, and what the player to move should find in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzle {
    /// The position, as a game without moves.
    pub start: Game,
    /// What is asked for.
    pub kind: PuzzleKind,
    /// Both sides' moves, and never none. For a tinue they run to the road.
    pub solution: Vec<Move>,
    /// From 1, the easiest, to 5.
    pub difficulty: u8,
    /// The game that it came from, in words.
    pub source: Option<String>,
    /// The move that was made in that game.
    pub played: Option<Move>,
}

/// What a puzzle asks for. It displays as `tinue` or `best`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PuzzleKind {
    /// Force a road.
    Tinue,
    /// Find the best move.
    Best,
}

impl fmt::Display for PuzzleKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Tinue { "tinue" } else { "best" })
    }
}

/// A puzzle, or a try at one, that was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The PTN is not a legal game.
    #[error(transparent)]
    Ptn(#[from] PtnError),
    /// A move is illegal.
    #[error(transparent)]
    Move(#[from] GameError),
    /// There are no moves to serve as the solution.
    #[error("the puzzle has no solution")]
    NoSolution,
    /// The solution of a tinue does not end in the solver's road.
    #[error("the solution of a tinue must end in a road")]
    NoRoad,
    /// There is no move to judge, or the last is the defender's.
    #[error("the last move tried must be the solver's")]
    NotTheSolversMove,
    /// The search was stopped before it could judge.
    #[error("stopped")]
    Stopped,
}

impl Puzzle {
    /// A puzzle in the present position of `game`, without that game's history. Its difficulty goes by
    /// the solution alone.
    pub fn new(game: &Game, kind: PuzzleKind, solution: Vec<Move>) -> Result<Self, PuzzleError> {
        if solution.is_empty() {
            return Err(PuzzleError::NoSolution);
        }
        let start = Game::from_position(game.position().clone());
        let mut puzzle = Self { start, kind, solution, difficulty: 1, source: None, played: None };
        let end = puzzle.after(&puzzle.solution)?;
        if kind == PuzzleKind::Tinue && end.outcome() != Some(Outcome::Road(game.to_move())) {
            return Err(PuzzleError::NoRoad);
        }
        puzzle.difficulty = mining::difficulty(&puzzle, 0);
        Ok(puzzle)
    }

    /// The position before `review.plies[ply]` as an exercise, if that move has a better line.
    pub fn from_mistake(game: &Game, review: &Review, ply: usize) -> Option<Self> {
        let judgement = review.plies.get(ply)?;
        let kind = if judgement.missed_tinue { PuzzleKind::Tinue } else { PuzzleKind::Best };
        let puzzle = Self::new(&game.truncated(ply), kind, judgement.better.clone()).ok()?;
        Some(Self { played: Some(judgement.mv), ..puzzle })
    }

    fn after(&self, moves: &[Move]) -> Result<Game, GameError> {
        let mut game = self.start.clone();
        moves.iter().try_for_each(|&mv| game.play(mv))?;
        Ok(game)
    }
}
