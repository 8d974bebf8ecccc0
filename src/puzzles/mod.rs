//! Exercises from games: positions in which one move stands out, and a player's own faults.
//!
//! [`Engine::find_puzzles`](crate::Engine::find_puzzles) mines a game,
//! [`Engine::find_exercises`](crate::Engine::find_exercises) turns one side's faults into puzzles, and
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
mod exercises;
mod mining;
mod puzzle;
mod record;
#[cfg(test)]
mod tests;

pub use attempt::{Attempt, Feedback};
pub use mining::DEFAULT_NODES;
pub use puzzle::{Puzzle, PuzzleError, PuzzleKind};

use crate::game::{InputOptions, read_games};

/// The puzzles that come with Waystone, as PTN.
pub const SHIPPED_PTN: &str = include_str!("../../puzzles/puzzles.ptn");

/// The puzzles that come with Waystone.
pub fn shipped() -> Vec<Puzzle> {
    let games = read_games(SHIPPED_PTN.as_bytes(), InputOptions::default());
    games.flatten().flat_map(|game| Puzzle::from_ptn(&game.record)).collect()
}
