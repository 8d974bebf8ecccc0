//! The ranking network in floats, with its gradient. The loss is the cross-entropy of the search's move.

use super::model::{Example, Model, Row, activate, add, add_scaled, through_activation};
use crate::board::Move;
use crate::cpu::Portable;
use crate::eval::network::weights::{Layout, Shape};
use crate::eval::policy::inputs::{self as move_inputs, RowSums, SLOTS};

/// The rows that every move of a position starts with.
const CONTEXT_ROWS: usize = 4;
const MOST_ROWS: usize = 19;
/// Moves less likely than this have too small a gradient to be worth writing.
const NEGLIGIBLE: f32 = 3e-4;

/// A sample is the best move's number and the context rows, and then for each move its head, its
/// number of further rows and those rows.
pub struct PolicyModel {
    layout: Layout,
    /// For each move: where it starts in the sample, its hidden layer and its logit.
    moves: Vec<(usize, Row, f32)>,
}

impl PolicyModel {
    pub fn new(shape: Shape) -> Self {
        Self { layout: shape.layout(), moves: Vec::new() }
    }

    /// The logit of each move, in the order they were described.
    #[inline(always)]
    pub fn forward(&mut self, sample: &[u16], rows: &[Row]) -> impl Iterator<Item = f32> {
        let inputs = &rows[self.layout.move_rows..];
        let mut context = Row::ZERO;
        for &row in &sample[1..=CONTEXT_ROWS] {
            add(&mut context, &inputs[row as usize]);
        }
        self.moves.clear();
        let mut start = 1 + CONTEXT_ROWS;
        while start < sample.len() {
            let (head, own_rows) = described(sample, start);
            let mut hidden = context;
            for &row in own_rows {
                add(&mut hidden, &inputs[row as usize]);
            }
            let logit = activate(&mut hidden, &rows[self.layout.move_heads + head]);
            self.moves.push((start, hidden, logit));
            start += 2 + own_rows.len();
        }
        self.moves.iter().map(|&(_, _, logit)| logit)
    }
}

#[inline(always)]
fn described(sample: &[u16], start: usize) -> (usize, &[u16]) {
    (sample[start] as usize, &sample[start + 2..][..sample[start + 1] as usize])
}

impl Model for PolicyModel {
    #[inline(always)]
    fn encode(&self, example: &Example<'_>, sample: &mut Vec<u16>) {
        let start = sample.len();
        let zones = example.position.candidate_zones(Portable, example.outlook.threat);
        let mut lists = RowLists {
            sample,
            start,
            best: example.best,
            moves: 0,
            found: false,
            slots: [([0; MOST_ROWS], 0); SLOTS],
        };
        move_inputs::describe(Portable, example.position, example.outlook, zones, &mut lists);
        // In a lost position the search's move says little, and the search never ranks a win in one.
        if !lists.found || example.target < 0.02 || example.position.winning_move().is_some() {
            sample.truncate(start);
        }
    }

    #[inline(always)]
    fn learn(&mut self, sample: &[u16], rows: &[Row], gradients: Option<&mut [Row]>) -> f32 {
        let highest = self.forward(sample, rows).fold(f32::MIN, f32::max);
        let best = sample[0] as usize;
        let (mut total, shortfall) = (0.0, highest - self.moves[best].2);
        for (_, _, logit) in &mut self.moves {
            *logit = libm::expf(*logit - highest);
            total += *logit;
        }
        if let Some(gradients) = gradients {
            let mut at_context = Row::ZERO;
            for (index, (start, hidden, weight)) in self.moves.iter().enumerate() {
                let slope = weight / total - (index == best) as u8 as f32;
                if slope.abs() < NEGLIGIBLE {
                    continue;
                }
                let (head, own_rows) = described(sample, *start);
                add_scaled(&mut gradients[self.layout.move_heads + head], hidden, slope);
                let at_hidden = through_activation(hidden, &rows[self.layout.move_heads + head], slope);
                add(&mut at_context, &at_hidden);
                for &row in own_rows {
                    add(&mut gradients[self.layout.move_rows + row as usize], &at_hidden);
                }
            }
            for &row in &sample[1..=CONTEXT_ROWS] {
                add(&mut gradients[self.layout.move_rows + row as usize], &at_context);
            }
        }
        shortfall + libm::logf(total)
    }
}

struct RowLists<'a> {
    sample: &'a mut Vec<u16>,
    start: usize,
    best: Move,
    moves: u16,
    found: bool,
    slots: [([u16; MOST_ROWS], u16); SLOTS],
}

impl RowSums for RowLists<'_> {
    /// The rows, and how many there are.
    type Sum = ([u16; MOST_ROWS], u16);

    #[inline(always)]
    fn zero(&self) -> Self::Sum {
        ([0; MOST_ROWS], 0)
    }

    #[inline(always)]
    fn plus_rows<const N: usize>(&mut self, (mut rows, count): Self::Sum, more: [usize; N]) -> Self::Sum {
        rows[count as usize..][..N].copy_from_slice(&more.map(|row| row as u16));
        (rows, count + N as u16)
    }

    /// The context rows, which only the longer sum has, stay first.
    #[inline(always)]
    fn plus(&mut self, left: Self::Sum, right: Self::Sum) -> Self::Sum {
        let (long, (rows, count)) = if left.1 >= right.1 { (left, right) } else { (right, left) };
        rows[..count as usize].iter().fold(long, |sum, &row| self.plus_rows(sum, [row.into()]))
    }

    fn keep(&mut self, slot: usize, sum: Self::Sum) {
        self.slots[slot] = sum;
    }

    fn kept(&self, slot: usize) -> Self::Sum {
        self.slots[slot]
    }

    #[inline(always)]
    fn finish(&mut self, mv: Move, (rows, count): Self::Sum, head: usize) {
        let (context, own) = rows[..count as usize].split_at(CONTEXT_ROWS);
        if self.moves == 0 {
            self.sample.push(0);
            self.sample.extend(context);
        }
        if mv == self.best {
            (self.sample[self.start], self.found) = (self.moves, true);
        }
        self.sample.extend([head as u16, own.len() as u16]);
        self.sample.extend(own);
        self.moves += 1;
    }
}
