//! Exact wins in one move, and the moves that can answer them. Positions are unfinished.

use super::bitboard::{FILE_A, RANK_1, first, neighbours, squares};
use super::road_patterns::road_patterns;
use super::{Bitboard, Color, Direction, Kind, Move, Outcome, Position, Roads, Square, rays};
use crate::cpu::{Portable, Tier};

/// The squares that a placement must be on, and those that a spread must touch.
#[derive(Clone, Copy, Debug)]
pub struct Zones {
    pub placements: Bitboard,
    pub spreads: Bitboard,
}

impl Zones {
    pub const EVERYWHERE: Self = Self { placements: Bitboard::MAX, spreads: Bitboard::MAX };
}

impl Position {
    /// A move by which `color`, if it had the turn, would complete its road. `roads` are `color`'s.
    ///
    /// Placements come first. There is never one during the swap.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn road_in_one<T: Tier>(&self, tier: T, color: Color, roads: &Roads) -> Option<Move> {
        if self.in_swap() {
            return None;
        }
        let gaps = roads.gaps();
        if gaps & self.empty() != 0 {
            let kind = if self.reserve(color).stones > 0 { Kind::Flat } else { Kind::Cap };
            return Some(Move::place(first(gaps & self.empty()), kind));
        }
        let pieces = self.road_pieces(color);
        let steppers = pieces & neighbours(gaps & !self.nobles())
            | pieces & self.caps() & neighbours(gaps & self.walls());
        for from in squares(self.owned(color) & self.tall() | steppers) {
            let friends = self.friends(from);
            // The top can gain one square, and each friend can gain another or hold the origin.
            let in_range = (self.range(from) | from.bit()) & !pieces;
            let spare = friends + (pieces & from.bit() != 0) as u32;
            let hopeful =
                (spare > 0) & (in_range & gaps != 0) | (spare > 1) & roads.could_be_bridged_by(in_range);
            // A stack with one piece to spare gives up its own square.
            if !hopeful || spare == 1 && in_range & roads.without(self, from).gaps() == 0 {
                continue;
            }
            if let Some(mv) = self.road_by_spread(tier, color, roads, from) {
                return Some(mv);
            }
        }
        None
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn road_by_spread<T: Tier>(&self, tier: T, color: Color, roads: &Roads, from: Square) -> Option<Move> {
        let (hand, beneath, range) = (self.hand(from), self.pieces_of(color, from) >> 1, self.range(from));
        let missing = !self.road_pieces(color);
        let mut directions = 0u64;
        for direction in Direction::ALL {
            let lane = range & rays::lane(from, direction);
            let hopeful = (lane != 0) & roads.could_be_bridged_by((from.bit() | lane) & missing);
            directions |= (hopeful as u64) << direction as u32;
        }
        while directions != 0 {
            let direction = Direction::ALL[directions.trailing_zeros() as usize % 4];
            directions &= directions - 1;
            for steps in (1..(range & rays::lane(from, direction)).count_ones() + 1).rev() {
                let entered = rays::segment(from, direction, steps);
                if !roads.could_be_bridged_by((from.bit() | entered) & missing) {
                    break;
                }
                for &pattern in road_patterns(beneath, hand, steps, entered & self.walls() != 0) {
                    let mv = Move::spread(from, direction, pattern);
                    let after = self.road_pieces_after(color, mv);
                    if roads.could_be_bridged_by(after & missing) && self.is_road(tier, after) {
                        return Some(mv);
                    }
                }
            }
        }
        None
    }

    /// `road_in_one` for callers that are not in a hurry.
    pub fn road_threat(&self, color: Color) -> Option<Move> {
        self.road_in_one(Portable, color, &Roads::of(Portable, self, color))
    }

    /// `color`'s road pieces after it plays `mv`.
    #[inline(always)]
    pub fn road_pieces_after(&self, color: Color, mv: Move) -> Bitboard {
        let from = mv.square();
        if !mv.is_spread() {
            return self.road_pieces(color) | ((mv.kind() != Kind::Wall) as u64) << from.index();
        }
        let own = self.pieces_of(color, from) as u64;
        let mut square = mv.destination();
        let mut after = self.road_pieces(color) & !mv.touched();
        after |= ((self.walls() & from.bit() == 0) as u64) << square.index();
        // Walking back, each square shows the piece that lay just under the previous drop.
        let mut rest = mv.pattern() as u32;
        while rest != 0 {
            square = square.step(mv.direction(), u32::MAX);
            after |= (own >> (rest.trailing_zeros() + 1) & 1) << square.index();
            rest &= rest - 1;
        }
        after
    }

