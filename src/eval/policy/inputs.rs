//! What the policy network is told about a move. Changing any of it needs a new input set.
//!
//! A move is a sum of rows. Moves that share a square or a path share that part of the sum. No row
//! depends on the board's size or orientation.

use std::ops::Range;

use super::neighbourhoods::{self, End, Neighbourhoods};
use super::spreads;
use super::view::View;
use crate::board::bitboard::squares;
use crate::board::{Kind, Move, Position, Zones};
use crate::cpu::Tier;
use crate::eval::Outlook;
use crate::eval::input_groups::{centred, countdown, input_groups};
use crate::eval::nnue::patterns;
use crate::eval::nnue::race_inputs::plain_race;

/// One output for each kind placed, then one for each kind on top of a spread.
pub const HEADS: usize = 6;
/// How many sums can be kept aside: three for each square, and those of the `Neighbourhoods`.
pub const SLOTS: usize = neighbourhoods::END_OF_SLOTS;
/// The `weight_rows` are divided by this, so that each weight is a fraction.
pub const WEIGHT_DIVISOR: i16 = 4;

input_groups! {
    OWN_ROWS;
    our_race(reserve: 8, half_flats: 9)
    their_race(reserve: 8, threatened: 2, in_swap: 2)
    road_race(ours: 4, theirs: 4, empty_squares: 8)
    line(ours: 6, theirs: 6, from_edge: 4)
    flanks(lower: 10, higher: 10, ours_in_line: 4)
    road_roles(ours: 4, theirs: 4, from_previous: 4)
    surroundings(our_diagonals: 3, their_diagonals: 3, reached_by: 4, beside_stack_of: 4)
    placed(kind: 3, our_caps: 2, their_caps: 2)
    origin(top: 3, hand: 6, attacked: 3, road_neighbours: 4)
    origin_role(top: 3, their_role: 4, beside_previous: 2, from_edge: 3)
    target(top: 3, content: 10, ours: 4, theirs: 4)
    path(steps: 4, our_role: 4, their_role: 4, covers_previous: 2)
    flat_swing(top: 3, swing: 11, origin_shows: 3, under_top: 3)
    trail(ours_shown: 4, theirs_shown: 3, left_behind: 4, last_drop: 4)
    // Input set 1 ends here.
    best_swings(ours: 5, theirs: 5)
    stakes(their_swing: 3, our_swing: 2, their_friends: 3, their_captives: 3, our_captives: 3)
    origin_stack(top: 3, friends: 4, captives: 4, attacker: 3, their_swing: 3)
    aftermath(captives_at_end: 5, attacker_at_end: 3, ours_left: 4, origin_shows: 3)
    // Input set 2 ends here.
    finish(ender: 2, turns: 8, half_flats: 13)
    place(stage: 5, from_edge: 3, from_corner: 4, in_line_with_previous: 2)
    contact(ours: 4, theirs: 4, our_nobles: 2, their_walls: 2, their_caps: 2)
    long_range(ours_across_gaps: 3, theirs_across_gaps: 3, our_reach: 3, their_reach: 3)
    exposure(top: 3, reached: 2, prize: 3, ours_covered: 3, theirs_covered: 3)
    // Input sets 3 and 4 end here.
    neighbourhood(end: 2, part: 4)
    threats(our_builder: 2, their_builder: 2, our_role: 4, their_role: 4, occupied: 2)
    tactics(content: 10, our_builder: 2, their_builder: 2, our_reach: 2, their_reach: 2, is_previous: 2)
    launches(content: 10, ours: 4, theirs: 4)
}

pub const ROWS: usize = pattern_row(patterns::ROWS);

/// The policy network has its own copy of the pattern layer's rows.
#[inline(always)]
pub const fn pattern_row(row: usize) -> usize {
    OWN_ROWS + row
}

