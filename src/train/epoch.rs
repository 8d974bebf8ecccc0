//! One pass over the games, with each batch shared out among the threads.

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefMutIterator, ParallelIterator};

use super::adam::{Adam, RowSettings, Step};
use super::checkpoint::Epoch;
use super::dataset::{Dataset, Split};
use super::learner::{Learner, Work};
use super::recipe::Recipe;
use crate::engine::Stop;

/// A network that stays as it is needs only this many of each buffer's positions, to measure its loss.
const FROZEN_POSITIONS: usize = 16_384;

pub struct Run<'a> {
    pub recipe: &'a Recipe,
    pub data: &'a Dataset,
    pub rows: &'a [RowSettings],
    pub stop: &'a Stop,
}

impl Run<'_> {
    /// Trains on the training games, and then measures the validation games. `epoch` counts from 0.
    pub fn epoch(&self, adam: &mut Adam, epoch: u32) -> Result<Epoch> {
        let [value, _, _, policy] = self.pass(adam, epoch, Split::Training)?;
        let [held_value, flats, flat_count, held_policy] = self.pass(adam, epoch, Split::Validation)?;
        Ok(Epoch {
            epoch: epoch + 1,
            value_loss: value.unwrap_or(0.0),
            value_validation_loss: held_value,
            ranking_loss: policy.unwrap_or(0.0),
            ranking_validation_loss: held_policy,
            flats_validation_error: flats,
            flat_count_validation_error: flat_count,
        })
    }

    /// Returns the means of `Learner::losses`.
    fn pass(&self, adam: &mut Adam, epoch: u32, split: Split) -> Result<[Option<f32>; 4]> {
        let (recipe, positions) = (self.recipe, self.data.training_positions);
        let mut rng = ChaCha8Rng::seed_from_u64(recipe.seed);
        rng.set_stream(if split == Split::Training { 2 + epoch as u64 } else { 1 });
        let threads = rayon::current_num_threads();
        let mut learners = Vec::from_iter((0..threads).map(|_| Learner::new(recipe.shape)));
        // Little data still gets several steps in each epoch.
        let batch = (positions / 16).clamp(1, recipe.batch.into());
        let (mut runs, mut seen) = (self.data.shuffled_runs(&mut rng), u64::from(epoch) * positions);
        while !runs.is_empty() {
            let buffer = self.data.buffer(&mut runs, split, recipe.td_lambda, &mut rng)?;
            for first in (0..buffer.len()).step_by(batch as usize) {
                ensure!(
                    !self.stop.is_stopped(),
                    "training was interrupted; the same command with --resume goes on from the last whole epoch"
                );
                let work = [recipe.rate, recipe.policy_rate()].map(|rate| match split {
                    Split::Training if rate > 0.0 => Work::Learn,
                    Split::Training if first >= FROZEN_POSITIONS => Work::Skip,
                    _ => Work::Measure,
                });
                let count = (buffer.len() - first).min(batch as usize);
                let start = |thread: usize| first + count * thread / threads;
                learners.par_iter_mut().enumerate().for_each(|(thread, learner)| {
                    learner.study(&adam.rows, &buffer, start(thread)..start(thread + 1), work);
                });
                seen += count as u64;
                if work.contains(&Work::Learn) {
                    // The rate falls in a straight line to zero.
                    let left = 1.0 - seen as f64 / (positions * u64::from(recipe.epochs)) as f64;
                    let step = Step { number: seen.div_ceil(batch), share: left as f32, decay: recipe.decay };
                    adam.step(
                        step,
                        self.rows,
                        &Vec::from_iter(learners.iter().map(|learner| &learner.gradients[..])),
                    );
                }
            }
        }
        Ok(std::array::from_fn(|loss| {
            let means = || learners.iter().map(|learner| learner.losses[loss]);
            let count: u64 = means().map(|mean| mean.count).sum();
            (count > 0).then(|| (means().map(|mean| mean.sum).sum::<f64>() / count as f64) as f32)
        }))
    }
}
