//! What a stack holds, and the most flats that spreading it can win.

use super::{Bitboard, Color, Direction, Position, Square, rays};

#[derive(Clone, Copy, Debug)]
pub struct Holding {
    /// Among the stones that a spread can uncover: the owner's, and the opponent's.
    pub friends: u32,
    pub captives: u32,
    /// By direction: the squares that the stack can enter, and the most that doing so adds to its
    /// owner's flat lead, or 0.
    pub lanes: [(Bitboard, u32); 4],
}

impl Holding {
    /// `owner` holds `square`.
    #[inline(always)]
    pub fn of(position: &Position, owner: Color, square: Square) -> Self {
        let (hand, free) = (position.hand(square), position.free_steps(square));
        let friends = (position.pieces_of(owner, square) >> 1 & ((1 << hand) - 1)).count_ones();
        let beneath = (position.height(square) - 1).min(hand);
        // Each step can show one friend. One more is free if the whole stack leaves, as that shows nobody.
        let free_steps = friends + hand - beneath;
        let mut lanes = [(0, 0); 4];
        for direction in Direction::ALL {
            let reach = position.reach(square, direction, free[direction as usize]);
            let within = |steps: u32| rays::segment(square, direction, reach.min(steps));
            let swing = reach.min(friends) + (within(free_steps) & position.flats(!owner)).count_ones()
                - (within(friends) & position.flats(owner)).count_ones();
            lanes[direction as usize] = (within(reach), swing);
        }
        Self { friends, captives: beneath - friends, lanes }
    }

    #[inline(always)]
    pub fn swing(&self) -> u32 {
        let [a, b, c, d] = self.lanes;
        a.1.max(b.1).max(c.1.max(d.1))
    }

    #[inline(always)]
    pub fn range(&self) -> Bitboard {
        let [a, b, c, d] = self.lanes;
        a.0 | b.0 | c.0 | d.0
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
