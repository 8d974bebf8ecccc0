//! The value network, an efficiently updatable neural network (NNUE).
//!
//! Its feature transformer is shown all sixteen images of the board (eight symmetries, two colours)
//! and the results are pooled, so it is exactly symmetric and every game teaches it sixteen times.

pub mod accumulator;
pub mod position_inputs;
pub mod stack_inputs;

use accumulator::{Accumulators, FeatureTransformer};

use super::Outlook;
use crate::board::Position;
use crate::cpu::{LANES, Row, Tier};

/// A row of inputs to a row of outputs, as `Tier::multiply` takes it.
pub type Matrix = [[Row; 2]; LANES / 2];

pub struct Nnue {
    pub(super) transformer: FeatureTransformer,
    /// By bank: from the mover's view and from the opponent's to the hidden layer.
    pub(super) hidden: Vec<[Matrix; 2]>,
    pub(super) facts: Box<[Row; position_inputs::FACT_ROWS]>,
    pub(super) stack_rows: Box<[Row; stack_inputs::ROWS]>,
    pub(super) output: Row,
}

impl Nnue {
    #[inline(always)]
    pub fn evaluate<T: Tier>(
        &self,
        tier: T,
        accumulators: &mut Accumulators,
        position: &Position,
        outlook: &Outlook,
    ) -> i32 {
        let pooled = accumulators.update::<T, true>(tier, &self.transformer, position);
        let (mut sums, mover) = (tier.zero_sums(), position.to_move().index());
        for (views, matrices) in pooled.iter().zip(&self.hidden) {
            sums = tier.multiply(sums, &views[mover], &matrices[0]);
            sums = tier.multiply(sums, &views[mover ^ 1], &matrices[1]);
        }
        let mut facts = tier.load(&Row::ZERO);
        for row in position_inputs::facts(position, outlook) {
            facts = tier.saturating_add(facts, tier.load(&self.facts[row]));
        }
        stack_inputs::describe(
            position,
            outlook,
            #[inline(always)]
            |row| facts = tier.saturating_add(facts, tier.load(&self.stack_rows[row])),
        );
        let hidden = tier.saturating_add(facts, tier.narrow(sums));
        tier.rectified_dot(hidden, tier.load(&self.output)).total() >> 12
    }
}
