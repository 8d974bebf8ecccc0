//! What a stack holds, and the most flats that spreading it can win.

use super::{Bitboard, Color, Direction, Position, Square, rays};

#[derive(Clone, Copy, Debug)]
pub struct Holding {
    /// Among the stones that a spread can uncover: the owner's, and the opponent's.
    pub friends: u32,
    pub captives: u32,
    /// The squares that the stack can enter.
    pub range: Bitboard,
    /// By direction: the most that a spread adds to its owner's flat lead, or 0.
    pub swings: [u32; 4],
}

impl Holding {
    /// `owner` holds `square`.
    #[inline(always)]
    pub fn of(position: &Position, owner: Color, square: Square) -> Self {
        let (hand, range) = (position.hand(square), position.range(square));
        let (friends, beneath) = (position.friends(square), position.beneath(square));
        // Each step can show one friend. One more is free if the whole stack leaves, as that shows nobody.
        let gained = range & rays::cross(square, friends) & !position.flats(owner);
        let covered = range & rays::cross(square, friends + hand - beneath) & position.flats(!owner);
        let mut swings = [0; 4];
        for direction in Direction::ALL {
            let lane = rays::lane(square, direction);
            swings[direction as usize] = (gained & lane).count_ones() + (covered & lane).count_ones();
        }
        Self { friends, captives: beneath - friends, range, swings }
    }

    #[inline(always)]
    pub fn swing(&self) -> u32 {
        let [a, b, c, d] = self.swings;
        a.max(b).max(c.max(d))
    }

    /// As many low bits as the `swing`. A mask then caps it, where the compiler would turn `min` into a branch.
    #[inline(always)]
    pub fn swing_bits(&self) -> u32 {
        (1 << self.swing()) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::Holding;
    use crate::board::bitboard::squares;
    use crate::board::testing::{after, random_positions};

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
                assert_eq!(Holding::of(&position, us, square).swing() as i32, best, "{position:?} {square}");
                largest = largest.max(best);
            }
        }
        assert!(largest >= 3);
    }
}
