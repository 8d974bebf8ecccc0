//! The eight symmetries of a square board.

use super::{Direction, Move, Position, Square};

/// Bit 0 mirrors the files, bit 1 mirrors the ranks, and bit 2 then swaps files with ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    /// The identity comes first.
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    pub const fn square(self, square: Square, size: u8) -> Square {
        let file = if self.0 & 1 != 0 { size - 1 - square.file() } else { square.file() };
        let rank = if self.0 & 2 != 0 { size - 1 - square.rank() } else { square.rank() };
        if self.0 & 4 != 0 { Square::new(rank, file) } else { Square::new(file, rank) }
    }

    const fn direction(self, direction: Direction) -> Direction {
        let index = direction as u8;
        let mirrored = if index < 2 { self.0 >> 1 & 1 } else { self.0 & 1 };
        Direction::ALL[(index ^ mirrored ^ (self.0 >> 1 & 2)) as usize]
    }

    pub fn apply(self, mv: Move, size: u8) -> Move {
        let square = self.square(mv.square(), size);
        if mv.is_spread() {
            Move::spread(square, self.direction(mv.direction()), mv.pattern())
        } else {
            Move::place(square, mv.kind())
        }
    }
}

impl Position {
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let mut image = Self { swap_plies: self.swap_plies, ..Self::new(self.rules) };
        let map = |set| super::bitboard::squares(set).map(|s| symmetry.square(s, self.size()).bit()).sum();
        for square in super::bitboard::squares(self.occupied()) {
            let target = symmetry.square(square, self.size()).index();
            image.stacks[target] = self.stacks[square.index()];
            image.heights[target] = self.heights[square.index()];
        }
        image.surface = super::position::Surface {
            owned: self.surface.owned.map(map),
            walls: map(self.walls()),
            caps: map(self.caps()),
            tall: map(self.tall()),
            ..self.surface
        };
        image.surface.key = image.fresh_key();
        image
    }

    /// The symmetries that leave the position as it is.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        Symmetry::ALL.into_iter().filter(|&symmetry| self.transformed(symmetry).key() == self.key())
    }

    /// A key that symmetric positions share.
    pub fn canonical_key(&self) -> u64 {
        Symmetry::ALL.into_iter().map(|symmetry| self.transformed(symmetry).key()).fold(u64::MAX, u64::min)
    }
}
