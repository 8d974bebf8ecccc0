//! The road facts about a position that evaluation, move ranking and search share.

use crate::board::{Move, Position, Prospects, Roads};
use crate::cpu::Tier;

#[derive(Clone, Copy, Debug)]
pub struct RoadFeatures {
    /// The mover's and the opponent's.
    pub roads: [Roads; 2],
    pub ours: Prospects,
    pub theirs: Prospects,
    /// The opponent's road in one, if it had the turn.
    pub threat: Option<Move>,
    /// The move that led here, or `Move::NONE`.
    pub previous: Move,
}

impl RoadFeatures {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn of<T: Tier>(tier: T, position: &Position, previous: Move) -> Self {
        Self::from_roads(tier, position, &Roads::both(tier, position), previous)
    }

    #[inline(always)]
    pub fn from_roads<T: Tier>(tier: T, position: &Position, roads: &[Roads; 2], previous: Move) -> Self {
        let [ours, theirs] = Prospects::both(tier, position, roads, [position.empty(); 2]);
        let threat = position.road_in_one(tier, !position.to_move(), &roads[1]);
        Self { roads: *roads, ours, theirs, threat, previous }
    }
}
