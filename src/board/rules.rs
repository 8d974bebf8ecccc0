//! What is fixed for a whole game: size, komi, reserves, the opening and the draw rule.

use super::{Color, Square, bitboard};

/// How the first two plies are played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Opening {
    /// Each player first places one of the opponent's flats.
    #[default]
    Swap,
    /// Each player plays their own pieces from the start.
    NoSwap,
    /// As `Swap`, but White's first ply places two black flats on one square.
    DoubleBlackStack,
}

/// What ends a game that goes nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawRule {
    /// A position that stands for the third time draws.
    #[default]
    Repetition,
    /// As on playtak.com: fifty plies without a placement or a crush draw, and repetition does not.
    FiftyPlies,
}

/// Pieces that are not on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reserve {
    /// Stones, which are placed as flats or walls.
    pub stones: u8,
    /// Capstones.
    pub caps: u8,
}

impl Reserve {
    #[inline(always)]
    pub(crate) const fn total(self) -> u32 {
        self.stones as u32 + self.caps as u32
    }
}

/// Rules that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// The board size that was asked for.
    #[error("size {0} is outside 3 to 8")]
    Size(i64),
    /// The half komi that was asked for.
    #[error("komi {} is outside -{limit} to {limit}", *.0 as f64 / 2.0, limit = Rules::MAX_HALF_KOMI / 2)]
    Komi(i64),
    /// A player has too few stones for the opening.
    #[error("each player needs at least 2 stones")]
    TooFewStones,
    /// The stones of both players together.
    #[error("{0} stones in all are too many: the two reserves may hold {limit} together", limit = Rules::MAX_STONES)]
    TooManyStones(u32),
    /// One player's capstones.
    #[error("{0} capstones are too many: a player may have {limit}", limit = Rules::MAX_CAPS)]
    TooManyCaps(u32),
}

/// The size, komi, reserves, opening and draw rule of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    size: u8,
    half_komi: i8,
    reserves: [Reserve; 2],
    opening: Opening,
    draw_rule: DrawRule,
}

impl Rules {
    pub(crate) const MAX_HALF_KOMI: i64 = 64;
    /// A stack is 128 bits, and the tallest holds every stone and one capstone.
    pub(crate) const MAX_STONES: u32 = u128::BITS - 1;
    pub(crate) const MAX_CAPS: u32 = 32;

    /// Standard reserves, no komi, the swap opening and the draw by repetition.
    pub fn new(size: i64) -> Result<Self, RulesError> {
        if !(3..=8).contains(&size) {
            return Err(RulesError::Size(size));
        }
        let size = size as u8;
        let reserves = [standard_reserve(size); 2];
        Ok(Self { size, half_komi: 0, reserves, opening: Opening::Swap, draw_rule: DrawRule::Repetition })
    }

    /// Half komi is komi times two, and is added to Black's flat count.
    pub fn with_half_komi(self, half_komi: i64) -> Result<Self, RulesError> {
        if !(-Self::MAX_HALF_KOMI..=Self::MAX_HALF_KOMI).contains(&half_komi) {
            return Err(RulesError::Komi(half_komi));
        }
        Ok(Self { half_komi: half_komi as i8, ..self })
    }

    /// Starting pieces, White's first in each pair.
    pub fn with_reserves(self, stones: [u32; 2], caps: [u32; 2]) -> Result<Self, RulesError> {
        let (all_stones, most_caps) = (stones[0].saturating_add(stones[1]), caps[0].max(caps[1]));
        if stones[0].min(stones[1]) < 2 {
            return Err(RulesError::TooFewStones);
        }
        if all_stones > Self::MAX_STONES {
            return Err(RulesError::TooManyStones(all_stones));
        }
        if most_caps > Self::MAX_CAPS {
            return Err(RulesError::TooManyCaps(most_caps));
        }
        let reserves = [0, 1].map(|side| Reserve { stones: stones[side] as u8, caps: caps[side] as u8 });
        Ok(Self { reserves, ..self })
    }

    /// The same rules with another opening.
    pub fn with_opening(self, opening: Opening) -> Self {
        Self { opening, ..self }
    }

    /// The same rules with another draw rule.
    pub fn with_draw_rule(self, draw_rule: DrawRule) -> Self {
        Self { draw_rule, ..self }
    }

    /// The squares along one edge, which is also the carry limit.
    #[inline(always)]
    pub fn size(&self) -> u8 {
        self.size
    }

    /// Komi times two.
    #[inline(always)]
    pub fn half_komi(&self) -> i32 {
        self.half_komi as i32
    }

    /// Every square of the board, rank by rank from a1.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        bitboard::squares(bitboard::board(self.size))
    }

    /// How the first two plies are played.
    pub fn opening(&self) -> Opening {
        self.opening
    }

    /// What ends a game that goes nowhere.
    pub fn draw_rule(&self) -> DrawRule {
        self.draw_rule
    }

    /// The pieces that `color` starts with.
    pub fn reserve(&self, color: Color) -> Reserve {
        self.reserves[color.index()]
    }

    pub(crate) fn has_standard_reserves(&self) -> bool {
        self.reserves == [standard_reserve(self.size); 2]
    }
}

fn standard_reserve(size: u8) -> Reserve {
    let (stones, caps) = [(10, 0), (15, 0), (21, 1), (30, 1), (40, 2), (50, 2)][size as usize - 3];
    Reserve { stones, caps }
}
