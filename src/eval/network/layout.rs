//! Where each part of a network lies among its rows, and how rows carry over to another shape.

use std::ops::Range;

use crate::cpu::LANES;
use crate::eval::nnue::position_inputs::{self, SQUARE_INPUTS, row_of};
use crate::eval::nnue::{self, OUTPUTS, Output, PHASES};
use crate::eval::policy;

/// Names the meaning of the rows, as the `inputs` modules define it. Each set adds rows to the one before.
pub const INPUT_SET: u32 = 5;
pub const MAX_BANKS: usize = 16;
pub const MAX_BLOCKS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub size: u8,
    /// The width of the feature transformer, in rows.
    pub banks: usize,
    /// The width of the value network's hidden layer, in rows.
    pub blocks: usize,
}

/// The banks come first, then the blocks and the pattern layer, and the policy network last.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub shape: Shape,
    facts: usize,
    /// The rows of each `Output`.
    outputs: [usize; OUTPUTS],
    from_patterns: usize,
    patterns: usize,
    policy_inputs: usize,
}

impl Shape {
    pub fn layout(self) -> Layout {
        self.layout_of_set(INPUT_SET)
    }

    pub fn layout_of_set(self, input_set: u32) -> Layout {
        let outputs = match input_set {
            ..3 => [1, 0, 0],
            3 => [PHASES, PHASES, 0],
            _ => [PHASES; OUTPUTS],
        };
        let (facts, policy_inputs) = (nnue::fact_rows(input_set), policy::inputs::rows_in_set(input_set));
        let (from_patterns, patterns) = if input_set < 4 { (0, 0) } else { (LANES, nnue::patterns::ROWS) };
        Layout { shape: self, facts, outputs, from_patterns, patterns, policy_inputs }
    }
}

fn after(earlier: Range<usize>, rows: usize) -> Range<usize> {
    earlier.end..earlier.end + rows
}

impl Layout {
    #[inline(always)]
    fn bank_start(&self, bank: usize) -> usize {
        bank * (2 * LANES * self.shape.blocks + 1 + position_inputs::input_count(self.shape.size))
    }

    #[inline(always)]
    fn block_start(&self, block: usize) -> usize {
        self.bank_start(self.shape.banks)
            + block * (self.facts + self.outputs.iter().sum::<usize>() + self.from_patterns)
    }

    /// From a bank to a block: a row for each filter in the mover's view, and then in the opponent's.
    #[inline(always)]
    pub fn hidden(&self, bank: usize, block: usize) -> Range<usize> {
        let start = self.bank_start(bank) + 2 * LANES * block;
        start..start + 2 * LANES
    }

    #[inline(always)]
    pub fn bias(&self, bank: usize) -> usize {
        self.hidden(bank, self.shape.blocks).start
    }

    /// A row for each input, as White sees the board.
    #[inline(always)]
    pub fn squares(&self, bank: usize) -> Range<usize> {
        self.bias(bank) + 1..self.bank_start(bank + 1)
    }

    #[inline(always)]
    pub fn facts(&self, block: usize) -> Range<usize> {
        self.block_start(block)..self.block_start(block) + self.facts
    }

    /// By phase.
    #[inline(always)]
    pub fn outputs(&self, block: usize, output: Output) -> Range<usize> {
        let start = self.facts(block).end + self.outputs[..output as usize].iter().sum::<usize>();
        start..start + self.outputs[output as usize]
    }

    /// From the pooled patterns to a block.
    #[inline(always)]
    pub fn patterns_to_hidden(&self, block: usize) -> Range<usize> {
        self.block_start(block + 1) - self.from_patterns..self.block_start(block + 1)
    }

    #[inline(always)]
    pub fn patterns(&self) -> Range<usize> {
        after(0..self.block_start(self.shape.blocks), self.patterns)
    }

    #[inline(always)]
    pub fn policy_inputs(&self) -> Range<usize> {
        after(self.patterns(), self.policy_inputs)
    }

    /// Among the policy network's inputs: the rows that bring its first layer to the moves.
    pub fn neighbourhoods(&self) -> Range<usize> {
        self.policy_inputs().start + policy::inputs::weight_rows().start..self.policy_features().start
    }

    /// The last of those inputs, which make that layer.
    pub fn policy_features(&self) -> Range<usize> {
        self.policy_inputs().start + policy::inputs::tactics(0, 0, 0, 0, 0, 0)..self.policy_inputs().end
    }

    #[inline(always)]
    pub fn policy_heads(&self) -> Range<usize> {
        after(self.policy_inputs(), policy::inputs::HEADS)
    }

    pub fn rows(&self) -> usize {
        self.policy_heads().end
    }

    /// `old`, the rows of an earlier input set, in this layout. The rows that came later are `zero`, and so
    /// change nothing.
    pub fn upgraded<Row: Copy>(&self, from: &Layout, old: &[Row], zero: Row) -> Vec<Row> {
        let mut rows = vec![zero; self.rows()];
        self.carry_over(&mut rows, from, old);
        rows
    }

    /// Copies into `rows` every part that `old` has too. On another board size, each square takes the
    /// weights of the one that lies as far from the edges.
    pub fn carry_over<Row: Copy>(&self, rows: &mut [Row], from: &Layout, old: &[Row]) {
        let mut copy =
            |to: Range<usize>, from: Range<usize>| to.zip(from).for_each(|(to, from)| rows[to] = old[from]);
        let (size, old_size) = (self.shape.size, from.shape.size);
        let counterpart = |line: u8| {
            let from_edge = line.min(size - 1 - line).min((old_size - 1) / 2);
            if 2 * line < size { from_edge } else { old_size - 1 - from_edge }
        };
        let blocks = 0..self.shape.blocks.min(from.shape.blocks);
        for bank in 0..self.shape.banks.min(from.shape.banks) {
            blocks.clone().for_each(|block| copy(self.hidden(bank, block), from.hidden(bank, block)));
            let one = |row: usize| row..row + 1;
            copy(one(self.bias(bank)), one(from.bias(bank)));
            for (square, input) in
                (0..size * size).flat_map(|square| (0..SQUARE_INPUTS).map(move |input| (square, input)))
            {
                let source = counterpart(square / size) * old_size + counterpart(square % size);
                copy(
                    one(self.squares(bank).start + row_of(input, square, size)),
                    one(from.squares(bank).start + row_of(input, source, old_size)),
                );
            }
        }
        for block in blocks {
            copy(self.facts(block), from.facts(block));
            copy(self.patterns_to_hidden(block), from.patterns_to_hidden(block));
            for (to, from) in
                Output::ALL.map(|output| (self.outputs(block, output), from.outputs(block, output)))
            {
                // A single row serves every phase.
                for start in to.clone().step_by(from.len().max(1)) {
                    copy(start..to.end, from.clone());
                }
            }
        }
        copy(self.patterns(), from.patterns());
        copy(self.policy_inputs(), from.policy_inputs());
        copy(self.policy_heads(), from.policy_heads());
    }
}
