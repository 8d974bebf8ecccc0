//! Takes a position's moves through the policy network.

use super::inputs::{best_swings, finish, our_race, placed, road_race, their_race};
use super::neighbourhoods::{End, Neighbourhoods};
use super::spreads;
use super::sums::RowSums;
use super::view::View;
use crate::board::bitboard::squares;
use crate::board::{Kind, Move, Position, Zones};
use crate::cpu::Tier;
use crate::eval::RoadFeatures;
use crate::eval::input_groups::{centred, countdown};
use crate::eval::nnue::race_inputs::plain_race;
use crate::eval::survey::Survey;

/// Describes the moves that touch the zones.
#[inline(always)]
pub fn describe<T: Tier, S: RowSums>(
    tier: T,
    (position, road_features): (&Position, &RoadFeatures),
    survey: &Survey,
    zones: Zones,
    sums: &mut S,
) {
    let (us, stacks) = (position.to_move(), &survey.stacks);
    let view = View::new(tier, position, road_features, survey);
    let around = Neighbourhoods::new(tier, &view, survey, sums);
    let (ours, theirs) = (position.reserve(us), position.reserve(!us));
    let distances = [road_features.ours.distance() as u32 - 1, road_features.theirs.distance() as u32 - 1];
    let (ender, turns, lead) = plain_race(position, u32::MAX);
    let context = [
        our_race(countdown(ours.total()), centred(position.half_flat_lead(us), 4)),
        their_race(
            countdown(theirs.total()),
            road_features.threat.is_some().into(),
            position.in_swap().into(),
        ),
        road_race(distances[0], distances[1], countdown(position.empty().count_ones())),
        best_swings(stacks.best_swings(0)[0], stacks.best_swings(1)[0]),
        finish(ender, countdown(turns), centred(lead, 6)),
    ];
    let context = sums.plus_rows(sums.zero(), context);

    let placements = position.empty() & zones.placements;
    let movers = spreads::Movers::new(position, zones.spreads);
    for square in squares(placements | movers.destinations) {
        let sum = sums.plus_rows(context, view.rows(square));
        let sum = around.added(sum, square, End::Destination, sums);
        sums.keep(square.index(), sum);
    }
    for (kind, available) in Kind::ALL.into_iter().zip(position.placeable_kinds()) {
        let piece = sums.plus_rows(sums.zero(), [placed(kind as u32, ours.caps.into(), theirs.caps.into())]);
        for square in squares(if available { placements } else { 0 }) {
            let sum = sums.plus(sums.kept(square.index()), piece);
            sums.finish(Move::place(square, kind), sum, kind as usize);
        }
    }
    movers.describe(tier, &view, &around, sums);
}
