//! Squares and the directions between them.

use std::fmt;

use super::Bitboard;

/// A square from a1 to h8. It is read and written by its name through `FromStr` and `Display`.
// Rank times eight plus file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// File and rank count from 0, so a1 is `(0, 0)`. `None` past h8.
    pub const fn at(file: u8, rank: u8) -> Option<Self> {
        if file < 8 && rank < 8 { Some(Self::new(file, rank)) } else { None }
    }

    /// File and rank count from 0 and must be below 8.
    #[inline(always)]
    pub(crate) const fn new(file: u8, rank: u8) -> Self {
        debug_assert!(file < 8 && rank < 8);
        Self(rank * 8 + file)
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    /// The mask lets the compiler drop bounds checks.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// The column, from 0 for file a.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// The row, from 0 for rank 1.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 >> 3 & 7
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> Bitboard {
        1 << self.index()
    }

    /// The square `steps` away, which the caller knows to be on the board.
    #[inline(always)]
    pub(crate) const fn step(self, direction: Direction, steps: u32) -> Self {
        // The bytes are the offsets 8, -8, 1 and -1; an array here would be rebuilt on the stack.
        let offset = (0xff01_f808_u32 >> (8 * direction as u32)) as i8 as i32;
        Self((self.0 as i32 + offset * steps as i32) as u8 & 63)
    }

    /// The next square, unless the largest board ends here.
    pub(crate) fn neighbour(self, direction: Direction) -> Option<Self> {
        super::bitboard::squares(super::bitboard::shift(self.bit(), direction)).next()
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", (b'a' + self.file()) as char, self.rank() + 1)
    }
}

/// The way that a stack is spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Towards higher ranks: `+`.
    Up,
    /// Towards rank 1: `-`.
    Down,
    /// Away from file a: `>`.
    Right,
    /// Towards file a: `<`.
    Left,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Right, Self::Left];
}
