//! What one look says about the position after a move, and first guesses at its proof numbers.

use super::family::{Child, Family};
use super::search::Search;
use super::status::{Goal, Numbers, Quiet, Status};
use crate::board::{Kind, Move, Prospects, Roads};
use crate::cpu::Tier;

/// The first guess after a road threat, which sets the scale for the others.
const THREAT: Numbers = Numbers { proof: 16, disproof: 8 };
/// The most that `remoteness` can be.
const REMOTEST: u32 = 10;

impl Search<'_> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn family<T: Tier>(&self, tier: T, goal: Goal) -> Family {
        let position = &self.position;
        let (waiting, attacking) = (!position.to_move(), self.attacking());
        let roads = Roads::of(tier, position, waiting);
        let threat = position.road_in_one(tier, waiting, &roads);
        let mut family =
            Family { attacking, goal: goal.next(goal.quiet), threat, sensitive: position.board() };
        if !attacking && threat.is_none() {
            let prospects = Prospects::of(tier, position, waiting, &roads);
            family.sensitive = prospects.gaps | prospects.builders;
            family.goal = goal.next(goal.quiet.less_one());
        }
        family
    }

    /// Adds the legal moves to `moves`, but for some that lose to the family's threat.
    #[inline(always)]
    pub fn push_moves<T: Tier>(&self, tier: T, family: &Family, moves: &mut Vec<Move>) {
        // A move that ignores a threat may still draw by repetition.
        let threat = family.threat.filter(|_| family.attacking || self.repeated.is_none());
        self.position.push_candidates(tier, threat, moves);
    }

    /// Plays `mv`, takes one look at the position, and takes it back.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn child<T: Tier>(&mut self, tier: T, family: &Family, mv: Move) -> Child {
        let before = self.position.play(mv);
        let key = self.position.key();
        let status = if self.repeated.is_some_and(|game| game.repeats_to_draw(key, 0)) {
            Status::ESCAPED
        } else if family.attacking {
            self.look_with_defender_to_move(tier, family.goal)
        } else if family.goal.plies > 0 && family.threat.is_some_and(|threat| self.still_wins(tier, threat)) {
            Status::Won { plies: 1 }
        } else {
            let lone_flat = !mv.is_spread() && mv.kind() == Kind::Flat;
            let far_away = mv.touched() & family.sensitive == 0;
            self.look_with_attacker_to_move(tier, family.goal, 2 * lone_flat as u32 + 8 * far_away as u32)
        };
        self.position.undo(mv, before);
        Child { mv, key, status }
    }

    /// A quick way to see that a defence has failed, as most do.
    #[inline(always)]
    fn still_wins<T: Tier>(&self, tier: T, threat: Move) -> bool {
        let (position, attacker) = (&self.position, self.attacker);
        position.is_legal(threat)
            && position.road_among(tier, position.road_pieces_after(attacker, threat)) != 0
            && position.outcome_on(tier).is_none()
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn look_with_defender_to_move<T: Tier>(&self, tier: T, goal: Goal) -> Status {
        let (position, attacker) = (&self.position, self.attacker);
        let attack = Roads::of(tier, position, attacker);
        if attack.is_complete() {
            return Status::Won { plies: 0 };
        }
        let threatens = position.road_in_one(tier, attacker, &attack).is_some();
        if !threatens && goal.quiet == Quiet::NONE {
            return Status::ESCAPED;
        } else if !threatens && goal.plies <= Goal::ONLY_THREATS && !position.in_swap() {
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
            Status::Open(THREAT)
        } else {
            Status::Open(Numbers { proof: 60 + 4 * self.remoteness(tier, &attack), disproof: 4 })
        }
    }

    /// `weakness` makes the defender try the move that led here later.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn look_with_attacker_to_move<T: Tier>(&self, tier: T, goal: Goal, weakness: u32) -> Status {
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
            return if goal.plies > 0 { Status::Won { plies: 1 } } else { Status::safe(0) };
        } else if self.defender_has_one_piece() {
            return Status::ESCAPED;
        } else if goal.plies < 3 {
            return Status::safe(2);
        }
        let remoteness = self.remoteness(tier, &attack);
        let mut numbers =
            Numbers { proof: 8 + 2 * remoteness, disproof: 8 + REMOTEST - remoteness + weakness };
        if position.road_in_one(tier, !attacker, &defence).is_some() {
            // A counter-threat leaves the attacker few moves.
            numbers = Numbers { proof: numbers.proof * 2, disproof: numbers.disproof / 2 };
        }
        if goal.quiet > Quiet::NONE && goal.plies > Goal::ONLY_THREATS {
            // Every quiet move will need its own refutation.
            numbers.disproof *= 8;
        }
        Status::Open(numbers)
    }

    /// Falls with the number of squares on which the attacker could threaten or finish a road.
    #[inline(always)]
    fn remoteness<T: Tier>(&self, tier: T, attack: &Roads) -> u32 {
        let prospects = Prospects::of(tier, &self.position, self.attacker, attack);
        let builders = (prospects.builders & self.position.empty()).count_ones();
        REMOTEST - builders.min(6) - 2 * prospects.gaps.count_ones().min(2)
    }

    /// Such a defender ends the game on flats with its next move.
    #[inline(always)]
    fn defender_has_one_piece(&self) -> bool {
        self.position.reserve(!self.attacker).total() == 1 && !self.position.in_swap()
    }
}
