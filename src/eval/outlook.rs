//! The road facts about a position that evaluation, move ranking and search share.

use crate::board::{Move, Position, Prospects, Roads};
use crate::cpu::Tier;

#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub ours: Prospects,
    pub theirs: Prospects,
    /// The opponent's road in one, if it had the turn.
    pub threat: Option<Move>,
    /// The move that led here, or `Move::NONE`.
    pub previous: Move,
}

impl Outlook {
    #[inline(always)]
    pub fn of<T: Tier>(tier: T, position: &Position, previous: Move) -> Self {
        let us = position.to_move();
        Self::from_roads(
            tier,
            position,
            &Roads::of(tier, position, us),
            &Roads::of(tier, position, !us),
            previous,
        )
    }

    #[inline(always)]
    pub fn from_roads<T: Tier>(
        tier: T,
        position: &Position,
        ours: &Roads,
        theirs: &Roads,
        previous: Move,
    ) -> Self {
        let us = position.to_move();
        Self {
            ours: Prospects::of(tier, position, us, ours),
            theirs: Prospects::of(tier, position, !us, theirs),
            threat: position.road_in_one(tier, !us, theirs),
            previous,
        }
    }
}
