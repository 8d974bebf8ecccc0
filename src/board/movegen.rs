//! Generating and counting the moves of an unfinished position.

use super::bitboard::{shift, squares};
use super::{Bitboard, Direction, Kind, Move, Position, Square, rays};

impl Position {
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.for_each_move(|mv| moves.push(mv));
        moves
    }

    #[inline(always)]
    pub fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        self.for_each_move_touching(self.board, &mut visit);
    }

    /// Visits the moves that change a square of `zone`.
    #[inline(always)]
    pub fn for_each_move_touching(&self, zone: Bitboard, visit: &mut impl FnMut(Move)) {
        self.for_each_placement(zone, visit);
        self.for_each_spread(zone, visit);
    }

    /// Visits the placements on the squares of `zone`.
    #[inline(always)]
    pub fn for_each_placement(&self, zone: Bitboard, visit: &mut impl FnMut(Move)) {
        for (kind, available) in Kind::ALL.into_iter().zip(self.placeable_kinds()) {
            for square in squares(if available { self.empty() & zone } else { 0 }) {
                visit(Move::place(square, kind));
            }
        }
    }

    /// Whether the mover may place a flat, a wall and a capstone.
    #[inline(always)]
    pub fn placeable_kinds(&self) -> [bool; 3] {
        let reserve = self.reserve(self.to_move());
        if self.in_swap() {
            [true, false, false]
        } else {
            [reserve.stones > 0, reserve.stones > 0, reserve.caps > 0]
        }
    }

    /// Visits the spreads that start on or enter a square of `zone`.
    #[inline(always)]
    pub fn for_each_spread(&self, zone: Bitboard, visit: &mut impl FnMut(Move)) {
        if self.in_swap() {
            return;
        }
        for from in squares(self.owned(self.to_move())) {
            let free = self.free_steps(from);
            for direction in Direction::ALL {
                self.for_each_spread_along(from, direction, free[direction as usize], zone, visit);
            }
        }
    }

    /// Visits one stack's spreads in one direction, where `free` comes from `free_steps`.
    #[inline(always)]
    pub fn for_each_spread_along(
        &self,
        from: Square,
        direction: Direction,
        free: u8,
        zone: Bitboard,
        visit: &mut impl FnMut(Move),
    ) {
        let hand = self.hand(from);
        for steps in 1..self.reach(from, direction, free) + 1 {
            if (from.bit() | rays::segment(from, direction, steps)) & zone != 0 {
                let required = (steps > free as u32) as u8;
                for &pattern in rays::patterns(hand, steps) {
                    if pattern & required == required {
                        visit(Move::spread(from, direction, pattern));
                    }
                }
            }
        }
    }

    /// The squares that the stack on `from` can enter, crushed walls included.
    #[inline(always)]
    pub fn range(&self, from: Square) -> Bitboard {
        let closed = if self.caps() & from.bit() != 0 { self.caps() } else { self.nobles() };
        rays::sight(from, self.nobles()) & rays::cross(from, self.hand(from)) & self.board & !closed
    }

    /// A quick bound on the number of legal moves.
    #[inline(always)]
    pub fn most_moves(&self) -> usize {
        4 * 64 + (((self.owned(self.to_move()) & self.tall()).count_ones() as usize * 4) << self.size())
    }

    /// The most squares that the stack on `from` can enter, a crushed wall included.
    #[inline(always)]
    pub fn reach(&self, from: Square, direction: Direction, free: u8) -> u32 {
        (free as u32 + self.faces_crushable_wall(from, direction, free) as u32).min(self.hand(from))
    }

    #[inline(always)]
    fn faces_crushable_wall(&self, from: Square, direction: Direction, free: u8) -> bool {
        self.caps() & from.bit() != 0 && rays::segment(from, direction, free as u32 + 1) & self.walls() != 0
    }

    /// The number of legal moves, without generating them.
    #[inline(always)]
    pub fn count_moves(&self) -> u32 {
        let [flat, wall, cap] = self.placeable_kinds();
        let mut count = self.empty().count_ones() * (flat as u32 + wall as u32 + cap as u32);
        if self.in_swap() {
            return count;
        }
        let own = self.owned(self.to_move());
        let (lone, open) = (own & !self.tall(), self.board & !self.nobles());
        for direction in Direction::ALL {
            let targets = shift(lone, direction) & open | shift(lone & self.caps(), direction) & self.walls();
            count += targets.count_ones();
        }
        for from in squares(own & self.tall()) {
            let (hand, free) = (self.hand(from), self.free_steps(from));
            for steps in free {
                count += rays::patterns_within(hand, steps);
            }
            if self.caps() & from.bit() != 0 {
                for (direction, steps) in Direction::ALL.into_iter().zip(free) {
                    count += self.faces_crushable_wall(from, direction, steps) as u32
                        * rays::crushing_patterns(hand, steps);
                }
            }
        }
        count
    }
}
