//! A move packed into 16 bits.

use super::{Bitboard, Direction, Kind, Square, rays};

/// A placement or a spread. It is read and written as PTN through `FromStr` and `Display`.
// Bits 0-5 hold the square, 6-7 the kind or direction, and 8-15 the pattern, which is 0 for a placement.
// Pattern bit `i` is set when the piece `i` below the top is the lowest piece of a drop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u16);

/// A [`Move`] taken apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MoveParts {
    /// A piece from the reserve is put on an empty square.
    Place {
        /// Where it goes.
        square: Square,
        /// How it stands.
        kind: Kind,
    },
    /// Pieces are lifted off a stack and dropped along a line.
    Spread {
        /// The square of the stack.
        from: Square,
        /// The way that they go.
        direction: Direction,
        /// How many are left on each square entered. Their sum is lifted.
        drops: Vec<u8>,
    },
}

impl Move {
    /// Stands for no move in tables. It is never legal.
    pub(crate) const NONE: Self = Self(3 << 6);

    /// The placement of a piece.
    #[inline(always)]
    pub const fn place(square: Square, kind: Kind) -> Self {
        Self(square.index() as u16 | (kind as u16) << 6)
    }

    #[inline(always)]
    pub(crate) const fn spread(from: Square, direction: Direction, pattern: u8) -> Self {
        Self(from.index() as u16 | (direction as u16) << 6 | (pattern as u16) << 8)
    }

    /// The spread that leaves `drops` in turn; `None` unless each is positive and they add up to 1 to 8.
    pub fn from_drops(from: Square, direction: Direction, drops: &[u8]) -> Option<Self> {
        let mut carried = 0u8;
        let mut pattern = 0;
        for &drop in drops.iter().rev() {
            carried = carried.checked_add(drop).filter(|&total| drop > 0 && total <= 8)?;
            pattern |= 1 << (carried - 1);
        }
        (pattern != 0).then(|| Self::spread(from, direction, pattern))
    }

    /// What the move does.
    pub fn parts(self) -> MoveParts {
        if self.is_spread() {
            MoveParts::Spread {
                from: self.square(),
                direction: self.direction(),
                drops: self.drops().collect(),
            }
        } else {
            MoveParts::Place { square: self.square(), kind: self.kind() }
        }
    }

    /// The squares that the move changes, in order from [`Move::square`]. None lies past h8.
    pub fn squares(self) -> Vec<Square> {
        std::iter::successors(Some(self.square()), |square| square.neighbour(self.direction()))
            .take(1 + self.distance() as usize)
            .collect()
    }

    #[inline(always)]
    pub(crate) const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u16 {
        self.0
    }

    /// Where a piece is placed, or where a spread starts.
    #[inline(always)]
    pub const fn square(self) -> Square {
        Square::from_index(self.0 as usize)
    }

    #[inline(always)]
    pub(crate) const fn is_spread(self) -> bool {
        self.0 > 0xff
    }

    /// Only meaningful for a placement.
    #[inline(always)]
    pub(crate) const fn kind(self) -> Kind {
        match self.0 >> 6 & 3 {
            0 => Kind::Flat,
            1 => Kind::Wall,
            _ => Kind::Cap,
        }
    }

    /// Only meaningful for a spread.
    #[inline(always)]
    pub(crate) const fn direction(self) -> Direction {
        match self.0 >> 6 & 3 {
            0 => Direction::Up,
            1 => Direction::Down,
            2 => Direction::Right,
            _ => Direction::Left,
        }
    }

    #[inline(always)]
    pub(crate) const fn pattern(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// How many pieces are lifted; 0 for a placement.
    #[inline(always)]
    pub(crate) const fn carried(self) -> u32 {
        8 - self.pattern().leading_zeros()
    }

    /// How many squares are entered; 0 for a placement.
    #[inline(always)]
    pub(crate) const fn distance(self) -> u32 {
        self.pattern().count_ones()
    }

    /// Where the placed piece, or the top of the spread stack, ends up.
    #[inline(always)]
    pub(crate) const fn destination(self) -> Square {
        self.square().step(self.direction(), self.distance())
    }

    /// The squares that the move changes.
    #[inline(always)]
    pub(crate) fn touched(self) -> Bitboard {
        self.square().bit() | rays::segment(self.square(), self.direction(), self.distance())
    }

    /// How many pieces are left on each square entered, in order.
    pub(crate) fn drops(self) -> impl Iterator<Item = u8> {
        let mut rest = self.pattern();
        std::iter::from_fn(move || {
            let held = rest.checked_ilog2()? + 1;
            rest ^= 1 << (held - 1);
            Some((held - (8 - rest.leading_zeros())) as u8)
        })
    }
}
