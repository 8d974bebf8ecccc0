//! Why a call has no result.

use crate::game::GameError;
use crate::notation::ptn::PtnError;
use crate::play::PlayError;
use crate::puzzles::PuzzleError;

/// Bounds the size of an answer.
pub const MOST_PLIES: usize = 2000;

/// It displays as words for the page's user.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    #[error("{0}")]
    Other(String),
    #[error("this is no call of the page: {0}")]
    Request(#[from] serde_json::Error),
    #[error(transparent)]
    Game(#[from] GameError),
    #[error(transparent)]
    Ptn(#[from] PtnError),
    #[error(transparent)]
    Play(#[from] PlayError),
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    #[error("the page takes games of up to {MOST_PLIES} plies")]
    TooLong,
    #[error("stopped")]
    Stopped,
}
