//! What a duel refuses.

use crate::engine::Engine;
use crate::game::GameError;

/// A move or a level that was refused. The game is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The game has an [`Ending`](crate::Ending).
    #[error("the game is over")]
    Over,
    /// The move is misspelled or illegal.
    #[error(transparent)]
    Refused(#[from] GameError),
    /// There is no such level.
    #[error("levels run from 1 to {}", Engine::FULL_SKILL)]
    Level,
}
