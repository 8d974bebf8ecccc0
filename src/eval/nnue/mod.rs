//! The value network, an efficiently updatable neural network (NNUE).
//!
//! Its feature transformer is shown all sixteen images of the board (eight symmetries, two colours)
//! and the results are pooled, so it is exactly symmetric and every game teaches it sixteen times.
//! Facts about the position join those at the hidden layer.

pub mod accumulator;
pub mod position_inputs;
pub mod race_inputs;
pub mod stack_inputs;

use accumulator::{Accumulators, FeatureTransformer};

use super::Outlook;
use super::input_groups::countdown;
use crate::board::Position;
use crate::cpu::{LANES, Row, Tier};

/// The outputs are chosen by how near the game is to its end.
pub const PHASES: usize = 8;
const RACE_FACTS: usize = position_inputs::FACT_ROWS + stack_inputs::ROWS;
pub const FACT_ROWS: usize = RACE_FACTS + race_inputs::ROWS;
/// The flats that an output of 1 stands for.
pub const FLAT_SCALE: i32 = 4;

pub fn fact_rows(input_set: u32) -> usize {
    let first_set = position_inputs::FACT_ROWS;
    [first_set, first_set + stack_inputs::rows_in_second_set(), FACT_ROWS][input_set as usize - 1]
}

#[inline(always)]
pub fn phase(position: &Position) -> usize {
    let us = position.to_move();
    let reserve = position.reserve(us).total().min(position.reserve(!us).total());
    countdown(reserve.min(position.empty().count_ones() + 2)) as usize
}

/// Shows `add` the rows that go straight to the hidden layer, from the mover's side.
#[inline(always)]
pub fn facts<T: Tier>(tier: T, position: &Position, outlook: &Outlook, mut add: impl FnMut(usize)) {
    for row in position_inputs::facts(position, outlook) {
        add(row);
    }
    stack_inputs::describe(
        tier,
        position,
        outlook,
        #[inline(always)]
        |row| add(position_inputs::FACT_ROWS + row),
    );
    for row in race_inputs::facts(position) {
        add(RACE_FACTS + row);
    }
}

/// A row of inputs to a row of outputs, as `Tier::multiply` takes it.
pub type Matrix = [[Row; 2]; LANES / 2];

/// One row's width of the hidden layer.
pub struct Block {
    /// By bank: from the mover's view and from the opponent's.
    pub matrices: Vec<[Matrix; 2]>,
    pub facts: Box<[Row; FACT_ROWS]>,
    /// By `Output` and by phase.
    pub outputs: [[Row; PHASES]; 2],
}

#[derive(Clone, Copy)]
pub enum Output {
    /// The log-odds of the mover's expected score.
    Value,
    /// The flats that the mover will add to its lead by the end of the game, over `FLAT_SCALE`.
    FlatGain,
}

pub struct Nnue {
    pub(super) transformer: FeatureTransformer,
    pub(super) blocks: Vec<Block>,
}

impl Nnue {
    /// The output, times `SCALE`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn evaluate<T: Tier>(
        &self,
        tier: T,
        accumulators: &mut Accumulators,
        (position, outlook): (&Position, &Outlook),
        output: Output,
    ) -> i32 {
        let pooled = accumulators.update::<T, true>(tier, &self.transformer, position);
        // Two blocks at a time share the work of finding the facts.
        let (pairs, last) = self.blocks.as_chunks::<2>();
        let mut total = 0;
        for pair in pairs {
            total += outputs(tier, pair, pooled, (position, outlook), output);
        }
        for block in last {
            total += outputs(tier, std::array::from_ref(block), pooled, (position, outlook), output);
        }
        total
    }
}

#[inline(always)]
fn outputs<T: Tier, const N: usize>(
    tier: T,
    blocks: &[Block; N],
    pooled: &[accumulator::Views],
    (position, outlook): (&Position, &Outlook),
    output: Output,
) -> i32 {
    let (mut hidden, mover) = ([tier.load(&Row::ZERO); N], position.to_move().index());
    facts(
        tier,
        position,
        outlook,
        #[inline(always)]
        |row| {
            for (sum, block) in hidden.iter_mut().zip(blocks) {
                *sum = tier.saturating_add(*sum, tier.load(&block.facts[row]));
            }
        },
    );
    let mut total = 0;
    for (facts, block) in hidden.into_iter().zip(blocks) {
        let mut sums = tier.zero_sums();
        for (views, matrices) in pooled.iter().zip(&block.matrices) {
            sums = tier.multiply(sums, &views[mover], &matrices[0]);
            sums = tier.multiply(sums, &views[mover ^ 1], &matrices[1]);
        }
        let weights = tier.load(&block.outputs[output as usize][phase(position)]);
        total += tier.rectified_dot(tier.saturating_add(facts, tier.narrow(sums)), weights).total() >> 12;
    }
    total
}
