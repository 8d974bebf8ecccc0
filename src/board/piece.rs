//! The two colours and the three kinds of piece.

use std::fmt;
use std::ops::Not;

/// A player. White moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Color {
    /// Player 1.
    White,
    /// Player 2, who gets the komi.
    Black,
}

impl Color {
    pub(crate) const ALL: [Self; 2] = [Self::White, Self::Black];

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    /// The colour in the lowest bit.
    #[inline(always)]
    pub(crate) const fn from_bit(bits: u32) -> Self {
        if bits & 1 == 0 { Self::White } else { Self::Black }
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_bit(self as u32 ^ 1)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["White", "Black"][self.index()])
    }
}

/// What a piece is. Only the top of a stack can be other than a flat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A stone laid flat: it counts for roads and on flats.
    #[default]
    Flat,
    /// A standing stone: it blocks, and counts for nothing.
    Wall,
    /// A capstone: it counts for roads, blocks, and flattens walls.
    Cap,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Flat, Self::Wall, Self::Cap];
}
