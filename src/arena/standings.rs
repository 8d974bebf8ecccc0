//! Adds results up into a table. A forfeit is a loss, and an exact repeat of a game counts once.

use std::collections::BTreeMap;

use ahash::AHashMap;
use serde::Serialize;

use super::played::Fault;
use super::ratings::{self, Meetings, Rating};
use super::record::FinishedGame;
use super::stats::{Pairs, Sprt, SprtState};

/// One engine's results against the others.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Standing {
    pub name: String,
    /// From 1, by rating.
    pub rank: usize,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub elo: Option<f64>,
    /// The 95% interval.
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    pub pairs: Pairs,
    /// The games that this engine forfeited.
    pub faults: BTreeMap<Fault, u64>,
    /// Wins, draws and losses against each opponent.
    pub against: BTreeMap<String, [u64; 3]>,
}

impl Standing {
    pub fn score(&self) -> Option<f64> {
        let games = self.wins + self.draws + self.losses;
        (games > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / games as f64)
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// With the forfeits, and without the repeats.
    pub games: u64,
    pub forfeits: u64,
    pub repeats: u64,
    /// Without the forfeits, which say nothing of the colours.
    pub white_wins: u64,
    pub black_wins: u64,
    /// The first engine, when there are exactly two.
    #[serde(flatten)]
    pub first: Option<Standing>,
    pub sprt: Option<SprtState>,
    pub engines: Vec<Standing>,
    /// Whether the match left out games because they would have been repeats.
    #[serde(skip)]
    pub ran_dry: bool,
}

/// A game's digest, and White's half points in it.
type Half = (u64, usize);

#[derive(Default)]
pub struct Tally {
    /// Its engines have only their names and faults.
    totals: Summary,
    places: AHashMap<String, usize>,
    meetings: Meetings,
    /// The games whose twin has not come yet, by event, pair and players.
    unpaired: AHashMap<(String, u64, [usize; 2]), Half>,
    /// By digest, whether each game so far could still be counted in a pair.
    is_single: AHashMap<u64, bool>,
}

impl Tally {
    /// The place of an engine in the table, which it joins if it is new.
    pub fn enter(&mut self, name: &str) -> usize {
        *self.places.entry(name.to_owned()).or_insert_with(|| {
            self.totals.engines.push(Standing { name: name.to_owned(), ..Standing::default() });
            self.totals.engines.len() - 1
        })
    }

    /// Leaves a game out of the table, but takes any like it for a repeat.
    pub fn count_as_seen(&mut self, result: &FinishedGame) {
        self.is_single.insert(result.digest, false);
    }

    /// Whether the game is new.
    pub fn add(&mut self, result: &FinishedGame) -> bool {
        // The engine that was listed first has Black in even rounds.
        self.enter(&result.players[usize::from(result.round.is_some_and(|round| round % 2 == 0))]);
        let players = result.players.each_ref().map(|name| self.enter(name));
        let half_points = result.winner.map_or(1, |winner| [2, 0][winner.index()]);
        let is_new = !self.is_single.contains_key(&result.digest);
        if is_new {
            self.is_single.insert(result.digest, true);
            self.add_game(players, half_points, result.fault);
        } else {
            self.totals.repeats += 1;
        }
        // A repeat may stand in for its original, as either of them can be the first to end.
        if let Some(round) = result.round.filter(|_| players[0] != players[1]) {
            let key = |players| (result.event.clone(), round.div_ceil(2), players);
            match self.unpaired.remove(&key([players[1], players[0]])) {
                Some(twin) => self.add_pair(players, (result.digest, half_points), twin),
                None => _ = self.unpaired.insert(key(players), (result.digest, half_points)),
            }
        }
        is_new
    }

    fn add_game(&mut self, [white, black]: [usize; 2], half_points: usize, fault: Option<Fault>) {
        let totals = &mut self.totals;
        totals.games += 1;
        if let Some(fault) = fault {
            totals.forfeits += 1;
            *totals.engines[if half_points == 0 { white } else { black }].faults.entry(fault).or_default() +=
                1;
        } else {
            totals.white_wins += u64::from(half_points == 2);
            totals.black_wins += u64::from(half_points == 0);
        }
        if white != black {
            self.meetings.entry([white, black]).or_default().add_game(half_points);
            self.meetings.entry([black, white]).or_default().add_game(2 - half_points);
        }
    }

