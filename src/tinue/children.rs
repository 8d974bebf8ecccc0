//! The moves worth searching, what one look says about each, and first guesses at their proof numbers.

use super::search::Search;
use super::status::{Goal, Numbers, Quiet, Status};
use crate::board::{Bitboard, Kind, Move, Prospects, Roads};
use crate::cpu::Tier;

#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub key: u64,
    pub status: Status,
}

/// What the children of one node have in common.
#[derive(Clone, Copy)]
pub struct Family {
    pub attacking: bool,
    /// The children's goal.
    pub goal: Goal,
    /// The road in one that the mover must stop.
    pub threat: Option<Move>,
    /// Squares that would bring the attacker near a road.
    pub hot: Bitboard,
}

impl Search<'_> {
    #[inline(always)]
    pub fn family<T: Tier>(&self, tier: T, goal: Goal) -> Family {
        let position = &self.position;
        let (waiting, attacking) = (!position.to_move(), self.attacking());
        let roads = Roads::of(tier, position, waiting);
        let threat = position.road_in_one(tier, waiting, &roads);
        let mut family = Family { attacking, goal: goal.next(goal.quiet), threat, hot: 0 };
        if !attacking && threat.is_none() {
            let prospects = Prospects::of(tier, position, waiting, &roads);
            family.hot = prospects.gaps | prospects.builders;
            family.goal = goal.next(goal.quiet.less_one());
        }
        family
    }

    /// Plays `mv`, takes one look at the position, and takes it back.
    #[inline(always)]
    pub fn child<T: Tier>(&mut self, tier: T, family: &Family, mv: Move) -> Child {
        let before = self.position.play(mv);
        let status = if family.attacking {
            self.look_as_defender(tier, family.goal)
        } else {
            self.look_as_attacker(tier, family.goal, mv, family.hot)
        };
        let key = self.position.key();
        self.position.undo(mv, before);
        match status {
            Status::Open(_) | Status::Won { plies: 1.. } if self.drawn.contains(&key) => {
                Child { mv, key, status: Status::ESCAPED }
            }
            _ => Child { mv, key, status },
        }
    }

    /// Looks at a position with the defender to move.
    #[inline(always)]
    pub fn look_as_defender<T: Tier>(&self, tier: T, goal: Goal) -> Status {
        let (position, attacker) = (&self.position, self.attacker);
        let attack = Roads::of(tier, position, attacker);
        if attack.is_complete() {
            return Status::Won { plies: 0 };
        }
        let threatens = position.road_in_one(tier, attacker, &attack).is_some();
        if !threatens && goal.quiet == Quiet::NONE {
            return Status::ESCAPED;
        }
        let too_slow = !threatens && goal.plies <= Goal::ONLY_THREATS && !position.in_swap();
        if too_slow {
            return Status::safe(Goal::ONLY_THREATS);
        }
        let defence = Roads::of(tier, position, !attacker);
        if defence.is_complete()
            || position.flat_outcome().is_some()
            || self.defender_has_one_piece()
            || position.road_in_one(tier, !attacker, &defence).is_some()
        {
            Status::ESCAPED
        } else if goal.plies < 2 {
            Status::safe(1)
        } else if threatens {
            Status::Open(Numbers { proof: 16, disproof: 8 })
        } else {
            let prospects = Prospects::of(tier, position, attacker, &attack);
            let near = (prospects.builders & position.empty()).count_ones().min(6)
                + 2 * prospects.gaps.count_ones().min(2);
            Status::Open(Numbers { proof: 60 + 4 * (10 - near), disproof: 4 })
        }
    }

    /// Looks at a position with the attacker to move, after the defender's `mv`.
    #[inline(always)]
    pub fn look_as_attacker<T: Tier>(&self, tier: T, goal: Goal, mv: Move, hot: Bitboard) -> Status {
        let (position, attacker) = (&self.position, self.attacker);
        let attack = Roads::of(tier, position, attacker);
        let defence = Roads::of(tier, position, !attacker);
        if defence.is_complete() {
            return Status::ESCAPED;
        } else if attack.is_complete() {
            return Status::Won { plies: 0 };
        } else if position.flat_outcome().is_some() {
            return Status::ESCAPED;
        } else if position.road_in_one(tier, attacker, &attack).is_some() {
            return if goal.plies >= 1 { Status::Won { plies: 1 } } else { Status::safe(0) };
        } else if self.defender_has_one_piece() {
            return Status::ESCAPED;
        } else if goal.plies < 3 {
            return Status::safe(2);
        }
        let counters = position.road_in_one(tier, !attacker, &defence).is_some();
        let prospects = Prospects::of(tier, position, attacker, &attack);
        let near = (prospects.builders & position.empty()).count_ones().min(6)
            + 2 * prospects.gaps.count_ones().min(2);
        let mut disproof = 8 + 1 * near;
        let mut proof = 8 + 1 * (10 - near);
        if !mv.is_spread() && mv.kind() == Kind::Flat {
            disproof += 2;
        }
        if hot != 0 && mv.touched() & hot == 0 {
            disproof += 8;
        }
        if counters {
            disproof = disproof * 4 / 8 + 1;
            proof = proof * 16 / 8;
        }
        if goal.quiet > Quiet::NONE && goal.plies > Goal::ONLY_THREATS {
            disproof *= 8;
        }
        Status::Open(Numbers { proof, disproof })
    }

    /// Such a defender ends the game on flats with its next move.
    #[inline(always)]
    fn defender_has_one_piece(&self) -> bool {
        self.position.reserve(!self.attacker).total() == 1 && !self.position.in_swap()
    }
}
