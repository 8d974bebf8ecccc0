//! Elo and the sequential probability ratio test, from pairs of games.
//!
//! The two games of a pair share an opening, so the pair is the independent sample, not the game.

use serde::Serialize;

/// How many pairs scored 0, 1/2, 1, 3/2 and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pairs(pub [u64; 5]);

impl Pairs {
    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The share of each result, where one that has not been seen counts as `unseen` pairs.
    fn frequencies(&self, unseen: f64) -> Distribution {
        normalised(self.0.map(|count| (count as f64).max(unseen)))
    }

    /// Half the width of the 95% interval of the score. It takes two pairs to have one.
    pub fn margin(&self) -> Option<f64> {
        // Without some weight on the results not seen yet, a short streak would look like certainty.
        let (_, deviation) = mean_and_deviation(self.frequencies(0.25));
        (self.count() >= 2).then(|| 1.959_964 * deviation / (self.count() as f64).sqrt())
    }
}

/// The chance of each of `SCORES`.
type Distribution = [f64; 5];

const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

fn normalised(weights: [f64; 5]) -> Distribution {
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

fn expectation(chances: Distribution, values: [f64; 5]) -> f64 {
    chances.iter().zip(values).map(|(chance, value)| chance * value).sum()
}

fn mean_and_deviation(chances: Distribution) -> (f64, f64) {
    let mean = expectation(chances, SCORES);
    (mean, expectation(chances, SCORES.map(|score| (score - mean).powi(2))).sqrt())
}

/// The logistic Elo difference at which `score` is expected. No difference is enough for 0 or 1.
pub fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

/// A test of "the first engine is `elo0` stronger" against "it is `elo1` stronger", in normalised Elo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    H0,
    H1,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    pub lower_bound: f64,
    pub upper_bound: f64,
    pub verdict: Option<Verdict>,
}

/// Normalised Elo for each standard deviation by which a pair's expected score exceeds one half.
const ELO_PER_DEVIATION: f64 = 800.0 / std::f64::consts::LN_10 / std::f64::consts::SQRT_2;

impl Sprt {
    /// The generalised test: each hypothesis is represented by its best fit to the pairs.
    pub fn judge(self, pairs: &Pairs) -> SprtState {
        let seen = pairs.frequencies(0.001);
        let fit = |elo: f64| expectation(seen, likeliest(seen, elo / ELO_PER_DEVIATION).map(f64::ln));
        let llr = pairs.count() as f64 * (fit(self.elo1) - fit(self.elo0));
        let lower_bound = (self.beta / (1.0 - self.alpha)).ln();
        let upper_bound = ((1.0 - self.beta) / self.alpha).ln();
        let verdict =
            if llr >= upper_bound { Some(Verdict::H1) } else { (llr <= lower_bound).then_some(Verdict::H0) };
        SprtState { test: self, llr, lower_bound, upper_bound, verdict }
    }
}

/// The distribution that best explains `seen`, among those whose mean is `lead` deviations above one half.
/// That condition is not linear, so its tangent at the last estimate stands in for it until they agree.
fn likeliest(seen: Distribution, lead: f64) -> Distribution {
    // All or nothing, in the proportion that meets the condition.
    let mut mean = (1.0 + lead / lead.hypot(1.0)) / 2.0;
    let mut deviation = (mean * (1.0 - mean)).sqrt();
    let mut fit = seen;
    for _ in 0..100 {
        let spread = |score: f64| (deviation + (score - mean).powi(2) / deviation) / 2.0;
        fit = tilted(seen, SCORES.map(|score| score - 0.5 - lead * spread(score)));
        let before = deviation;
        (mean, deviation) = mean_and_deviation(fit);
        if (deviation - before).abs() < 1e-9 {
            break;
        }
    }
    fit
}

/// The distribution that best explains `seen`, among those that give `values` an expectation of 0.
fn tilted(seen: Distribution, values: [f64; 5]) -> Distribution {
    let mut low = -1.0 / values.into_iter().fold(f64::MIN_POSITIVE, f64::max);
    let mut high = -1.0 / values.into_iter().fold(-f64::MIN_POSITIVE, f64::min);
    let mut multiplier = 0.0;
    // Newton's method on the Lagrange multiplier, with bisection whenever a step leaves the bracket.
    for _ in 0..100 {
        let terms = values.map(|value| value / (1.0 + multiplier * value));
        let excess = expectation(seen, terms);
        if excess.abs() < 1e-11 {
            break;
        }
        *(if excess > 0.0 { &mut low } else { &mut high }) = multiplier;
        let next = multiplier + excess / expectation(seen, terms.map(|term| term * term));
        multiplier = if low < next && next < high { next } else { (low + high) / 2.0 };
    }
    normalised(std::array::from_fn(|index| seen[index] / (1.0 + multiplier * values[index])))
}
