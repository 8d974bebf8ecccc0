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
}

/// Deviations on either side of an estimate, for a 95% interval.
pub const DEVIATIONS: f64 = 1.959_964;

/// One engine's results against another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meeting {
    /// Its losses, draws and wins.
    pub results: [u64; 3],
    pub pairs: Pairs,
    /// The results that are in no pair.
    singles: [u64; 3],
}

impl Meeting {
    pub fn add_game(&mut self, half_points: usize) {
        self.results[half_points] += 1;
        self.singles[half_points] += 1;
    }

    /// Joins two games that have been added.
    pub fn add_pair(&mut self, half_points: [usize; 2]) {
        half_points.iter().for_each(|&game| self.singles[game] -= 1);
        self.pairs.0[half_points[0] + half_points[1]] += 1;
    }

    pub fn games(&self) -> f64 {
        self.results.iter().sum::<u64>() as f64
    }

    pub fn points(&self) -> f64 {
        self.results[2] as f64 + self.results[1] as f64 / 2.0
    }

    /// The independent samples by their score, and the games in each.
    fn samples(&self) -> [(Pairs, f64); 2] {
        let [losses, draws, wins] = self.singles;
        [(self.pairs, 2.0), (Pairs([losses, 0, draws, 0, wins]), 1.0)]
    }

    /// Half the width of the 95% interval of the score. It takes two samples to have one.
    pub fn margin(&self) -> Option<f64> {
        let variance = |(samples, games): (Pairs, f64)| {
            // Without some weight on the results not seen yet, a short streak would look like certainty.
            let (_, deviation) = mean_and_deviation(samples.frequencies(0.25));
            samples.count() as f64 * (games * deviation).powi(2)
        };
        let count: u64 = self.samples().iter().map(|(samples, _)| samples.count()).sum();
        (count >= 2)
            .then(|| DEVIATIONS * self.samples().map(variance).iter().sum::<f64>().sqrt() / self.games())
    }

