//! Hands out the games that a match still lacks, each with its round.

use std::iter::StepBy;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::book::Book;
use super::schedule::{Fixture, OPENINGS_IN_CYCLE, Schedule};

/// Two engines are taken to repeat themselves after a whole book of repeats in a row, within these limits.
const FEWEST_REPEATS: usize = 6;
const MOST_REPEATS: usize = 50;

pub struct Agenda {
    schedule: Schedule,
    /// In all shards together.
    games: u64,
    first_round: u64,
    /// The pairs of the schedule that fall to this shard and have not been looked at.
    pairs: StepBy<Range<u64>>,
    /// The places for pairs of rounds that belong to this shard. They run level with `pairs`, unless an engine
    /// has joined or a pair was passed over.
    places: StepBy<Range<u64>>,
    taken_places: AHashSet<u64>,
    /// The round of each game that an earlier run played.
    done: AHashMap<Fixture, u64>,
    /// The rest of the current pair.
    waiting: Vec<(u64, Fixture)>,
    /// For each meeting, how many of its latest games were repeats.
    repeats: AHashMap<[usize; 2], usize>,
    /// Whether a pair was passed over because it could give nothing new.
    pub ran_dry: bool,
}

impl Agenda {
    pub fn new(schedule: Schedule, games: u64, (shard, shards): (u64, u64), first_round: u64) -> Self {
        Self {
            schedule,
            games,
            first_round,
            pairs: (shard..games.div_ceil(2)).step_by(shards as usize),
            places: (shard..u64::MAX / 4).step_by(shards as usize),
            taken_places: AHashSet::new(),
            done: AHashMap::new(),
            waiting: Vec::new(),
            repeats: AHashMap::new(),
            ran_dry: false,
        }
    }

    /// The file has a game with this round, of whichever match.
    pub fn reserve(&mut self, round: u64) {
        self.taken_places.extend(round.checked_sub(self.first_round).map(|number| number / 2));
    }

    /// The file has this game of the match. False if it has had it before.
    pub fn mark_done(&mut self, fixture: Fixture, round: u64) -> bool {
        self.done.insert(fixture, round).is_none()
    }

    pub fn note(&mut self, fixture: Fixture, is_new: bool) {
        let repeats = self.repeats.entry(meeting(fixture)).or_default();
        *repeats = if is_new { 0 } else { *repeats + 1 };
    }

    /// The games that are done and those to come, when asked before the first is handed out.
    pub fn planned(&self) -> u64 {
        let share =
            || self.pairs.clone().flat_map(|pair| [2 * pair, 2 * pair + 1]).filter(|&game| game < self.games);
        let end = self.done.keys().map(|fixture| fixture.opening + OPENINGS_IN_CYCLE).max().unwrap_or(0);
        let begun = share().map(|game| self.schedule.fixture(game)).take_while(|game| game.opening < end);
        (self.done.len() + share().count() - begun.filter(|game| self.done.contains_key(game)).count()) as u64
    }

    pub fn next(&mut self, book: &Book) -> Option<(u64, Fixture)> {
        let patience = (2 * book.len()).clamp(FEWEST_REPEATS, MOST_REPEATS);
        let mut passed_over = 0;
        while self.waiting.is_empty() && passed_over <= self.schedule.pairs_in_cycle() {
            let pair = self.pairs.next()?;
            let games = [0, 1].map(|side| self.schedule.fixture(2 * pair + side));
            let is_spent = games[0].opening >= book.fresh
                && self.repeats.get(&meeting(games[0])).is_some_and(|&repeats| repeats >= patience);
            let twin = |round: &u64| self.first_round + ((round - self.first_round) ^ 1);
            let rounds = match games.each_ref().map(|game| self.done.get(game)) {
                [None, None] if is_spent => {
                    (self.ran_dry, passed_over) = (true, passed_over + 1);
                    continue;
                }
                [None, None] => {
                    let place = self.places.find(|place| !self.taken_places.contains(place))?;
                    [0, 1].map(|side| Some(self.first_round + 2 * place + side))
                }
                [Some(_), Some(_)] => [None, None],
                [first, second] => [second.map(twin), first.map(twin)],
            };
            let sides = (0..2).rev().filter(|&side| 2 * pair + (side as u64) < self.games);
            self.waiting.extend(sides.filter_map(|side| Some((rounds[side]?, games[side]))));
            passed_over = 0;
        }
        self.waiting.pop()
    }
}

fn meeting(Fixture { players: [white, black], .. }: Fixture) -> [usize; 2] {
    [white.min(black), white.max(black)]
}
