//! What the stacks of two or more mean to the squares around them.

use crate::board::bitboard::neighbours;
use crate::board::{Bitboard, Position};
use crate::cpu::Tier;
use crate::eval::RoadFeatures;
use crate::eval::holdings::{BATCH, Holdings, Tops};
use crate::eval::nnue::patterns::{stack_roles, stack_rows};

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
    pub fn of<T: Tier>(position: &Position, road_features: &RoadFeatures) -> Self {
        let (mut reached, mut swept) = ([Grades::default(); 2], [Grades::default(); 2]);
        let (mut friends, mut captives, mut big) = (Grades::default(), Grades::default(), 0);
        let (mut rows, mut best_swings, mut stacks) = ([[0; 2]; 64], [0; 2], position.tall());
        while stacks != 0 {
            let batch = Holdings::take::<T>(position, &mut stacks);
            let marked = Marked::of::<T>(position, road_features, &batch);
            for (lane, square) in batch.stacks() {
                let side = marked.sides[lane] as usize % 2;
                let ([once, twice], range) = (reached[side].0, batch.ranges[lane]);
                reached[side] = Grades([once | range, twice | once & range]);
                best_swings[side] = marked.swings[lane].max(best_swings[side]);
                rows[square.index()] = [marked.rows[0][lane] as u16, marked.rows[1][lane] as u16];
                for grade in 0..2 {
                    swept[side].0[grade] |= marked.swept[grade][lane];
                    friends.0[grade] |= marked.friends[grade][lane];
                    captives.0[grade] |= marked.captives[grade][lane];
                }
                big |= marked.big[lane];
            }
        }
        let us = position.to_move();
        let (ours, theirs) = (position.owned(us), position.owned(!us));
        let (our_flats, their_flats) = (position.flats(us), position.flats(!us));
        Self {
            reached,
            beside_big: [neighbours(big & our_flats), neighbours(big & their_flats)],
            best_swings,
            swept,
            beside_friends: [friends.beside(our_flats), friends.beside(their_flats)],
            beside_captives: [captives.beside(our_flats), captives.beside(their_flats)],
            stones: [friends.or(captives, ours), friends.or(captives, theirs)],
            rows,
        }
    }
}

/// By lane, what each stack of a batch adds to an `Influence`.
#[derive(Default)]
struct Marked {
    sides: [u32; BATCH],
    swings: [u32; BATCH],
    rows: [[u32; BATCH]; 2],
    swept: [[Bitboard; BATCH]; 2],
    friends: [[Bitboard; BATCH]; 2],
    captives: [[Bitboard; BATCH]; 2],
    big: [Bitboard; BATCH],
}

impl Marked {
    #[inline(always)]
    fn of<T: Tier>(position: &Position, road_features: &RoadFeatures, batch: &Holdings) -> Self {
        let (tops, prospects, mut marked) =
            (Tops::of(position), [road_features.ours, road_features.theirs], Self::default());
        let when = |met: bool, set: Bitboard| set & (met as Bitboard).wrapping_neg();
        for lane in 0..T::BITBOARDS {
            let holding = batch.get(tops, lane);
            let [pile, power] = stack_rows(&holding, stack_roles(tops, prospects, &holding));
            (marked.sides[lane], marked.swings[lane]) = (holding.side, holding.swing());
            (marked.rows[0][lane], marked.rows[1][lane]) = (pile as u32, power as u32);
            marked.big[lane] = when(holding.friends + holding.captives >= 2, holding.bit);
            for grade in 0..2 {
                let mut swept = 0;
                for direction in 0..4 {
                    swept |= when(holding.swings[direction] > grade as u32 + 1, holding.lanes[direction]);
                }
                marked.swept[grade][lane] = swept;
                marked.friends[grade][lane] = when(holding.friends > grade as u32, holding.bit);
                marked.captives[grade][lane] = when(holding.captives > grade as u32, holding.bit);
            }
        }
        marked
    }
}
