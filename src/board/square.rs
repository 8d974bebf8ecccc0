//! Squares and the directions between them.

use std::fmt;

use super::Bitboard;

/// A square of the largest board: rank times eight plus file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// File and rank count from 0 and must be below 8.
    #[inline(always)]
    pub const fn new(file: u8, rank: u8) -> Self {
        debug_assert!(file < 8 && rank < 8);
        Self(rank * 8 + file)
    }

    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    /// The mask lets the compiler drop bounds checks.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 >> 3 & 7
    }

    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        1 << self.index()
    }

    /// The square `steps` away, which the caller knows to be on the board.
    #[inline(always)]
    pub const fn step(self, direction: Direction, steps: u32) -> Self {
        // The bytes are the offsets 8, -8, 1 and -1; an array here would be rebuilt on the stack.
        let offset = (0xff01_f808_u32 >> (8 * direction as u32)) as i8 as i32;
        Self((self.0 as i32 + offset * steps as i32) as u8 & 63)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", (b'a' + self.file()) as char, self.rank() + 1)
    }
}

/// `Up` is towards higher ranks and `Right` towards file h.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Down,
    Right,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Right, Self::Left];
}
