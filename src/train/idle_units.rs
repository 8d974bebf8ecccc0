//! Finds the units that a run left dead, or all but where they started. A trial with many says little.

use anyhow::Result;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::dataset::{Dataset, Split};
use super::learner::{Learner, Work};
use super::recipe::Recipe;
use super::vector::Row;
use crate::cpu::LANES;
use crate::eval::network::Tensor;

/// Each layer, by the tensor that leads into it.
const LAYERS: [(Tensor, &str); 5] = [
    (Tensor::Transformer, "the feature transformer"),
    (Tensor::Patterns, "the pattern layer"),
    (Tensor::HiddenFromFeatures, "the hidden layer"),
    (Tensor::PolicySquares, "the policy network's first layer"),
    (Tensor::PolicyMoves, "the policy network's hidden layer"),
];
const POSITIONS: usize = 4096;
/// As shares of the layer's largest: the gradient of a dead unit, and the change of one that did not move.
const DEAD: f32 = 0.001;
const UNMOVED: f32 = 0.05;

/// A sentence for each layer that has any.
pub fn report(recipe: &Recipe, data: &Dataset, before: &[Row], after: &[Row]) -> Result<Vec<String>> {
    let (mut learner, mut rng) = (Learner::new(recipe.shape), ChaCha8Rng::seed_from_u64(recipe.seed));
    let mut runs = data.shuffled_runs(&mut rng);
    runs.truncate(8);
    let buffer = data.buffer(&mut runs, Split::Training, recipe.td_lambda, &mut rng)?;
    learner.study(after, &buffer, 0..buffer.len().min(POSITIONS), [Work::Learn; 2]);
    let sentence = |(tensor, name): (Tensor, &str)| {
        let units = 0..LANES * tensor.dimensions(recipe.shape)[0];
        let product = |unit: usize, left: &[Row], right: &[Row]| -> f64 {
            let rows = recipe.shape.layout().slice(tensor, unit / LANES);
            rows.map(|row| f64::from(left[row][unit % LANES]) * f64::from(right[row][unit % LANES])).sum()
        };
        let gradient = |unit| product(unit, &learner.gradients, &learner.gradients);
        // Weight decay shrinks a unit that learns nothing, so only a change of direction counts.
        let change = |unit| {
            product(unit, after, after)
                - product(unit, after, before).powi(2) / product(unit, before, before).max(1e-12)
        };
        let small = |size: &dyn Fn(usize) -> f64, share: f32| {
            let sizes = Vec::from_iter(units.clone().map(|unit| size(unit).max(0.0).sqrt() as f32));
            let largest = sizes.iter().copied().fold(0.0, f32::max);
            Vec::from_iter(sizes.into_iter().map(|size| size <= share * largest))
        };
        let (is_dead, is_unmoved) = (small(&gradient, DEAD), small(&change, UNMOVED));
        let dead = is_dead.iter().filter(|&&is_dead| is_dead).count();
        let unmoved = units.clone().filter(|&unit| is_unmoved[unit] && !is_dead[unit]).count();
        (dead + unmoved > 0).then(|| {
            format!("of the {} units of {name}, {dead} are dead and {unmoved} more hardly moved", units.len())
        })
    };
    Ok(LAYERS.into_iter().filter(|&(tensor, _)| recipe.rate_of(tensor) > 0.0).filter_map(sentence).collect())
}
