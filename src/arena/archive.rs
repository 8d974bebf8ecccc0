//! The PTN file that a match adds its games to, and resumes from.
//!
//! The `Event` tag holds a fingerprint of the settings, so the file alone says which games are done.

use std::path::Path;

use ahash::{AHashMap, AHashSet};
use anyhow::{Context, Result, ensure};

use super::record::{self, EVENT, Entry};
use super::standings::{GameResult, Tally};
use crate::files::GameFile;

const FROM_ROUND: &str = " from round ";

#[derive(Default)]
pub struct Archive {
    /// Without one, games go nowhere.
    file: Option<GameFile>,
    /// The first round of the latest run of each match in the file, by the start of its `Event` tag.
    latest_runs: AHashMap<String, u64>,
    /// The highest round of any finished game.
    last_round: Option<u64>,
}

/// Where one run of a match stands in the file.
pub struct Run {
    pub event: String,
    /// Odd. A match that follows others in a file continues their rounds.
    pub first_round: u64,
    /// The numbers, from 0, of the games that were played before.
    pub done: AHashSet<u64>,
}

fn event_of(fingerprint: u32) -> String {
    format!("{EVENT}{fingerprint:08x}")
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let mut archive = Self { file: Some(GameFile::open(path)?), ..Self::default() };
        let (mut latest_runs, mut last_round) = (AHashMap::new(), None);
        archive.for_each_result(|GameResult { event, round, .. }| {
            last_round = last_round.max(Some(round.filter(|&round| round < u64::MAX / 2).unwrap_or(0)));
            let (event, first_round) = event.split_once(FROM_ROUND).unwrap_or((&event, "1"));
            if let (true, Ok(first_round)) = (event.starts_with(EVENT), first_round.parse::<u32>()) {
                let latest = latest_runs.entry(event.to_owned()).or_default();
                *latest = u64::from(first_round).max(*latest);
            }
        })?;
        Ok(Self { latest_runs, last_round, ..archive })
    }

    /// Whether the file has a finished game of this match.
    pub fn holds(&self, fingerprint: u32) -> bool {
        self.latest_runs.contains_key(&event_of(fingerprint))
    }

    /// When resuming, adds the games already played to `tally`.
    pub fn begin(&mut self, fingerprint: u32, resume: bool, tally: &mut Tally) -> Result<Run> {
        let mut event = event_of(fingerprint);
        let latest_run = self.latest_runs.get(&event).copied();
        if let Some(file) = &mut self.file {
            let name = file.path().display();
            ensure!(
                !resume || latest_run.is_some() || self.last_round.is_none(),
                "cannot use {name}: its games are from a match with other engines, limits, rules or openings; \
                 to add a new match to it, leave out --resume"
            );
            if latest_run.is_some() && !resume {
                log::warn!(
                    "{name} already holds this match, and its openings will be played again; \
                     --resume finishes it, and another --seed gives new games"
                );
            }
            file.drop_cut_game(&format!("[Event \"{EVENT}"))?;
        }
        let next_round = self.last_round.unwrap_or(0).next_multiple_of(2) + 1;
        let first_round = latest_run.filter(|_| resume).unwrap_or(next_round);
        if first_round > 1 {
            event += &format!("{FROM_ROUND}{first_round}");
        }
        let mut done = AHashSet::new();
        if resume {
            self.for_each_result(|result| {
                let number = result.round.and_then(|round| round.checked_sub(first_round));
                if result.event == event && number.is_some_and(|number| done.insert(number)) {
                    tally.add(&result);
                }
            })?;
        }
        Ok(Run { event, first_round, done })
    }

    pub fn add(&mut self, game: &str) -> Result<()> {
        self.file.as_mut().map_or(Ok(()), |file| file.add(game))
    }

    fn for_each_result(&mut self, mut visit: impl FnMut(GameResult)) -> Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let failure = format!("cannot read {}", file.path().display());
        for entry in file.contents()?.into_iter().flat_map(record::read) {
            if let Entry::Finished { result, .. } = entry.with_context(|| failure.clone())? {
                visit(result);
            }
        }
        Ok(())
    }
}
