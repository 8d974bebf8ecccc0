//! One thread's share of a batch, for both networks.

use std::ops::Range;

use super::dataset::Buffer;
use super::graph::{Graph, Tape};
use super::policy_model::PolicyModel;
use super::value_model::ValueModel;
use super::vector::Row;
use crate::cpu::{Cpu, Job, Tier};
use crate::eval::network::Shape;

/// What is done with a network.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Skip,
    Measure,
    Learn,
}

#[derive(Clone, Copy, Default)]
pub struct Mean {
    pub sum: f64,
    pub count: u64,
}

pub struct Learner {
    tape: Tape,
    value: ValueModel,
    policy: PolicyModel,
    /// Of the last batch.
    pub gradients: Vec<Row>,
    /// The value network's three losses, and the policy network's.
    pub losses: [Mean; 4],
}

impl Learner {
    pub fn new(shape: Shape) -> Self {
        let (value, policy) = (ValueModel::new(shape), PolicyModel::new(shape));
        let gradients = vec![Row::ZERO; shape.layout().rows()];
        Self { tape: Tape::default(), value, policy, gradients, losses: Default::default() }
    }

    /// `work` is for the value network and for the policy network.
    pub fn study(&mut self, weights: &[Row], buffer: &Buffer, examples: Range<usize>, work: [Work; 2]) {
        if work.contains(&Work::Learn) {
            self.gradients.fill(Row::ZERO);
        }
        Cpu::detect().dispatch(Study { learner: self, weights, buffer, examples, work });
    }
}

struct Study<'a> {
    learner: &'a mut Learner,
    weights: &'a [Row],
    buffer: &'a Buffer,
    examples: Range<usize>,
    work: [Work; 2],
}

impl Job for Study<'_> {
    type Output = ();

    fn run<T: Tier>(self, tier: T) {
        let Self { learner: Learner { tape, value, policy, gradients, losses }, weights, work, .. } = self;
        let note = |mean: &mut Mean, loss: f32| {
            *mean = Mean { sum: mean.sum + f64::from(loss), count: mean.count + 1 }
        };
        // One network at a time keeps more of its weights in the cache.
        for first in self.examples.clone().step_by(256) {
            let examples = Vec::from_iter((first..self.examples.end.min(first + 256)).map(|index| {
                tier.run(
                    #[inline(always)]
                    || self.buffer.example(tier, index),
                )
            }));
            for example in
                examples.iter().filter(|example| work[0] != Work::Skip && ValueModel::learns_from(example))
            {
                let gradients = (work[0] == Work::Learn).then_some(&mut gradients[..]);
                let errors = tier.run(
                    #[inline(always)]
                    || value.learn(tier, Graph::new(tape, weights), example, gradients),
                );
                losses.iter_mut().zip(errors).for_each(|(mean, error)| note(mean, error));
            }
            for example in examples.iter().filter(|_| work[1] != Work::Skip) {
                let gradients = (work[1] == Work::Learn).then_some(&mut gradients[..]);
                let loss = tier.run(
                    #[inline(always)]
                    || policy.learn(tier, Graph::new(tape, weights), example, gradients),
                );
                loss.into_iter().for_each(|loss| note(&mut losses[3], loss));
            }
        }
    }
}
