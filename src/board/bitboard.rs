//! Sets of squares, one bit each.

use super::{Direction, Square};

pub type Bitboard = u64;

pub const FILE_A: Bitboard = 0x0101_0101_0101_0101;
pub const RANK_1: Bitboard = 0xff;

/// Every square of a board of this size.
pub const fn board(size: u8) -> Bitboard {
    (FILE_A >> (8 * (8 - size))) * ((1 << size) - 1)
}

/// The set moved one step. It may leave a small board, but never wraps.
#[inline(always)]
pub const fn shift(set: Bitboard, direction: Direction) -> Bitboard {
    match direction {
        Direction::Up => set << 8,
        Direction::Down => set >> 8,
        Direction::Right => set << 1 & !FILE_A,
        Direction::Left => (set & !FILE_A) >> 1,
    }
}

#[inline(always)]
pub const fn neighbours(set: Bitboard) -> Bitboard {
    set << 8 | set >> 8 | shift(set, Direction::Right) | shift(set, Direction::Left)
}

/// The set moved one step in each direction.
#[inline(always)]
pub const fn steps(set: Bitboard) -> [Bitboard; 4] {
    [set << 8, set >> 8, shift(set, Direction::Right), shift(set, Direction::Left)]
}

/// The squares that are in one of the sets or more, two or more, and three or more.
#[inline(always)]
pub const fn tally([a, b, c, d]: [Bitboard; 4]) -> [Bitboard; 3] {
    [a | b | c | d, a & b | c & d | (a | b) & (c | d), a & b & (c | d) | c & d & (a | b)]
}

/// The lowest square of a set that is not empty.
#[inline(always)]
pub const fn first(set: Bitboard) -> Square {
    Square::from_index(set.trailing_zeros() as usize)
}

#[inline(always)]
pub const fn squares(set: Bitboard) -> Squares {
    Squares(set)
}

pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = first(self.0);
        self.0 &= self.0 - 1;
        Some(square)
    }
}
