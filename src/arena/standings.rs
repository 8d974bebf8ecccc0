//! Adds results up into a table. Its memory does not grow with the number of games.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use serde::Serialize;

use super::referee::Fault;
use super::stats::{self, Pairs, Sprt, SprtState};
use crate::board::Color;

/// A finished game, as far as the table is concerned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameResult {
    pub event: String,
    /// Rounds 1 and 2 of an event are a pair, as are 3 and 4, and so on.
    pub round: Option<u64>,
    /// White and Black.
    pub players: [String; 2],
    /// The checksums of their files, if they were recorded.
    pub builds: Option<[u32; 2]>,
    pub winner: Option<Color>,
    /// The loser's, if the game was forfeited.
    pub fault: Option<Fault>,
}

/// One engine's results against the others. Forfeited games count only in `faults`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Standing {
    pub name: String,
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

    fn add(&mut self, opponent: &str, half_points: usize) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        self.against.entry(opponent.to_owned()).or_default()[2 - half_points] += 1;
    }

    fn rated(&self) -> Self {
        let elo = self.score().and_then(stats::elo);
        let end = |sign: f64| elo.and(stats::elo(self.score()? + sign * self.pairs.margin()?));
        Self { elo, elo_low: end(-1.0), elo_high: end(1.0), ..self.clone() }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// Forfeits included.
    pub games: u64,
    pub forfeits: u64,
    pub white_wins: u64,
    pub black_wins: u64,
    /// The first engine, when there are exactly two.
    #[serde(flatten)]
    pub first: Option<Standing>,
    pub sprt: Option<SprtState>,
    pub engines: Vec<Standing>,
}

#[derive(Default)]
pub struct Tally {
    totals: Summary,
    /// White's half points in each game whose twin has not come yet, by event, pair and players.
    unpaired: AHashMap<(String, u64, [usize; 2]), Option<usize>>,
    /// The checksums under which each engine has played.
    builds: BTreeMap<String, BTreeSet<u32>>,
}

impl Tally {
    /// The place of an engine in the table, which it joins if it is new.
    pub fn enter(&mut self, name: &str) -> usize {
        let engines = &mut self.totals.engines;
        engines.iter().position(|engine| engine.name == name).unwrap_or_else(|| {
            engines.push(Standing { name: name.to_owned(), ..Standing::default() });
            engines.len() - 1
        })
    }

    pub fn note_build(&mut self, name: &str, build: u32) {
        self.builds.entry(name.to_owned()).or_default().insert(build);
    }

    /// The engines whose files were not always the same.
    pub fn rebuilt(&self) -> impl Iterator<Item = &str> {
        self.builds.iter().filter(|(_, builds)| builds.len() > 1).map(|(name, _)| name.as_str())
    }

    pub fn add(&mut self, result: &GameResult) {
        for (name, build) in result.players.iter().zip(result.builds.into_iter().flatten()) {
            self.note_build(name, build);
        }
        // The engine that was listed first has Black in even rounds.
        self.enter(&result.players[usize::from(result.round.is_some_and(|round| round % 2 == 0))]);
        let [white, black] = result.players.each_ref().map(|name| self.enter(name));
        let totals = &mut self.totals;
        totals.games += 1;
        let half_points = match (result.winner, result.fault) {
            (Some(winner), Some(fault)) => {
                totals.forfeits += 1;
                *totals.engines[[black, white][winner.index()]].faults.entry(fault).or_default() += 1;
                None
            }
            (Some(Color::White), None) => Some(2),
            (Some(Color::Black), None) => Some(0),
            (None, _) => Some(1),
        };
        totals.white_wins += u64::from(half_points == Some(2));
        totals.black_wins += u64::from(half_points == Some(0));
        if white == black {
            return;
        }
        if let Some(half_points) = half_points {
            totals.engines[white].add(&result.players[1], half_points);
            totals.engines[black].add(&result.players[0], 2 - half_points);
        }
        let Some(round) = result.round else { return };
        let key = |players| (result.event.clone(), round.div_ceil(2), players);
        match (half_points, self.unpaired.remove(&key([black, white]))) {
            (_, None) => _ = self.unpaired.insert(key([white, black]), half_points),
            (Some(now), Some(Some(before))) => {
                totals.engines[white].pairs.0[2 + now - before] += 1;
                totals.engines[black].pairs.0[2 + before - now] += 1;
            }
            _ => {}
        }
    }

    /// The SPRT is applied only to a match of two engines.
    pub fn summary(&self, sprt: Option<Sprt>) -> Summary {
        let engines: Vec<_> = self.totals.engines.iter().map(Standing::rated).collect();
        let first = (engines.len() == 2).then(|| engines[0].clone());
        let sprt = sprt.zip(first.as_ref()).map(|(test, first)| test.judge(&first.pairs));
        Summary { first, sprt, engines, ..self.totals }
    }
}

#[cfg(test)]
mod tests {
    use super::{Color, Fault, GameResult, Tally};

    #[test]
    fn games_pair_up_in_any_order_and_forfeits_stay_apart() {
        let (white, black) = (Some(Color::White), Some(Color::Black));
        let mut tally = Tally::default();
        for (round, winner, fault) in [
            (4, black, None),
            (1, white, None),
            (6, white, Some(Fault::Stall)),
            (3, white, None),
            (2, None, None),
            (5, black, None),
        ] {
            let players = if round % 2 == 1 { ["new", "old"] } else { ["old", "new"] }.map(String::from);
            let (event, round) = (String::new(), Some(round));
            tally.add(&GameResult { event, round, players, builds: None, winner, fault });
        }
        let summary = tally.summary(None);
        let first = summary.first.unwrap();
        assert_eq!((summary.games, summary.forfeits, first.name.as_str()), (6, 1, "new"));
        assert_eq!((first.wins, first.draws, first.losses, first.pairs.0), (3, 1, 1, [0, 0, 0, 1, 1]));
        assert_eq!((first.faults[&Fault::Stall], first.against["old"]), (1, [3, 1, 1]));
        assert!((first.elo.unwrap() - 147.19).abs() < 0.01);
        assert_eq!(summary.engines[1].pairs.0, [1, 1, 0, 0, 0]);
        assert!(tally.unpaired.is_empty());
    }
}
