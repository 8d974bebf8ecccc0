//! How a game ends on the board.

use std::cmp::Ordering;
use std::fmt;

use super::{Color, Position};
use crate::cpu::{Portable, Tier};

/// The result on the board. It displays as PTN does: `R-0`, `0-F`, `1/2-1/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This player has a road.
    Road(Color),
    /// The board is full or a reserve is empty, and this player leads on flats, komi included.
    Flats(Color),
    /// Nobody wins.
    Draw,
}

impl Outcome {
    /// `None` for a draw.
    #[inline(always)]
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Road(color) | Self::Flats(color) => Some(color),
            Self::Draw => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Road(Color::White) => "R-0",
            Self::Road(Color::Black) => "0-R",
            Self::Flats(Color::White) => "F-0",
            Self::Flats(Color::Black) => "0-F",
            Self::Draw => "1/2-1/2",
        })
    }
}

impl Position {
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome_on(Portable)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn outcome_on<T: Tier>(&self, tier: T) -> Option<Outcome> {
        // A double road goes to the player who just moved.
        for color in [!self.to_move(), self.to_move()] {
            if self.has_road(tier, color) {
                return Some(Outcome::Road(color));
            }
        }
        self.flat_outcome()
    }

    /// The result of a position that has no road.
    #[inline(always)]
    pub fn flat_outcome(&self) -> Option<Outcome> {
        if self.empty() != 0
            && self.reserve(Color::White).total() > 0
            && self.reserve(Color::Black).total() > 0
        {
            return None;
        }
        Some(match self.half_flat_lead(Color::White).cmp(&0) {
            Ordering::Greater => Outcome::Flats(Color::White),
            Ordering::Less => Outcome::Flats(Color::Black),
            Ordering::Equal => Outcome::Draw,
        })
    }
}
