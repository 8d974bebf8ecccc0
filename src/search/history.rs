//! The history heuristic: which moves have lately caused cut-offs, on their own and after each of the
//! last two moves (continuation history).

use super::parameters;
use crate::board::{Color, Move};

/// No entry is further from zero.
pub const LIMIT: i32 = 16_384;
const MOVE_SLOTS: usize = 1 << 13;
/// A move without its pattern: the square, the kind or direction, and whether it is a spread.
const OUTLINES: usize = 512;
/// An earlier move: where it ended, and whether it was a spread.
const CONTEXTS: usize = 128;

/// The opponent's last move, and the player's own before it.
pub type Recent = [Move; 2];

pub struct History {
    by_move: Box<[[i16; MOVE_SLOTS]; 2]>,
    /// By colour and by context: after each of the `Recent` moves.
    after: Vec<[[i16; OUTLINES]; 2]>,
    /// By colour and by the move that made a threat: the last defence to cut off (its countermove).
    defences: Box<[[Move; OUTLINES]; 2]>,
}

impl Default for History {
    fn default() -> Self {
        Self {
            by_move: Box::new([[0; MOVE_SLOTS]; 2]),
            after: vec![[[0; OUTLINES]; 2]; 2 * CONTEXTS],
            defences: Box::new([[Move::NONE; OUTLINES]; 2]),
        }
    }
}

impl History {
    pub fn clear(&mut self) {
        self.by_move.as_flattened_mut().fill(0);
        self.after.as_flattened_mut().as_flattened_mut().fill(0);
        self.defences.as_flattened_mut().fill(Move::NONE);
    }

    /// `color`'s last good answer to a threat made by `previous`, or `Move::NONE`.
    #[inline(always)]
    pub fn defence(&mut self, color: Color, previous: Move) -> &mut Move {
        &mut self.defences[color.index()][outline(previous)]
    }

    /// The tables for `color`'s moves at one node.
    #[inline(always)]
    pub fn after(&self, color: Color, recent: Recent) -> NodeHistory<'_> {
        let continuations = [0, 1].map(|back| &self.after[context(color, recent[back])][back]);
        NodeHistory { by_move: &self.by_move[color.index()], continuations }
    }

    /// Rewards `best`, and punishes the moves that were tried before it.
    #[inline(always)]
    pub fn update(&mut self, color: Color, recent: Recent, best: Move, failed: &[Move], depth: i32) {
        let bonus = (parameters::history_bonus() * depth).min(parameters::history_bonus_limit());
        self.nudge(color, recent, best, bonus);
        for &mv in failed {
            self.nudge(color, recent, mv, -bonus * parameters::history_malus() / 16);
        }
    }

    /// Rewards a move that the opponent found no answer to.
    #[inline(always)]
    pub fn praise(&mut self, color: Color, recent: Recent, mv: Move, depth: i32) {
        let bonus = (parameters::unanswered_bonus() * depth).min(parameters::history_bonus_limit());
        self.nudge(color, recent, mv, bonus);
    }

    /// Notes what a move did to the mover's evaluation, which is known long before any cut-off.
    #[inline(always)]
    pub fn observe(&mut self, color: Color, mv: Move, gain: i32) {
        let surprise = (gain + parameters::usual_loss()).clamp(-150, 150);
        pull(&mut self.by_move[color.index()][slot(mv)], surprise * parameters::gain_bonus() / 4);
    }

    #[inline(always)]
    fn nudge(&mut self, color: Color, recent: Recent, mv: Move, bonus: i32) {
        pull(&mut self.by_move[color.index()][slot(mv)], bonus);
        for (back, earlier) in recent.into_iter().enumerate() {
            pull(&mut self.after[context(color, earlier)][back][outline(mv)], bonus);
        }
    }
}

pub struct NodeHistory<'a> {
    by_move: &'a [i16; MOVE_SLOTS],
    continuations: [&'a [i16; OUTLINES]; 2],
}

impl NodeHistory<'_> {
    /// In the units of a move's prior.
    #[inline(always)]
    pub fn score(&self, mv: Move) -> i32 {
        let after = |back: usize| self.continuations[back][outline(mv)] as i32;
        let weighted = (self.by_move[slot(mv)] as i32 + after(0)) * parameters::history_weight()
            + after(1) * parameters::continuation_weight();
        weighted >> LIMIT.ilog2()
    }
}

/// Moves an entry by `bonus`, and by less the nearer it is to `LIMIT`.
#[inline(always)]
pub fn pull(entry: &mut i16, bonus: i32) {
    *entry += (bonus - *entry as i32 * bonus.abs() / LIMIT) as i16;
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
