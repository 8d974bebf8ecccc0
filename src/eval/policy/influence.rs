//! What the stacks of two or more mean to the squares around them.

use crate::board::bitboard::neighbours;
use crate::board::{Bitboard, Position};
use crate::eval::stacks::Stacks;

/// Two sets of squares, the second inside the first.
#[derive(Clone, Copy, Default)]
pub struct Grades(pub [Bitboard; 2]);

impl Grades {
    /// The neighbours of those squares that are among `flats`.
    #[inline(always)]
    fn beside(self, flats: Bitboard) -> Self {
        Self([neighbours(self.0[0] & flats), neighbours(self.0[1] & flats)])
    }

    /// These grades on the squares of `set`, and the `other` ones elsewhere.
    #[inline(always)]
    fn or(self, other: Self, set: Bitboard) -> Self {
        Self([self.0[0] & set | other.0[0] & !set, self.0[1] & set | other.0[1] & !set])
    }
}

/// Pairs are the mover's first.
pub struct Influence {
    /// The squares that one stack or more can reach, and two or more.
    pub reached: [Grades; 2],
    /// The squares beside flat-topped stacks of three or more.
    pub beside_big: [Bitboard; 2],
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
    pub fn of(position: &Position, stacks: &Stacks) -> Self {
        let mut reached = [Grades::default(); 2];
        for stack in stacks.iter() {
            let Grades([once, twice]) = &mut reached[stack.side];
            (*once, *twice) = (*once | stack.range, *twice | *once & stack.range);
        }
        let ([_, a, b], [_, c, d, _]) = (stacks.friends, stacks.captives);
        let (friends, captives, big) = (Grades([a, b]), Grades([c, d]), b | d | a & c);
        let [[_, ours @ ..], [_, theirs @ ..]] = stacks.swept;
        let swept = [Grades(ours), Grades(theirs)];
        let us = position.to_move();
        let (ours, theirs) = (position.owned(us), position.owned(!us));
        let (our_flats, their_flats) = (position.flats(us), position.flats(!us));
        Self {
            reached,
            beside_big: [neighbours(big & our_flats), neighbours(big & their_flats)],
            swept,
            beside_friends: [friends.beside(our_flats), friends.beside(their_flats)],
            beside_captives: [captives.beside(our_flats), captives.beside(their_flats)],
            stones: [friends.or(captives, ours), friends.or(captives, theirs)],
        }
    }
}
