//! Simultaneous perturbation stochastic approximation (SPSA).
//!
//! Each pair of games moves every parameter a step up for one side and down for the other, and the values then
//! follow the winner. What a pair adds depends only on its number and its score, so pairs can be added in any order.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

/// The usual exponents by which the perturbation and the gain shrink.
const GAMMA: f64 = 0.101;
const ALPHA: f64 = 0.602;
/// At the end of a run, the steps by which one more won game moves a value.
const LAST_RATE: f64 = 0.002;
/// Short runs must move further for each game, to get anywhere.
const LEAST_TRAVEL: f64 = 20.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub name: String,
    pub start: i32,
    pub least: i32,
    pub most: i32,
    /// The perturbation at the end of the run.
    pub step: i32,
}

pub struct Spsa {
    dimensions: Vec<Dimension>,
    pairs: u64,
    seed: u64,
    /// From each start, in steps.
    travel: Vec<f64>,
}

impl Spsa {
    pub fn new(dimensions: Vec<Dimension>, pairs: u64, seed: u64) -> Self {
        Self { travel: vec![0.0; dimensions.len()], dimensions, pairs, seed }
    }

    pub fn values(&self) -> Vec<i32> {
        self.moved(std::iter::repeat(0.0))
    }

    /// The values of the side that the score is counted for, and those of its opponent.
    pub fn contestants(&self, pair: u64) -> [Vec<i32>; 2] {
        [1.0, -1.0].map(|side| self.moved(self.signs(pair).map(|sign| side * sign * self.perturbation(pair))))
    }

    /// The `score` is the pair's wins less its losses.
    pub fn add(&mut self, pair: u64, score: i8) {
        let (pairs, stability) = (self.pairs as f64, self.pairs as f64 / 10.0);
        let gain = LAST_RATE.max(LEAST_TRAVEL / pairs).min(0.05)
            * libm::pow((stability + pairs) / (stability + pair as f64 + 1.0), ALPHA);
        let stride = gain / self.perturbation(pair) * f64::from(score);
        let signs = self.signs(pair);
        self.travel.iter_mut().zip(signs).for_each(|(travel, sign)| *travel += sign * stride);
    }

    fn perturbation(&self, pair: u64) -> f64 {
        libm::pow(self.pairs as f64 / (pair + 1) as f64, GAMMA)
    }

    fn signs(&self, pair: u64) -> impl Iterator<Item = f64> + use<> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(pair);
        std::iter::repeat_with(move || if rng.random() { 1.0 } else { -1.0 })
    }

    fn moved(&self, steps: impl Iterator<Item = f64>) -> Vec<i32> {
        let value = |((dimension, travel), steps): ((&Dimension, &f64), f64)| {
            let [start, least, most, step] =
                [dimension.start, dimension.least, dimension.most, dimension.step].map(f64::from);
            ((start + travel * step).clamp(least, most) + steps * step).clamp(least, most).round() as i32
        };
        self.dimensions.iter().zip(&self.travel).zip(steps).map(value).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::{Dimension, Spsa};

    #[test]
    fn noisy_games_lead_to_the_best_values_within_their_ranges() {
        let dimension = |start, most| Dimension { name: String::new(), start, least: 0, most, step: 10 };
        let mut spsa = Spsa::new(vec![dimension(20, 200), dimension(100, 200), dimension(20, 40)], 8000, 1);
        let elo =
            |values: &[i32]| -values.iter().map(|&value| f64::from(value - 60).powi(2) / 20.0).sum::<f64>();
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        for pair in 0..8000 {
            let [up, down] = spsa.contestants(pair);
            let chance = 1.0 / (1.0 + 10f64.powf((elo(&down) - elo(&up)) / 400.0));
            spsa.add(pair, (0..2).map(|_| if rng.random_bool(chance) { 1 } else { -1 }).sum());
        }
        let values = spsa.values();
        assert!(values[..2].iter().all(|value| (50..=70).contains(value)) && values[2] == 40, "{values:?}");
    }
}
