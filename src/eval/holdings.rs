//! What a stack holds, and the most flats that spreading it can win.
//!
//! Stacks are taken in batches. A loop over a batch's lanes that reads no table becomes vector instructions.

use std::hint::select_unpredictable;

use crate::board::bitboard::{FILE_A, first, squares};
use crate::board::{Bitboard, Position, Square, rays};
use crate::cpu::Tier;

/// The most stacks in a batch.
pub const BATCH: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Holding {
    /// Its square.
    pub bit: Bitboard,
    /// 0 if it is the mover's, and otherwise 1.
    pub side: u32,
    /// The `Kind` on top.
    pub top: u32,
    /// Among the stones that a spread can uncover: the owner's, and the opponent's.
    pub friends: u32,
    pub captives: u32,
    /// Which of them are friends, from the top down.
    pub like_top: u32,
    /// The squares that the stack can enter, by direction.
    pub lanes: [Bitboard; 4],
    pub range: Bitboard,
    /// By direction: the most that a spread adds to its owner's flat lead, or 0.
    pub swings: [u32; 4],
    /// The best of those for the opponent, once it has taken the stack.
    pub captors_swing: u32,
}

/// The top pieces. A loop over lanes gets a copy, as choosing between two loads would make it gather them.
#[derive(Clone, Copy)]
pub struct Tops {
    pub ours: Bitboard,
    pub theirs: Bitboard,
    pub nobles: Bitboard,
    pub caps: Bitboard,
}

impl Tops {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (ours, theirs) = (position.owned(position.to_move()), position.owned(!position.to_move()));
        Self { ours, theirs, nobles: position.nobles(), caps: position.caps() }
    }

    /// The pieces of the side that holds `bit`, and those of the other.
    #[inline(always)]
    pub fn sides(self, bit: Bitboard) -> [Bitboard; 2] {
        let own = select_unpredictable(self.ours & bit != 0, self.ours, self.theirs);
        [own, own ^ self.ours ^ self.theirs]
    }
}

/// What must be looked up about each stack of a batch. Lanes without a stack mean nothing.
#[derive(Default)]
pub struct Holdings {
    taken: Bitboard,
    squares: [u32; BATCH],
    like_top: [u32; BATCH],
    friends: [u32; BATCH],
    beneath: [u32; BATCH],
    pub ranges: [Bitboard; BATCH],
    /// How far a friend can be left on each square, and how far an enemy flat can be covered.
    reach: [[Bitboard; BATCH]; 2],
    /// The same for its captor.
    captors_reach: [[Bitboard; BATCH]; 2],
}

impl Holdings {
    /// Takes up to `T::BITBOARDS` stacks out of `stacks`.
    #[inline(always)]
    pub fn take<T: Tier>(position: &Position, stacks: &mut Bitboard) -> Self {
        let (mut batch, mut lane) = (Self { taken: *stacks, ..Self::default() }, 0);
        while *stacks != 0 && lane < T::BITBOARDS {
            let square = first(*stacks);
            let (friends, beneath) = (position.friends(square), position.beneath(square));
            batch.squares[lane] = square.index() as u32;
            batch.like_top[lane] = position.like_top(square);
            (batch.friends[lane], batch.beneath[lane]) = (friends, beneath);
            batch.ranges[lane] = position.range(square);
            // Each step can show one friend. One more is free if the whole stack leaves, as that shows nobody.
            batch.reach[0][lane] = rays::cross(square, friends);
            batch.reach[1][lane] = rays::cross(square, friends + position.hand(square) - beneath);
            batch.captors_reach[0][lane] = rays::cross(square, beneath - friends);
            batch.captors_reach[1][lane] = rays::cross(square, beneath - friends + 1);
            *stacks &= *stacks - 1;
            lane += 1;
        }
        batch.taken ^= *stacks;
        batch
    }

    /// Each stack's lane and square.
    #[inline(always)]
    pub fn stacks(&self) -> impl Iterator<Item = (usize, Square)> {
        squares(self.taken).enumerate().map(|(lane, square)| (lane % BATCH, square))
    }

    #[inline(always)]
    pub fn get(&self, tops: Tops, lane: usize) -> Holding {
        let (index, range) = (self.squares[lane] as u64 & 63, self.ranges[lane]);
        let (bit, file, above) = (1 << index, FILE_A << (index & 7), Bitboard::MAX << index);
        let [own, enemy] = tops.sides(bit);
        let (own, enemy) = (own & !tops.nobles, enemy & !tops.nobles);
        let (upright, level) = (range & file, range & !file);
        let lanes = [upright & above, upright & !above, level & above, level & !above];
        let captors = swings(lanes, self.captors_reach[0][lane] & !enemy, self.captors_reach[1][lane] & own);
        let friends = self.friends[lane];
        Holding {
            bit,
            side: (tops.ours & bit == 0) as u32,
            top: (tops.nobles & bit != 0) as u32 + (tops.caps & bit != 0) as u32,
            friends,
            captives: self.beneath[lane] - friends,
            like_top: self.like_top[lane],
            lanes,
            range,
            swings: swings(lanes, self.reach[0][lane] & !own, self.reach[1][lane] & enemy),
            captors_swing: best(captors),
        }
    }
}

/// In each lane, the squares on which a flat is `gained` and those on which one is `covered`.
#[inline(always)]
fn swings(lanes: [Bitboard; 4], gained: Bitboard, covered: Bitboard) -> [u32; 4] {
    // The turn parts the two sets, so that one count serves both.
    let swing = |lane: Bitboard, turn| (gained & lane | (covered & lane).rotate_left(turn)).count_ones();
    [swing(lanes[0], 1), swing(lanes[1], 1), swing(lanes[2], 8), swing(lanes[3], 8)]
}

#[inline(always)]
fn best([a, b, c, d]: [u32; 4]) -> u32 {
    a.max(b).max(c.max(d))
}

impl Holding {
    #[inline(always)]
    pub fn swing(&self) -> u32 {
        best(self.swings)
    }

    /// The lanes in which a spread wins this many flats or more.
    #[inline(always)]
    pub fn swept(&self, flats: u32) -> Bitboard {
        let mut swept = 0;
        for direction in 0..4 {
            swept |= self.lanes[direction] & Bitboard::from(self.swings[direction] >= flats).wrapping_neg();
        }
        swept
    }
}

#[cfg(test)]
mod tests {
    use super::{Holdings, Tops};
    use crate::board::bitboard::squares;
    use crate::board::testing::{after, random_positions};
    use crate::cpu::Portable;

    #[test]
    fn the_swing_is_that_of_the_best_spread() {
        let mut largest = 0;
        for position in (4..=8).flat_map(|size| random_positions(size, 3)).filter(|p| !p.in_swap()) {
            let (us, moves) = (position.to_move(), position.legal_moves());
            // A capstone that flattens a wall has fewer ways to drop, so its swing may be overrated.
            for square in squares(position.owned(us) & !position.caps()) {
                let best = moves
                    .iter()
                    .filter(|mv| mv.is_spread() && mv.square() == square)
                    .map(|&mv| (after(&position, mv).half_flat_lead(us) - position.half_flat_lead(us)) / 2)
                    .fold(0, i32::max);
                let holding =
                    Holdings::take::<Portable>(&position, &mut square.bit()).get(Tops::of(&position), 0);
                assert_eq!(holding.swing() as i32, best, "{position:?} {square}");
                largest = largest.max(best);
            }
        }
        assert!(largest >= 3);
    }
}
