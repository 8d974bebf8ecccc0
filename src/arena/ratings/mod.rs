//! Fits the Elo ratings of a whole field at once, by maximum likelihood in the Bradley-Terry model, where a draw
//! is half a win. Inside this module a rating is in log odds.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::stats::{self, DEVIATIONS, Meeting};

/// The fit takes time in proportion to the cube of the field.
pub const MOST_RATED: usize = 1000;
const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
/// The chance that the truth lies beyond one end of a 95% interval.
const TAIL: f64 = 0.025;
/// High enough that winning every game ranks above winning all but a draw.
const LIKELY: f64 = 0.75;

/// Each engine's results against each opponent, so every meeting stands twice.
pub type Meetings = BTreeMap<[usize; 2], Meeting>;

/// A perfect score has no Elo, and only one end of an interval.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rating {
    pub elo: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// The Elo, or else the rating at which the perfect score has the chance `LIKELY`.
    guess: Option<f64>,
}

impl Rating {
    /// To rank by. Losing every game, even to the best, shows no strength.
    pub fn merit(self) -> (bool, Option<f64>) {
        (self.elo.or(self.low).is_some(), self.guess)
    }

    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let [elo, low, high, guess] = [self.elo, self.low, self.high, self.guess].map(|end| end.map(&change));
        Self { elo, low, high, guess }
    }
}

/// Two engines are each rated against the other, and more against their mean.
pub fn rate(engines: usize, meetings: &Meetings) -> Vec<Rating> {
    match engines {
        2 => [[0, 1], [1, 0]].map(|pair| meetings.get(&pair).map(duel).unwrap_or_default()).into(),
        3..=MOST_RATED if !meetings.is_empty() => {
            field(engines, meetings).into_iter().map(|one| one.map(|odds| odds * ELO_PER_LOG_ODDS)).collect()
        }
        _ => vec![Rating::default(); engines],
    }
}

fn duel(meeting: &Meeting) -> Rating {
    let score = meeting.points() / meeting.games();
    let sweep = stats::elo(TAIL.powf(1.0 / meeting.games()));
    let end = |sign: f64| stats::elo(score + sign * meeting.margin()?);
    let (low, high) = match score {
        1.0 => (sweep, None),
        0.0 => (None, sweep.map(|elo| -elo)),
        _ => (end(-1.0), end(1.0)),
    };
    Rating { elo: stats::elo(score), low, high, guess: None }
}

/// The largest group sets the scale. The others won or lost every game against it, or against a group that did,
/// so they get a bound, or else no rating.
fn field(engines: usize, meetings: &Meetings) -> Vec<Rating> {
    let groups = groups(engines, meetings);
    let games = |group: &[usize]| {
        group.iter().flat_map(|&one| of(one, meetings)).map(|(_, met)| met.games()).sum::<f64>()
    };
    let main = (0..groups.len()).max_by_key(|&at| (groups[at].len(), games(&groups[at]) as u64)).unwrap_or(0);
    let mut ratings = vec![Rating::default(); engines];
    groups[main].iter().zip(fit(&groups[main], meetings)).for_each(|(&one, rating)| ratings[one] = rating);
    groups[main + 1..].iter().for_each(|group| bound(group, 1.0, meetings, &mut ratings));
    groups[..main].iter().rev().for_each(|group| bound(group, -1.0, meetings, &mut ratings));
    if let [lone] = groups[main][..] {
        // Every meeting was a sweep, so the mean is that of the bounds, and this engine's rating is one too.
        let ends: Vec<f64> = ratings.iter().filter_map(|rating| rating.low.or(rating.high)).collect();
        let mean = ends.iter().sum::<f64>() / ends.len() as f64;
        let has = |result: usize| of(lone, meetings).any(|(_, met)| met.results[result] > 0);
        let [elo, low, high] = [has(0) && has(2), !has(0), !has(2)].map(|is_known| is_known.then_some(0.0));
        ratings[lone] = Rating { elo, low, high, guess: Some(0.0) };
        ratings.iter_mut().for_each(|rating| *rating = rating.map(|odds| odds - mean));
    }
    ratings
}

/// An engine's opponents, and its results against each.
fn of(engine: usize, meetings: &Meetings) -> impl Iterator<Item = (usize, &Meeting)> {
    meetings.range([engine, 0]..[engine + 1, 0]).map(|(&[_, other], meeting)| (other, meeting))
}

/// The strongly connected components of "has scored against", within each of which the ratings are finite.
/// No group has scored against a later one.
fn groups(engines: usize, meetings: &Meetings) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for engine in 0..engines {
        let (mut reached, mut open) = (vec![false; engines], vec![engine]);
        while let Some(next) = open.pop() {
            if !std::mem::replace(&mut reached[next], true) {
                open.extend(of(next, meetings).filter(|(_, met)| met.points() > 0.0).map(|(other, _)| other));
            }
        }
        groups.entry((reached.iter().filter(|&&is| is).count(), reached)).or_default().push(engine);
    }
    groups.into_values().collect()
}

fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// The ratings within a group, around a mean of 0, by Newton's method. The intervals are sandwich estimates, so
/// they narrow as far as draws and paired openings make each meeting steadier than a run of coin tosses.
fn fit(group: &[usize], meetings: &Meetings) -> Vec<Rating> {
    let size = group.len();
    let within = |(own, &engine)| {
        of(engine, meetings)
            .filter_map(move |(other, met)| Some((own, group.binary_search(&other).ok()?, met)))
    };
    let meetings: Vec<(usize, usize, &Meeting)> = group.iter().enumerate().flat_map(within).collect();
    let (mut odds, mut inverse) = (vec![0.0; size], Vec::new());
    for _ in 0..100 {
        // The same amount in every cell holds the mean at 0.
        let (mut information, mut surplus) = (vec![vec![1.0; size]; size], vec![0.0; size]);
        for &(own, other, meeting) in &meetings {
            let expected = expected_score(odds[own] - odds[other]);
            surplus[own] += meeting.points() - meeting.games() * expected;
            information[own][own] += meeting.games() * expected * (1.0 - expected);
            information[own][other] -= meeting.games() * expected * (1.0 - expected);
        }
        inverse = inverted(information);
        let step = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(cell, surplus)| cell * surplus).sum();
        let steps: Vec<f64> = inverse.iter().map(step).collect();
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        odds.iter_mut().zip(steps).for_each(|(odds, step)| *odds += step / longest.max(1.0));
        if longest < 1e-7 {
            break;
        }
    }
    let mut variances = vec![0.0; size];
    for &(own, other, meeting) in meetings.iter().filter(|(own, other, _)| own < other) {
        let expected = expected_score(odds[own] - odds[other]);
        let tosses = meeting.games() * expected * (1.0 - expected);
        // A few games say little of their own spread, so it starts as that of four tosses.
        let spread = tosses * (meeting.squared_error(expected) + 1.0) / (tosses + 1.0);
        for (variance, (own, other)) in variances.iter_mut().zip(inverse[own].iter().zip(&inverse[other])) {
            *variance += spread * (own - other).powi(2);
        }
    }
    let rating = |(odds, variance): (f64, f64)| {
        let margin = DEVIATIONS * variance.sqrt();
        Rating { elo: Some(odds), low: Some(odds - margin), high: Some(odds + margin), guess: Some(odds) }
    };
    odds.into_iter().zip(variances).map(rating).collect()
}

/// Gauss-Jordan elimination. A positive definite matrix needs no pivoting.
fn inverted(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for at in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[at][at], 1.0);
        let lead: Vec<f64> = matrix[at].iter().map(|cell| cell / pivot).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&lead).for_each(|(cell, lead)| *cell -= factor * lead);
        }
        matrix[at] = lead;
    }
    matrix
}

/// Places a group that has won (`sign` 1) or lost (-1) every game against the engines placed so far. Its bound
/// is where that sweep has the chance `TAIL`.
fn bound(group: &[usize], sign: f64, meetings: &Meetings, ratings: &mut [Rating]) {
    let inner = fit(group, meetings);
    let near_end = |rating: &Rating| if sign > 0.0 { rating.low } else { rating.high };
    let mut sweeps = Vec::new();
    for (&engine, own) in group.iter().zip(&inner) {
        for (other, meeting) in of(engine, meetings) {
            let other = [ratings[other].elo.or(near_end(&ratings[other])), ratings[other].guess];
            if let ([Some(end), Some(guess)], Some(own)) = (other, own.elo) {
                sweeps.push((meeting.games(), [own - end, own - guess]));
            }
        }
    }
    let shift = |chance: f64, basis: usize| {
        let (mut low, mut high) = (-1000.0, 1000.0);
        for _ in 0..50 {
            let middle = (low + high) / 2.0;
            let log_chance =
                |(games, leads): &(f64, [f64; 2])| games * expected_score(middle + sign * leads[basis]).ln();
            *(if sweeps.iter().map(log_chance).sum::<f64>() < chance.ln() { &mut low } else { &mut high }) =
                middle;
        }
        sign * low
    };
    let (to_end, to_guess) = (shift(TAIL, 0), shift(LIKELY, 1));
    for (&engine, own) in group.iter().zip(&inner).filter(|_| !sweeps.is_empty()) {
        let end = near_end(own).map(|end| end + to_end);
        let (low, high) = if sign > 0.0 { (end, None) } else { (None, end) };
        ratings[engine] = Rating { elo: None, low, high, guess: own.elo.map(|elo| elo + to_guess) };
    }
}
