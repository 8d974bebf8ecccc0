//! What the stacks of two or more mean to the squares around them.

use crate::board::bitboard::{neighbours, squares};
use crate::board::{Bitboard, Color, Direction, Holding, Position, rays};
use crate::eval::Outlook;
use crate::eval::nnue::patterns::{stack_roles, stack_rows};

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
    /// By square, for the stacks alone: their `patterns::stack_rows`.
    pub rows: [[u16; 2]; 64],
}

impl Influence {
    #[inline(always)]
    pub fn of(position: &Position, outlook: &Outlook) -> Self {
        let none = [Grades::default(); 2];
        let mut influence = Self {
            reached: none,
            beside_big: [0; 2],
            best_swings: [0; 2],
            swept: none,
            beside_friends: none,
            beside_captives: none,
            stones: none,
            rows: [[0; 2]; 64],
        };
        influence.add(position, outlook, 0, position.to_move());
        influence.add(position, outlook, 1, !position.to_move());
        influence
    }

    #[inline(always)]
    fn add(&mut self, position: &Position, outlook: &Outlook, side: usize, owner: Color) {
        let (mut big, mut friends, mut captives) = (0, Grades::default(), Grades::default());
        for from in squares(position.tall() & position.owned(owner)) {
            let holding = Holding::of(position, owner, from);
            let roles = stack_roles(position, outlook, owner, from, &holding);
            let kind = [side as u32, position.top_kind(from) as u32];
            let [pile, power] = stack_rows(position, kind, from, &holding, roles);
            self.rows[from.index()] = [pile as u16, power as u16];
            let [once, twice] = self.reached[side].0;
            self.reached[side] = Grades([once | holding.range, twice | once & holding.range]);
            big |= if position.height(from) >= 3 { from.bit() } else { 0 };
            self.best_swings[side] = self.best_swings[side].max(holding.swing());
            for (direction, swing) in Direction::ALL.into_iter().zip(holding.swings) {
                self.swept[side].raise(holding.range & rays::lane(from, direction), swing.saturating_sub(1));
            }
            friends.raise(from.bit(), holding.friends);
            captives.raise(from.bit(), holding.captives);
        }
        self.beside_big[side] = neighbours(big & !position.nobles());
        for grade in 0..2 {
            self.beside_friends[side].0[grade] = neighbours(friends.0[grade] & !position.nobles());
            self.beside_captives[side].0[grade] = neighbours(captives.0[grade] & !position.nobles());
            self.stones[side].0[grade] |= friends.0[grade];
            self.stones[side ^ 1].0[grade] |= captives.0[grade];
        }
    }
}
