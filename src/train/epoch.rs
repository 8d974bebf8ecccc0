//! One pass over the games, for the value network and the policy network side by side.

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::adam::{Adam, Part};
use super::checkpoint::Epoch;
use super::dataset::{Buffer, Dataset, Split};
use super::model::{Model, Row};
use super::policy_model::PolicyModel;
use super::recipe::Recipe;
use super::value_model::ValueModel;
use crate::cpu::{Cpu, Job, Tier};
use crate::engine::Stop;

/// A network that stays as it is needs only enough positions to measure its loss.
const FROZEN_POSITIONS: usize = 16_384;

/// Trains on the training games, and then measures the validation games. `epoch` counts from 0.
pub fn run(recipe: &Recipe, data: &Dataset, adam: &mut Adam, epoch: u32, stop: &Stop) -> Result<Epoch> {
    let mut pass = |split: Split| -> Result<[Totals; 2]> {
        let mut rng = ChaCha8Rng::seed_from_u64(recipe.seed);
        rng.set_stream(if split == Split::Training { 2 + epoch as u64 } else { 1 });
        let (value, policy) = (ValueModel::new(recipe.shape), PolicyModel::new(recipe.shape));
        let (value_part, policy_part) = adam.split_at(policy.rows().start);
        let schedule = |rate: f32| {
            let positions = data.training_positions;
            (split == Split::Training).then_some(Schedule {
                recipe,
                rate,
                positions,
                seen: epoch as u64 * positions,
            })
        };
        let mut value = Learner::new(value, value_part, schedule(recipe.rate), stop);
        let mut policy = Learner::new(policy, policy_part, schedule(recipe.policy_rate()), stop);
        let mut runs = data.shuffled_runs(&mut rng);
        while !runs.is_empty() {
            let (buffer, cpu) = (&data.buffer(&mut runs, split, recipe.foresight, &mut rng)?, Cpu::detect());
            rayon::join(|| cpu.dispatch((&mut value, buffer)), || cpu.dispatch((&mut policy, buffer)));
            ensure!(
                !stop.is_stopped(),
                "training was interrupted; the same command with --resume goes on from the last whole epoch"
            );
        }
        Ok([value.totals, policy.totals])
    };
    let ([value, policy], [held_value, held_policy]) = (pass(Split::Training)?, pass(Split::Validation)?);
    Ok(Epoch {
        epoch: epoch + 1,
        value_loss: value.mean(0).unwrap_or(0.0),
        value_validation_loss: held_value.mean(0),
        ranking_loss: policy.mean(0).unwrap_or(0.0),
        ranking_validation_loss: held_policy.mean(0),
        flats_validation_error: held_value.mean(1),
        flat_count_validation_error: held_value.mean(2),
    })
}

#[derive(Clone, Copy, Default)]
struct Totals {
    sums: [f64; 3],
    count: u64,
}

impl Totals {
    fn mean(&self, index: usize) -> Option<f32> {
        (self.count > 0).then(|| (self.sums[index] / self.count as f64) as f32)
    }
}

/// The rate falls in a straight line to zero.
struct Schedule<'a> {
    recipe: &'a Recipe,
    rate: f32,
    /// In an epoch, and in the run so far.
    positions: u64,
    seen: u64,
}

struct Learner<'a, M> {
    model: M,
    part: Part<'a>,
    gradients: Vec<Row>,
    /// `None` only measures.
    schedule: Option<Schedule<'a>>,
    totals: Totals,
    stop: &'a Stop,
}

impl<'a, M: Model> Learner<'a, M> {
    fn new(model: M, part: Part<'a>, schedule: Option<Schedule<'a>>, stop: &'a Stop) -> Self {
        let gradients = vec![Row::ZERO; model.rows().len()];
        Self { model, part, gradients, schedule, totals: Totals::default(), stop }
    }

    #[inline(always)]
    fn study<T: Tier>(&mut self, tier: T, buffer: &Buffer) {
        let frozen = self.schedule.as_ref().is_some_and(|schedule| schedule.rate == 0.0);
        let positions = if frozen { buffer.len().min(FROZEN_POSITIONS) } else { buffer.len() };
        for index in (0..positions).take_while(|_| !self.stop.is_stopped()) {
            let gradients = self.schedule.as_ref().map(|_| &mut self.gradients[..]);
            if let Some(losses) =
                self.model.learn(tier, &buffer.example(tier, index), self.part.rows, gradients)
            {
                let terms = [losses.main, losses.flat_errors[0], losses.flat_errors[1]];
                self.totals.sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term as f64);
                self.totals.count += 1;
            }
            let Some(Schedule { recipe, rate, positions, seen }) = &mut self.schedule else { continue };
            *seen += 1;
            // Little data still gets several steps in each epoch.
            let batch = (*positions / 16).clamp(1, recipe.batch.into());
            if seen.is_multiple_of(batch) {
                let left = 1.0 - *seen as f64 / (*positions * recipe.epochs as u64) as f64;
                self.part.step(
                    &mut self.gradients,
                    |row| *rate * left as f32 * self.model.pace(row),
                    recipe,
                    (*seen / batch) as f32,
                );
            }
        }
    }
}

impl<M: Model> Job for (&mut Learner<'_, M>, &Buffer) {
    type Output = ();

    fn run<T: Tier>(self, tier: T) {
        tier.run(
            #[inline(always)]
            || self.0.study(tier, self.1),
        );
    }
}
