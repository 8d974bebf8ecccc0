//! What the stacks of two or more mean to the squares around them.

use crate::board::bitboard::{neighbours, squares};
use crate::board::{Bitboard, Color, Direction, Holding, Position, rays};

/// Two sets of squares, the second inside the first.
#[derive(Clone, Copy, Default)]
pub struct Grades(pub [Bitboard; 2]);

impl Grades {
    #[inline(always)]
    fn raise(&mut self, squares: Bitboard, grade: u32) {
        self.0[0] |= if grade >= 1 { squares } else { 0 };
        self.0[1] |= if grade >= 2 { squares } else { 0 };
    }

    /// The highest grade among `squares`.
    #[inline(always)]
    pub fn of(self, squares: Bitboard) -> u32 {
        (self.0[0] & squares != 0) as u32 + (self.0[1] & squares != 0) as u32
    }
}

/// Pairs are the mover's first.
#[derive(Default)]
pub struct Influence {
    /// The squares that one stack or more can reach, and two or more.
    pub reached: [Grades; 2],
    /// The squares beside flat-topped stacks of three or more.
    pub beside_big: [Bitboard; 2],
    pub best_swings: [u32; 2],
    /// The lanes of spreads that win two flats or more, and three or more.
    pub swept: [Grades; 2],
    /// The squares beside flat-topped stacks with one friend or more, and two or more.
    pub beside_friends: [Grades; 2],
    /// The same for captives.
    pub beside_captives: [Grades; 2],
    /// The stacks, whoever holds them, with one of that side's stones or more under the top, and two or more.
    pub stones: [Grades; 2],
}

impl Influence {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mut influence = Self::default();
        influence.add(position, 0, position.to_move());
        influence.add(position, 1, !position.to_move());
        influence
    }

    #[inline(always)]
    fn add(&mut self, position: &Position, side: usize, owner: Color) {
        for from in squares(position.tall() & position.owned(owner)) {
            let holding = Holding::of(position, owner, from);
            let (beside, [once, twice]) = (neighbours(from.bit() & !position.nobles()), self.reached[side].0);
            self.reached[side] = Grades([once | holding.range, twice | once & holding.range]);
            self.beside_big[side] |= if position.height(from) >= 3 { beside } else { 0 };
            self.best_swings[side] = self.best_swings[side].max(holding.swing());
            for (direction, swing) in Direction::ALL.into_iter().zip(holding.swings) {
                self.swept[side].raise(holding.range & rays::lane(from, direction), swing.saturating_sub(1));
            }
            self.beside_friends[side].raise(beside, holding.friends);
            self.beside_captives[side].raise(beside, holding.captives);
            self.stones[side].raise(from.bit(), holding.friends);
            self.stones[side ^ 1].raise(from.bit(), holding.captives);
        }
    }
}
