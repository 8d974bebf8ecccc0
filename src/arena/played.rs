//! A game that has been played: what the engines reported, and how it ended.

use serde::Serialize;

use super::info::Info;
use crate::board::{Color, Outcome};
use crate::game::{Game, GameResult};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Crash,
    Stall,
    IllegalMove,
    TimeLoss,
}

impl Fault {
    pub const ALL: [Self; 4] = [Self::Crash, Self::Stall, Self::IllegalMove, Self::TimeLoss];

    pub fn name(self) -> &'static str {
        ["crash", "stall", "illegal move", "time loss"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub enum Ending {
    Board(Outcome),
    Repetition,
    PlyLimit,
    /// With the winner, if there is one.
    Adjudicated(Option<Color>),
    Forfeit {
        loser: Color,
        fault: Fault,
        detail: String,
    },
}

impl Ending {
    pub fn result(&self) -> GameResult {
        match *self {
            Self::Board(outcome) => GameResult::Played(outcome),
            Self::Repetition | Self::PlyLimit | Self::Adjudicated(None) => GameResult::Played(Outcome::Draw),
            Self::Adjudicated(Some(winner)) => GameResult::Awarded(winner),
            Self::Forfeit { loser, .. } => GameResult::Awarded(!loser),
        }
    }
}

pub struct Played {
    pub game: Game,
    /// One for each move after the opening, with the score from White's side.
    pub notes: Vec<Info>,
    pub ending: Ending,
}
