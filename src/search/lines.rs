//! Makes the line that is reported for a root move: a proved one runs to the end of the game, and an
//! estimate's is as long as the transposition table allows.

use std::cmp::Reverse;

use super::root_move::{RootMove, biased};
use super::score::{PROVEN, WIN};
use super::transposition::{Bound, Entry};
use super::worker::Shared;
use super::{Line, MAX_PLY};
use crate::board::{Color, Move, Outcome, Position, Zones};
use crate::cpu::{Job, Portable, Tier};
use crate::eval::{Evaluator, LIMIT, RoadFeatures};

/// The most moves tried in following a proof to its end, or in proving a draw.
const MOST_STEPS: u64 = 20_000;
/// Enough for most draws that come with the reply.
const LEAST_STEPS: u64 = 200;

/// A path from the root.
pub struct Walk<'a> {
    shared: &'a Shared<'a>,
    /// The root first.
    positions: Vec<Position>,
    moves: Vec<Move>,
    steps: u64,
    most_steps: u64,
}

impl<'a> Walk<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        let positions = vec![shared.task.game.position().clone()];
        Self { shared, positions, moves: Vec::new(), steps: 0, most_steps: MOST_STEPS }
    }

    /// `depth` is that of the last whole iteration. A draw is only called certain if trying `spare_steps`
    /// more moves than the least proves it. Most drawn lines are not forced, and use them all up.
    pub fn line(mut self, root: &RootMove, depth: u32, spare_steps: u64, evaluator: &mut Evaluator) -> Line {
        let (us, mut value) = (self.position().to_move(), biased(root.score, -root.bias));
        self.push(root.mv);
        for &mv in &root.pv {
            if self.result().is_none() {
                self.push(mv);
            }
        }
        let winner = if value > 0 { us } else { !us };
        if value.abs() >= PROVEN && !self.finish_proof(winner, (WIN - value.abs()) as usize) {
            // Too much of the proof has left the table to be shown, so it is not claimed.
            value = value.signum() * LIMIT;
        }
        while self.moves.len() < (depth as usize).clamp(2, MAX_PLY) && self.result().is_none() {
            let stored = self.entry().map(|entry| entry.mv).filter(|&mv| self.position().is_legal(mv));
            match stored.or_else(|| (self.moves.len() < 2).then(|| self.natural_move(evaluator))) {
                Some(mv) => self.push(mv),
                None => break,
            }
        }
        let (moves, flat_lead) = (self.moves.clone(), self.flat_lead(us, evaluator));
        if value == 0 && self.result() == Some(Outcome::Draw) && self.is_forced_draw(spare_steps) {
            return Line::drawn(moves, flat_lead);
        }
        Line::new(value, moves, flat_lead, evaluator.wdl(value, self.position().rules()))
    }

    fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    fn push(&mut self, mv: Move) {
        let mut next = self.position().clone();
        next.play(mv);
        self.positions.push(next);
        self.moves.push(mv);
        self.steps += 1;
    }

    fn pop(&mut self) {
        self.positions.pop();
        self.moves.pop();
    }

    /// What `look` finds after `mv`.
    fn after<T>(&mut self, mv: Move, look: impl FnOnce(&mut Self) -> T) -> T {
        self.push(mv);
        let found = look(self);
        self.pop();
        found
    }

    fn result(&self) -> Option<Outcome> {
        let (position, plies) = (self.position(), self.moves.len());
        let again = self.positions[..plies].iter().skip(1).filter(|other| other.key() == position.key());
        let draws = self.shared.task.game.draws_at(position, plies, again.count());
        position.outcome().or(draws.then_some(Outcome::Draw))
    }

    fn entry(&self) -> Option<Entry> {
        self.shared.table.probe(self.shared.table_key(self.position(), self.moves.len()), 0)
    }

    /// Extends the path to a win of `winner` within `plies` of the root, from as late in it as can be.
    fn finish_proof(&mut self, winner: Color, plies: usize) -> bool {
        while !self.follow_proof(winner, plies) {
            if self.moves.len() == 1 {
                return false;
            }
            self.pop();
        }
        true
    }

    fn follow_proof(&mut self, winner: Color, plies: usize) -> bool {
        if let Some(result) = self.result() {
            return result.winner() == Some(winner) && self.moves.len() <= plies;
        }
        let left = plies.saturating_sub(self.moves.len());
        let mut choices: Vec<(Move, usize)> = Vec::new();
        if self.position().to_move() == winner {
            choices.extend(self.known_win());
        } else if self.steps < self.most_steps {
            for mv in self.position().legal_moves() {
                let length = self.after(mv, |walk| match walk.result() {
                    Some(result) => (result.winner() == Some(winner)).then_some(0),
                    None => walk.known_win().map(|(_, length)| length),
                });
                choices.extend(length.map(|length| (mv, length + 1)));
            }
            choices.sort_by_key(|&(_, length)| Reverse(length));
        }
        for (mv, _) in choices.into_iter().filter(|&(_, length)| length <= left) {
            self.push(mv);
            if self.follow_proof(winner, plies) {
                return true;
            }
            self.pop();
        }
        false
    }

    /// The mover's winning move, and the plies that the win takes at most.
    fn known_win(&self) -> Option<(Move, usize)> {
        let stored = || {
            let entry = self.entry().filter(|entry| entry.score >= PROVEN && entry.bound != Bound::Upper)?;
            self.position().is_legal(entry.mv).then_some((entry.mv, (WIN - entry.score) as usize))
        };
        self.position().winning_move().map(|mv| (mv, 1)).or_else(stored)
    }

    /// Whether, after the first move, each side can hold the other to a draw as soon as the path does.
    fn is_forced_draw(&mut self, spare_steps: u64) -> bool {
        self.most_steps = self.steps + spare_steps.saturating_add(LEAST_STEPS).min(MOST_STEPS);
        let plies = self.moves.len() - 1;
        (0..plies).for_each(|_| self.pop());
        Color::ALL.into_iter().all(|color| self.holds(color, plies))
    }

    /// Whether `color` can end the game without losing, within `plies` or by a win just after them.
    fn holds(&mut self, color: Color, plies: usize) -> bool {
        if let Some(result) = self.result() {
            return result.winner() != Some(!color);
        }
        let to_move = self.position().to_move() == color;
        if self.position().winning_move().is_some() {
            return to_move;
        }
        if plies == 0 {
            return false;
        }
        let moves = self.position().legal_moves().into_iter();
        let mut held = moves
            .map(|mv| self.steps <= self.most_steps && self.after(mv, |walk| walk.holds(color, plies - 1)));
        if to_move { held.any(|holds| holds) } else { held.all(|holds| holds) }
    }

    /// For a position that was never searched.
    fn natural_move(&self, evaluator: &mut Evaluator) -> Move {
        let position = self.position();
        let road_features = RoadFeatures::of(Portable, position, self.moves[self.moves.len() - 1]);
        let mut best = |zones| {
            let mut ranked = Vec::new();
            evaluator.rank(Portable, position, &road_features, zones, &mut ranked);
            ranked.into_iter().max().map(|ranked| ranked.mv())
        };
        let defence = position
            .winning_move()
            .or_else(|| best(position.candidate_zones(Portable, road_features.threat)));
        defence.or_else(|| best(Zones::EVERYWHERE)).expect("an unfinished game has moves")
    }

    /// The lead that `color` has at the end of a finished path, or else can expect from its last two positions.
    fn flat_lead(&self, color: Color, evaluator: &mut Evaluator) -> i32 {
        if self.result().is_some() {
            return 50 * self.position().half_flat_lead(color);
        }
        let leads = self.positions.iter().rev().take(2).map(|position| {
            let lead = self.shared.task.cpu.dispatch(FlatLead(evaluator, position));
            if position.to_move() == color { lead } else { -lead }
        });
        leads.sum::<i32>() / 2
    }
}

/// Worth its own SIMD code, as self-play's searches are only a few evaluations long.
struct FlatLead<'a>(&'a mut Evaluator, &'a Position);

impl Job for FlatLead<'_> {
    type Output = i32;

    fn run<T: Tier>(self, tier: T) -> i32 {
        tier.run(
            #[inline(always)]
            || self.0.expected_flat_lead(tier, self.1),
        )
    }
}
