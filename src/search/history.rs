//! The history heuristic: which moves have lately caused cut-offs, on their own and after each of the
//! last two moves (continuation history).

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::Parameters;
use super::statistic::Statistic;
use crate::board::{Color, Move};

const MOVE_SLOTS: usize = 1 << 13;
/// A move without its pattern: the square, the kind or direction, and whether it is a spread.
const OUTLINES: usize = 512;
/// An earlier move: where it ended, and whether it was a spread.
const CONTEXTS: usize = 128;

/// The opponent's last move, and the player's own before it.
pub type Recent = [Move; 2];

/// A move for each outline of an earlier one.
type Replies = [AtomicU16; OUTLINES];

const fn no_replies() -> Replies {
    [const { AtomicU16::new(Move::NONE.bits()) }; OUTLINES]
}

pub struct History {
    by_move: Box<[[Statistic; MOVE_SLOTS]; 2]>,
    /// By colour and by context: after each of the `Recent` moves.
    after: Vec<[[Statistic; OUTLINES]; 2]>,
    /// By colour and by the move that made a threat: the last defence to cut off (its countermove).
    defences: Box<[Replies; 2]>,
    /// The same where nothing was threatened, after each of the `Recent` moves.
    replies: Box<[[Replies; 2]; 2]>,
}

impl Default for History {
    fn default() -> Self {
        Self {
            by_move: Box::new([const { Statistic::zeros() }; 2]),
            after: (0..2 * CONTEXTS).map(|_| [const { Statistic::zeros() }; 2]).collect(),
            defences: Box::new([const { no_replies() }; 2]),
            replies: Box::new([const { [const { no_replies() }; 2] }; 2]),
        }
    }
}

impl History {
    pub fn clear(&mut self) {
        self.by_move.as_flattened_mut().fill_with(Statistic::default);
        self.after.as_flattened_mut().as_flattened_mut().fill_with(Statistic::default);
        self.defences.fill_with(no_replies);
        self.replies.as_flattened_mut().fill_with(no_replies);
    }

    /// `color`'s last good answer to a threat made by `previous`, or `Move::NONE`.
    #[inline(always)]
    pub fn defence(&self, color: Color, previous: Move) -> Move {
        Move::from_bits(self.defences[color.index()][outline(previous)].load(Relaxed))
    }

    #[inline(always)]
    pub fn note_defence(&self, color: Color, previous: Move, defence: Move) {
        self.defences[color.index()][outline(previous)].store(defence.bits(), Relaxed);
    }

    /// The moves that last cut off after each of the `recent` ones: the countermove and the follow-up.
    #[inline(always)]
    pub fn replies(&self, color: Color, recent: Recent) -> [Move; 2] {
        [0, 1].map(|back| {
            Move::from_bits(self.replies[color.index()][back][outline(recent[back])].load(Relaxed))
        })
    }

    #[inline(always)]
    pub fn note_reply(&self, color: Color, recent: Recent, reply: Move) {
        for (replies, earlier) in self.replies[color.index()].iter().zip(recent) {
            replies[outline(earlier)].store(reply.bits(), Relaxed);
        }
    }

    /// The tables for `color`'s moves at one node.
    #[inline(always)]
    pub fn after(&self, color: Color, recent: Recent) -> NodeHistory<'_> {
        let continuations = [0, 1].map(|back| &self.after[context(color, recent[back])][back]);
        NodeHistory { by_move: &self.by_move[color.index()], continuations }
    }

    /// Rewards `best`, and punishes the moves that were tried before it.
    #[inline(always)]
    pub fn update(
        &self,
        parameters: &Parameters,
        color: Color,
        recent: Recent,
        best: Move,
        failed: &[Move],
        depth: i32,
    ) {
        let bonus =
            (parameters.history_base + parameters.history_bonus * depth).min(parameters.history_bonus_limit);
        self.nudge(color, recent, best, bonus);
        for &mv in failed {
            self.nudge(color, recent, mv, -bonus * parameters.history_malus / 16);
        }
    }

    /// Rewards a move that the opponent found no answer to.
    #[inline(always)]
    pub fn reward_unanswered(
        &self,
        parameters: &Parameters,
        color: Color,
        recent: Recent,
        mv: Move,
        depth: i32,
    ) {
        let bonus = (parameters.unanswered_bonus * depth).min(parameters.history_bonus_limit);
        self.nudge(color, recent, mv, bonus);
    }

    /// Notes what a move did to the mover's evaluation, which is known long before any cut-off.
    #[inline(always)]
    pub fn observe(&self, parameters: &Parameters, color: Color, mv: Move, gain: i32) {
        let surprise = (gain + parameters.usual_loss).clamp(-150, 150);
        self.by_move[color.index()][slot(mv)].pull(surprise * parameters.gain_bonus / 4);
    }

    #[inline(always)]
    fn nudge(&self, color: Color, recent: Recent, mv: Move, bonus: i32) {
        self.by_move[color.index()][slot(mv)].pull(bonus);
        for (back, earlier) in recent.into_iter().enumerate() {
            self.after[context(color, earlier)][back][outline(mv)].pull(bonus);
        }
    }
}

pub struct NodeHistory<'a> {
    by_move: &'a [Statistic; MOVE_SLOTS],
    continuations: [&'a [Statistic; OUTLINES]; 2],
}

impl NodeHistory<'_> {
    /// In the units of a move's prior.
    #[inline(always)]
    pub fn score(&self, parameters: &Parameters, mv: Move) -> i32 {
        let after = |back: usize| self.continuations[back][outline(mv)].get();
        let weighted = (self.by_move[slot(mv)].get() + after(0)) * parameters.history_weight
            + after(1) * parameters.continuation_weight;
        weighted >> Statistic::LIMIT.ilog2()
    }
}

/// Patterns of more than five pieces share slots with shorter ones, but never with placements.
#[inline(always)]
fn slot(mv: Move) -> usize {
    let pattern = if mv.pattern() < 32 { mv.pattern() } else { mv.pattern() % 31 + 1 };
    (mv.bits() as usize & 0xff | (pattern as usize) << 8) % MOVE_SLOTS
}

#[inline(always)]
pub fn outline(mv: Move) -> usize {
    mv.bits() as usize & 0xff | (mv.is_spread() as usize) << 8
}

#[inline(always)]
fn context(color: Color, mv: Move) -> usize {
    color.index() * CONTEXTS + (mv.destination().index() | (mv.is_spread() as usize) << 6)
}
