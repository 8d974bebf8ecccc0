//! What takes the value network's inputs, and the phase that chooses among its weights.

use super::tactics::PAIRS;
use crate::board::Position;
use crate::eval::input_groups::countdown;

/// The outputs are chosen by how near the game is to its end.
pub const PHASES: usize = 8;

#[inline(always)]
pub fn phase(position: &Position) -> usize {
    let us = position.to_move();
    let reserve = position.reserve(us).total().min(position.reserve(!us).total());
    countdown(reserve.min(position.empty().count_ones() + 2)) as usize
}

/// Takes the inputs that are worked out afresh for each position: as sums in play, and as a graph in training.
pub trait Inputs {
    /// A row that goes straight to the hidden layer.
    fn feature(&mut self, row: usize);
    /// One square's rows of the pattern layer. Each of the `pairs` stands for two: its `tactics::halves`.
    fn square<const N: usize>(&mut self, rows: [usize; 5], pairs: [usize; PAIRS], stack: [usize; N]);
}