    /// Where the mover's placements and its spreads must touch to stop `threat`, the opponent's road
    /// in one. Any other move loses, unless it ends the game first: see `could_end_on_flats`.
    #[inline(always)]
    pub fn defence_zones<T: Tier>(&self, tier: T, threat: Move) -> (Bitboard, Bitboard) {
        let road = self.road_among(tier, self.road_pieces_after(!self.to_move(), threat));
        (threat.touched(), threat.touched() | road)
    }

    /// Whether the mover might end the game on flats with one move. It is never wrongly false.
    #[inline(always)]
    pub fn could_end_on_flats(&self) -> bool {
        self.reserve(self.to_move()).total() == 1 || self.empty_squares_are_in_line()
    }

    #[inline(always)]
    fn empty_squares_are_in_line(&self) -> bool {
        let (empty, corner) = (self.empty(), first(self.empty()));
        empty & !(FILE_A << corner.file()) == 0 || empty & !(RANK_1 << (8 * corner.rank())) == 0
    }

    /// A move by which the mover wins on flats, in a position where it has no road in one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn flat_win_in_one(&self) -> Option<Move> {
        self.flat_finish(Outcome::Flats(self.to_move()))
    }

    /// A move that ends the game level, in a position where the mover has no win in one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn flat_draw_in_one(&self) -> Option<Move> {
        self.flat_finish(Outcome::Draw)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn flat_finish(&self, outcome: Outcome) -> Option<Move> {
        if !self.could_end_on_flats() || self.in_swap() {
            return None;
        }
        let (mover, empty) = (self.to_move(), self.empty());
        let reserve = self.reserve(mover);
        let (kind, gain) = if reserve.stones > 0 { (Kind::Flat, 2) } else { (Kind::Cap, 0) };
        let lead = self.half_flat_lead(mover) + gain;
        let enough = if outcome == Outcome::Draw { lead == 0 } else { lead > 0 };
        if (reserve.total() == 1 || empty.is_power_of_two()) && enough {
            return Some(Move::place(first(empty), kind));
        }
        if self.empty_squares_are_in_line() { self.fill(outcome) } else { None }
    }

    /// A spread that fills the board with this result.
    #[cold]
    fn fill(&self, outcome: Outcome) -> Option<Move> {
        let empty = self.empty();
        let mut found = None;
        let mut consider = |mv: Move| {
            if found.is_none() && empty & !mv.touched() == 0 && mv.carried() < self.height(mv.square()) {
                let mut after = self.clone();
                after.play(mv);
                found = (after.outcome() == Some(outcome)).then_some(mv);
            }
        };
        for from in squares(self.owned(self.to_move()) & self.tall() & rays::cross(first(empty), 7)) {
            for direction in Direction::ALL {
                if empty & !rays::lane(from, direction) == 0 {
                    let free = self.free_steps(from)[direction as usize];
                    self.for_each_spread_along(from, direction, free, empty, &mut consider);
                }
            }
        }
        found
    }

    /// A move that wins at once, by road or on flats. `roads` are the mover's.
    #[inline(always)]
    pub fn win_in_one<T: Tier>(&self, tier: T, roads: &Roads) -> Option<Move> {
        match self.road_in_one(tier, self.to_move(), roads) {
            None => self.flat_win_in_one(),
            road => road,
        }
    }

    /// `win_in_one` for callers that are not in a hurry.
    pub fn winning_move(&self) -> Option<Move> {
        self.win_in_one(Portable, &Roads::of(Portable, self, self.to_move()))
    }

    /// Where placements and spreads must touch so as not to lose to `threat`, if there is one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn candidate_zones<T: Tier>(&self, tier: T, threat: Option<Move>) -> Zones {
        match threat {
            Some(threat) if !self.could_end_on_flats() => {
                let (placements, spreads) = self.defence_zones(tier, threat);
                Zones { placements, spreads }
            }
            _ => Zones::EVERYWHERE,
        }
    }

    /// Adds every legal move to `moves`, or under a `threat` at least those that do not lose to it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn push_candidates<T: Tier>(&self, tier: T, threat: Option<Move>, moves: &mut Vec<Move>) {
        let Zones { placements, spreads } = self.candidate_zones(tier, threat);
        self.for_each_placement(placements, &mut |mv| moves.push(mv));
        self.for_each_spread(spreads, &mut |mv| moves.push(mv));
    }
}
