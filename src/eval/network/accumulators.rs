//! The value network's first layer along a search path, brought up to date only when asked.

use super::position_inputs::{self, SQUARE_INPUTS};
use super::weights::WIDTH;
use super::{Network, Outlook, stack_inputs};
use crate::board::bitboard::squares;
use crate::board::{Bitboard, Position, Square};
use crate::cpu::{Block, Change, Images, Narrow, Tier};

#[derive(Clone)]
struct Frame {
    /// What the move to this frame changed.
    touched: Bitboard,
    current: bool,
    /// By square, the inputs that the sums include.
    inputs: [u32; 64],
}

/// Frame 0 is the empty board, and frame 1 the root.
#[derive(Default)]
pub struct Accumulators {
    frames: Vec<Frame>,
    /// By frame and then by bank.
    sums: Vec<[Block; 8]>,
    top: usize,
    added: Vec<Images>,
    removed: Vec<Images>,
}

impl Accumulators {
    pub fn start(&mut self, network: Option<&Network>, plies: usize) {
        self.frames.resize(plies + 2, Frame { touched: 0, current: true, inputs: [0; 64] });
        let banks = network.map_or(&[][..], |network| &network.banks);
        self.sums.resize(self.frames.len() * banks.len(), [Block::ZERO; 8]);
        for (sums, bank) in self.sums.iter_mut().zip(banks) {
            *sums = [bank.bias; 8];
        }
        self.added.resize(64 * SQUARE_INPUTS, [0; 8]);
        self.removed.resize(64 * SQUARE_INPUTS, [0; 8]);
        self.top = 0;
        self.push(Bitboard::MAX);
    }

    #[inline(always)]
    pub fn push(&mut self, touched: Bitboard) {
        self.top += 1;
        let frame = &mut self.frames[self.top];
        (frame.touched, frame.current) = (touched, false);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    #[inline(always)]
    pub fn evaluate<T: Tier>(
        &mut self,
        tier: T,
        network: &Network,
        position: &Position,
        outlook: &Outlook,
    ) -> i32 {
        let (base, added, removed) = self.update_inputs(network, position);

        let mut facts = tier.load(&Narrow::ZERO);
        for row in position_inputs::facts(position, outlook) {
            facts = tier.add(facts, tier.load(&network.facts[row]));
        }
        stack_inputs::describe(
            position,
            outlook,
            #[inline(always)]
            |row| facts = tier.add(facts, tier.load(&network.stack_rows[row])),
        );
        let mut hidden = [0i32; WIDTH];
        let banks = network.banks.len();
        let (earlier, sums) = self.sums.split_at_mut(self.top * banks);
        for (index, bank) in network.banks.iter().enumerate() {
            let change =
                Change { rows: &bank.rows, added: &self.added[..added], removed: &self.removed[..removed] };
            let pooled = tier.accumulate(&earlier[base * banks + index], &mut sums[index], &change);
            let (views, mover) = (pooled.0.as_chunks().0, position.to_move().index());
            tier.multiply(&views[mover], &bank.hidden[0], &mut hidden);
            tier.multiply(&views[mover ^ 1], &bank.hidden[1], &mut hidden);
        }
        tier.rectified_dot(tier.add(facts, tier.narrow(&hidden)), &network.output) >> 12
    }

    #[inline(always)]
    pub fn refresh<T: Tier>(&mut self, tier: T, network: &Network, position: &Position) {
        if self.frames[self.top].current {
            return;
        }
        let (base, added, removed) = self.update_inputs(network, position);
        let banks = network.banks.len();
        let (earlier, sums) = self.sums.split_at_mut(self.top * banks);
        for (index, bank) in network.banks.iter().enumerate() {
            let change =
                Change { rows: &bank.rows, added: &self.added[..added], removed: &self.removed[..removed] };
            tier.accumulate(&earlier[base * banks + index], &mut sums[index], &change);
        }
    }

    /// Lists how the top frame's inputs differ from those of the last current frame before it. Returns
    /// that frame's number and the lengths of the two lists.
    #[inline(always)]
    fn update_inputs(&mut self, network: &Network, position: &Position) -> (usize, usize, usize) {
        let (mut base, mut touched) = (self.top - 1, self.frames[self.top].touched);
        while !self.frames[base].current {
            touched |= self.frames[base].touched;
            base -= 1;
        }
        let (earlier, frames) = self.frames.split_at_mut(self.top);
        let (before, frame) = (&earlier[base].inputs, &mut frames[0]);
        (frame.inputs, frame.current) = (*before, true);
        let (mut added, mut removed) = (0, 0);
        for square in squares(touched & position.board()) {
            let (old, new) = (before[square.index()], position_inputs::of_square(position, square));
            frame.inputs[square.index()] = new;
            list(&mut self.added, &mut added, new & !old, network, square);
            list(&mut self.removed, &mut removed, old & !new, network, square);
        }
        (base, added, removed)
    }
}

#[inline(always)]
fn list(rows: &mut [Images], length: &mut usize, mut inputs: u32, network: &Network, square: Square) {
    while inputs != 0 {
        rows[*length] =
            position_inputs::rows_of(network.images[square.index()], inputs.trailing_zeros(), network.size);
        *length += 1;
        inputs &= inputs - 1;
    }
}