    /// The sum of the squares by which the samples' points miss those of the `expected` score.
    pub fn squared_error(&self, expected: f64) -> f64 {
        let error = |(samples, games): (Pairs, f64)| {
            expectation(
                samples.0.map(|count| count as f64),
                SCORES.map(|score| (games * (score - expected)).powi(2)),
            )
        };
        self.samples().map(error).iter().sum()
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

/// H0 is that the first engine is `elo0` stronger, and H1 that it is `elo1` stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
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
    pub verdict: Option<Hypothesis>,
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
        let verdict = if llr >= upper_bound {
            Some(Hypothesis::H1)
        } else {
            (llr <= lower_bound).then_some(Hypothesis::H0)
        };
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

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::{
        Distribution, Hypothesis, Meeting, Pairs, SCORES, Sprt, elo, mean_and_deviation, normalised,
    };

    fn test(elo0: f64, elo1: f64) -> Sprt {
        Sprt { elo0, elo1, alpha: 0.05, beta: 0.1 }
    }

    fn margin(pairs: Pairs) -> Option<f64> {
        Meeting { results: [0, 2 * pairs.count(), 0], pairs, singles: [0; 3] }.margin()
    }

    fn add_pair(pairs: &mut Pairs, chances: Distribution, rng: &mut ChaCha8Rng) {
        pairs.0[*[0, 1, 2, 3, 4].choose_weighted(rng, |&index| chances[index]).unwrap()] += 1;
    }

    /// Tilts a distribution until it has this normalised Elo, by the definition.
    fn with_elo(shape: Distribution, elo: f64) -> Distribution {
        let mut tilted = (0..).map(|step| {
            normalised(std::array::from_fn(|index| shape[index] * (step as f64 * 1e-4 * SCORES[index]).exp()))
        });
        let elo_of =
            |(mean, deviation): (f64, f64)| (mean - 0.5) / (2f64.sqrt() * deviation) * 800.0 / 10f64.ln();
        tilted.find(|&chances| elo_of(mean_and_deviation(chances)) >= elo).unwrap()
    }

    #[test]
    fn elo_and_its_margin_have_their_known_values() {
        assert_eq!((elo(0.5), elo(0.0), elo(1.0)), (Some(0.0), None, None));
        assert!(
            (elo(0.75).unwrap() - 190.849).abs() < 1e-3 && (elo(1.0 / 11.0).unwrap() + 400.0).abs() < 1e-9
        );
        // The deviation of a pair's score is 1/4, over 1,600 pairs.
        assert!((margin(Pairs([100, 400, 600, 400, 100])).unwrap() - 1.96 / 160.0).abs() < 1e-6);
        assert_eq!(margin(Pairs([0, 0, 1, 0, 0])), None);
        // That of a lone game is 1/2.
        let unpaired = Meeting { results: [800, 0, 800], pairs: Pairs::default(), singles: [800, 0, 800] };
        assert!((unpaired.margin().unwrap() - 1.96 / 80.0).abs() < 1e-5);
    }

    /// The values come from maximising both likelihoods with a general optimiser, SciPy's SLSQP.
    #[test]
    fn the_ratio_has_its_known_values() {
        for (pairs, elo0, elo1, llr) in [
            ([223, 9863, 21279, 10037, 246], 0.0, 2.0, 1.097),
            ([120, 35, 410, 41, 163], 0.0, 10.0, 2.353),
            ([60, 0, 180, 0, 45], -5.0, 5.0, -1.006),
            ([3, 1, 9, 2, 12], 0.0, 100.0, 2.933),
            ([0, 0, 0, 0, 50], 0.0, 10.0, 1.993),
            ([1, 0, 5, 0, 20], 0.0, 400.0, 10.424),
            ([5, 0, 20, 0, 1], -300.0, 300.0, -15.512),
        ] {
            let state = test(elo0, elo1).judge(&Pairs(pairs));
            assert!((state.llr - llr).abs() < 0.005, "{pairs:?}: {}", state.llr);
            assert!((state.lower_bound + 2.2513).abs() < 1e-4 && (state.upper_bound - 2.8904).abs() < 1e-4);
        }
    }

    /// The best fit to level pairs moves a share `t^2 / (1 + t^2)` of them to a higher score.
    #[test]
    fn identical_play_counts_against_an_improvement() {
        let lead = 20.0 * 2f64.sqrt() * 10f64.ln() / 800.0;
        let llr = test(0.0, 20.0).judge(&Pairs([0, 0, 200, 0, 0])).llr;
        assert!((llr + 200.0 * (lead * lead).ln_1p()).abs() < 0.02, "{llr}");
    }

    #[test]
    fn the_ratio_is_finite_and_changes_sign_with_the_sides() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..2000 {
            let mut pairs = Pairs([0; 5].map(|_| rng.random_range(0..3) * 10u64.pow(rng.random_range(0..5))));
            let elo = [2.0, 30.0, 300.0, 1000.0][rng.random_range(0..4)];
            let llr = test(0.0, elo).judge(&pairs).llr;
            pairs.0.reverse();
            let mirrored = test(-elo, 0.0).judge(&pairs).llr;
            assert!((llr + mirrored).abs() <= 1e-3 * (1.0 + llr.abs()), "{pairs:?} {elo}: {llr} {mirrored}");
        }
    }

    #[test]
    fn simulated_tests_err_as_often_as_stated() {
        const RUNS: usize = 1000;
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        // With few draws, and with none, as at a fractional komi.
        for shape in [[0.2, 0.05, 0.5, 0.05, 0.2], [0.25, 0.0, 0.5, 0.0, 0.25]] {
            for (elo, mistake, stated) in [(0.0, Hypothesis::H1, 0.05), (60.0, Hypothesis::H0, 0.1)] {
                let chances = with_elo(shape, elo);
                let mut run = || {
                    let mut pairs = Pairs::default();
                    loop {
                        add_pair(&mut pairs, chances, &mut rng);
                        if let Some(verdict) = test(0.0, 60.0).judge(&pairs).verdict {
                            return verdict;
                        }
                    }
                };
                let rate = (0..RUNS).filter(|_| run() == mistake).count() as f64 / RUNS as f64;
                assert!((0.6..1.3).contains(&(rate / stated)), "{shape:?} at {elo}: {rate}");
            }
        }
    }

    #[test]
    fn simulated_intervals_cover_the_truth_19_times_in_20() {
        let (mut rng, chances) = (ChaCha8Rng::seed_from_u64(1), [0.1, 0.05, 0.55, 0.05, 0.25]);
        let mut covers = || {
            let mut pairs = Pairs::default();
            (0..100).for_each(|_| add_pair(&mut pairs, chances, &mut rng));
            (mean_and_deviation(pairs.frequencies(0.0)).0 - 0.575).abs() <= margin(pairs).unwrap()
        };
        let covered = (0..4000).filter(|_| covers()).count();
        assert!((3740..=3860).contains(&covered), "{covered}");
    }
}
