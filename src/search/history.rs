//! Which moves have lately caused cut-offs: on their own, and as replies.

use super::parameters;
use crate::board::{Color, Move, Position};

const LIMIT: i32 = 16_384;
const MOVE_SLOTS: usize = 1 << 13;
/// A move without its pattern: the square, the kind or direction, and whether it is a spread.
const OUTLINES: usize = 512;
/// An earlier move: where it ended, and whether it was a spread.
const CONTEXTS: usize = 128;

const CORRECTIONS: usize = 1 << 12;

struct Tables {
    by_move: [i16; MOVE_SLOTS],
    by_reply: [[i16; OUTLINES]; CONTEXTS],
    corrections: [i16; CORRECTIONS],
}

pub struct History {
    sides: Box<[Tables; 2]>,
}

impl Default for History {
    fn default() -> Self {
        let empty = || Tables {
            by_move: [0; MOVE_SLOTS],
            by_reply: [[0; OUTLINES]; CONTEXTS],
            corrections: [0; CORRECTIONS],
        };
        Self { sides: Box::new([empty(), empty()]) }
    }
}

impl History {
    pub fn clear(&mut self) {
        for side in self.sides.iter_mut() {
            side.by_move.fill(0);
            side.corrections.fill(0);
            side.by_reply.as_flattened_mut().fill(0);
        }
    }

    /// In the units of a move's prior.
    #[inline(always)]
    pub fn score(&self, color: Color, previous: Move, mv: Move) -> i32 {
        let side = &self.sides[color.index()];
        let sum = side.by_move[slot(mv)] as i32 + side.by_reply[context(previous)][outline(mv)] as i32;
        (sum * parameters::history_weight()) >> LIMIT.ilog2()
    }

    /// How far searches have found the evaluation to be out, with these walls, capstones and stacks.
    #[inline(always)]
    pub fn correction(&self, position: &Position) -> i32 {
        (self.sides[position.to_move().index()].corrections[structure(position)] as i32
            * parameters::correction_weight())
            >> 14
    }

    #[inline(always)]
    pub fn correct(&mut self, position: &Position, error: i32, depth: i32) {
        let entry = &mut self.sides[position.to_move().index()].corrections[structure(position)];
        let bonus = (error * depth * 4).clamp(-LIMIT / 4, LIMIT / 4);
        *entry += (bonus - *entry as i32 * bonus.abs() / LIMIT) as i16;
    }

    /// Rewards `best`, and punishes the moves that were tried before it.
    #[inline(always)]
    pub fn update(&mut self, color: Color, previous: Move, best: Move, failed: &[Move], depth: i32) {
        let bonus = (parameters::history_bonus() * depth).min(parameters::history_bonus_limit());
        self.nudge(color, previous, best, bonus);
        for &mv in failed {
            self.nudge(color, previous, mv, -bonus);
        }
    }

    #[inline(always)]
    fn nudge(&mut self, color: Color, previous: Move, mv: Move, bonus: i32) {
        let side = &mut self.sides[color.index()];
        for entry in [&mut side.by_move[slot(mv)], &mut side.by_reply[context(previous)][outline(mv)]] {
            *entry += (bonus - *entry as i32 * bonus.abs() / LIMIT) as i16;
        }
    }
}

/// Patterns of more than five pieces share slots with shorter ones, but never with placements.
#[inline(always)]
fn slot(mv: Move) -> usize {
    let pattern = if mv.pattern() < 32 { mv.pattern() } else { mv.pattern() % 31 + 1 };
    (mv.bits() as usize & 0xff | (pattern as usize) << 8) % MOVE_SLOTS
}

#[inline(always)]
fn outline(mv: Move) -> usize {
    mv.bits() as usize & 0xff | (mv.is_spread() as usize) << 8
}

#[inline(always)]
fn context(mv: Move) -> usize {
    mv.destination().index() | (mv.is_spread() as usize) << 6
}

#[inline(always)]
fn structure(position: &Position) -> usize {
    let fixed = position.nobles() | position.tall();
    let mixed = fixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ fixed & position.owned(Color::White);
    (mixed.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - CORRECTIONS.ilog2())) as usize
}