/// The rows that weight the parts of a neighbourhood, where all others are added.
pub fn weight_rows() -> Range<usize> {
    neighbourhood(0, 0)..threats(0, 0, 0, 0, 0)
}

pub fn rows_in_set(input_set: u32) -> usize {
    [best_swings(0, 0), finish(0, 0, 0), neighbourhood(0, 0), neighbourhood(0, 0), ROWS]
        [input_set as usize - 1]
}

/// Adds rows up: as numbers in play, and as a record of the additions in training.
pub trait RowSums {
    type Sum: Copy;
    fn zero(&self) -> Self::Sum;
    fn plus_rows<const N: usize>(&mut self, sum: Self::Sum, rows: [usize; N]) -> Self::Sum;
    fn plus(&mut self, left: Self::Sum, right: Self::Sum) -> Self::Sum;
    /// `sum` and the product of `term` with one of the `weight_rows`, lane by lane.
    fn plus_weighted(&mut self, sum: Self::Sum, term: Self::Sum, row: usize) -> Self::Sum;
    fn rectified(&mut self, sum: Self::Sum) -> Self::Sum;
    /// Whether the network has the rows of the `Neighbourhoods`.
    fn has_neighbourhoods(&self) -> bool;
    /// Sets a sum aside, in one of `SLOTS`. They start at zero.
    fn keep(&mut self, slot: usize, sum: Self::Sum);
    fn kept(&self, slot: usize) -> Self::Sum;
    fn finish(&mut self, mv: Move, sum: Self::Sum, head: usize);

    #[inline(always)]
    fn total<const N: usize>(&mut self, slots: [usize; N]) -> Self::Sum {
        let mut sum = self.kept(slots[0]);
        for &slot in &slots[1..] {
            sum = self.plus(sum, self.kept(slot));
        }
        sum
    }
}

/// Describes the moves that touch the zones. Slots 0 to 63 hold the sums of the squares arrived on.
#[inline(always)]
pub fn describe<T: Tier, S: RowSums>(
    tier: T,
    position: &Position,
    outlook: &Outlook,
    zones: Zones,
    sums: &mut S,
) {
    let us = position.to_move();
    let view = View::new(tier, position, outlook, sums.has_neighbourhoods());
    let around = if sums.has_neighbourhoods() { Some(Neighbourhoods::new(tier, &view, sums)) } else { None };
    let (ours, theirs) = (position.reserve(us), position.reserve(!us));
    let distances = [outlook.ours.distance() as u32 - 1, outlook.theirs.distance() as u32 - 1];
    let (ender, turns, lead) = plain_race(position, u32::MAX);
    let context = [
        our_race(countdown(ours.total()), centred(position.half_flat_lead(us), 4)),
        their_race(countdown(theirs.total()), outlook.threat.is_some().into(), position.in_swap().into()),
        road_race(distances[0], distances[1], countdown(position.empty().count_ones())),
        best_swings(view.stacks.best_swings[0], view.stacks.best_swings[1]),
        finish(ender, countdown(turns), centred(lead, 6)),
    ];
    let context = sums.plus_rows(sums.zero(), context);

    let placements = position.empty() & zones.placements;
    let movers = spreads::Movers::new(position, zones.spreads);
    for square in squares(placements | movers.destinations) {
        let mut sum = sums.plus_rows(context, view.rows(square));
        if let Some(around) = &around {
            sum = around.added(sum, square, End::Destination, sums);
        }
        sums.keep(square.index(), sum);
    }
    for (kind, available) in Kind::ALL.into_iter().zip(position.placeable_kinds()) {
        let piece = sums.plus_rows(sums.zero(), [placed(kind as u32, ours.caps.into(), theirs.caps.into())]);
        for square in squares(if available { placements } else { 0 }) {
            let sum = sums.plus(sums.kept(square.index()), piece);
            sums.finish(Move::place(square, kind), sum, kind as usize);
        }
    }
    movers.describe(tier, &view, around.as_ref(), sums);
}