    fn add_pair(&mut self, [white, black]: [usize; 2], (game, own): Half, (twin, other): Half) {
        if self.is_single[&game] && self.is_single[&twin] {
            self.is_single.extend([(game, false), (twin, false)]);
            self.meetings.entry([white, black]).or_default().add_pair([own, 2 - other]);
            self.meetings.entry([black, white]).or_default().add_pair([2 - own, other]);
        }
    }

    /// The SPRT is applied only to a match of two engines.
    pub fn summary(&self, sprt: Option<Sprt>) -> Summary {
        let mut engines = self.totals.engines.clone();
        for (&[own, other], meeting) in &self.meetings {
            let (engine, [losses, draws, wins]) = (&mut engines[own], meeting.results);
            engine.wins += wins;
            engine.draws += draws;
            engine.losses += losses;
            engine.pairs.0 = std::array::from_fn(|score| engine.pairs.0[score] + meeting.pairs.0[score]);
            engine.against.insert(self.totals.engines[other].name.clone(), [wins, draws, losses]);
        }
        let ratings = ratings::rate(engines.len(), &self.meetings);
        let merit = |place: usize| (ratings[place].merit(), engines[place].score());
        let mut ranked: Vec<usize> = (0..engines.len()).collect();
        ranked.sort_by(|&a, &b| merit(b).partial_cmp(&merit(a)).unwrap_or(a.cmp(&b)));
        for (place, rank) in ranked.into_iter().zip(1..) {
            let (engine, Rating { elo, low, high, .. }) = (&mut engines[place], ratings[place]);
            (engine.rank, engine.elo, engine.elo_low, engine.elo_high) = (rank, elo, low, high);
        }
        let first = (engines.len() == 2).then(|| engines[0].clone());
        let sprt = sprt.zip(first.as_ref()).map(|(test, first)| test.judge(&first.pairs));
        Summary { first, sprt, engines, ..self.totals }
    }
}

#[cfg(test)]
mod tests {
    use super::{Fault, FinishedGame, Summary, Tally};
    use crate::board::Color;

    const WHITE: Option<Color> = Some(Color::White);
    const BLACK: Option<Color> = Some(Color::Black);

    /// Each game is a round, a digest, a winner and a fault.
    fn summary(games: &[(u64, u64, Option<Color>, Option<Fault>)]) -> Summary {
        let mut tally = Tally::default();
        for &(round, digest, winner, fault) in games {
            let players = if round % 2 == 1 { ["new", "old"] } else { ["old", "new"] }.map(String::from);
            tally.add(&FinishedGame {
                round: Some(round),
                players,
                winner,
                fault,
                digest,
                ..Default::default()
            });
        }
        tally.summary(None)
    }

    #[test]
    fn games_pair_up_in_any_order_and_a_forfeit_is_a_loss() {
        let summary = summary(&[
            (4, 4, BLACK, None),
            (1, 1, WHITE, None),
            (6, 6, WHITE, Some(Fault::Stall)),
            (3, 3, WHITE, None),
            (2, 2, None, None),
            (5, 5, BLACK, None),
        ]);
        let first = summary.first.unwrap();
        assert_eq!((summary.games, summary.forfeits, first.name.as_str(), first.rank), (6, 1, "new", 1));
        assert_eq!((first.wins, first.draws, first.losses, first.pairs.0), (3, 1, 2, [1, 0, 0, 1, 1]));
        assert_eq!((first.faults[&Fault::Stall], first.against["old"]), (1, [3, 1, 2]));
        assert!((first.elo.unwrap() - 58.45).abs() < 0.01);
        assert_eq!(summary.engines[1].pairs.0, [1, 1, 0, 0, 1]);
    }

    #[test]
    fn a_game_is_evidence_once_whichever_copy_ends_first() {
        let summary = summary(&[
            (3, 1, WHITE, None),
            (2, 2, BLACK, None),
            (1, 1, WHITE, None),
            (4, 2, BLACK, None),
            (5, 1, WHITE, None),
            (6, 6, None, None),
        ]);
        let first = summary.first.unwrap();
        assert_eq!((summary.games, summary.repeats), (3, 3));
        assert_eq!((first.wins, first.draws, first.pairs.0), (2, 1, [0, 0, 0, 0, 1]));
    }
}
