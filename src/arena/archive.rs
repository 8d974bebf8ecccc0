//! The PTN file of a match, and all that follows from its games: the standings, the openings and what is left
//! to play. The tags alone say which games are done.

use std::collections::BTreeMap;

use ahash::AHashSet;
use anyhow::{Context, Result, ensure};

use super::agenda::Agenda;
use super::book::Book;
use super::entrant::Player;
use super::migration;
use super::record::{self, EVENT, FinishedGame};
use super::schedule::{Fixture, Schedule};
use super::settings::Settings;
use super::standings::Tally;
use crate::board::Rules;
use crate::files::GameFile;
use crate::game::Game;
use crate::notation::ptn::PtnGame;

/// No runner wrote a higher round.
const MOST_ROUNDS: u64 = 1 << 48;

pub struct Archive {
    /// Without one, games go nowhere.
    file: Option<GameFile>,
    pub event: String,
    book: Book,
    pub agenda: Agenda,
    pub tally: Tally,
}

impl Archive {
    /// Finds the match to resume, or else begins one after the games that the file has.
    pub fn open(settings: &Settings, players: &[Player], schedule: Schedule) -> Result<Self> {
        let mut file = settings.ptn_file.as_deref().map(GameFile::open).transpose()?;
        let (stored, last_round) = survey(&mut file)?;
        let fitting = stored.iter().filter(|_| settings.resume);
        let resumed = fitting
            .filter_map(|(event, stored)| Some((event, stored, stored.origin(settings, players)?)))
            .max_by_key(|(_, stored, _)| (stored.engines.len(), stored.first_round));
        if let Some(file) = &mut file {
            let refusal = format!("cannot use {}", file.path().display());
            ensure!(
                !settings.resume || resumed.is_some() || last_round.is_none(),
                "{refusal}: its games are from a match with other engines, limits, rules or openings; \
                 to add a new match to it, leave out --resume"
            );
            if let Some((_, stored, _)) = resumed.as_ref().filter(|_| !settings.mix_builds) {
                stored.refuse_other_builds(players).context(refusal)?;
            }
            file.drop_cut_game(&format!("[Event \"{EVENT}"))?;
        }
        let (event, first_round, (book, old_schedule)) = match resumed {
            Some((event, stored, origin)) => (event.clone(), stored.first_round, origin),
            None => {
                let first_round = last_round.unwrap_or(0).next_multiple_of(2) + 1;
                (
                    record::event(settings.fingerprint(), first_round),
                    first_round,
                    (settings.book.clone(), None),
                )
            }
        };
        let agenda = Agenda::new(schedule, settings.games, settings.shard, first_round);
        let mut archive = Self { file, event, book, agenda, tally: Tally::default() };
        players.iter().for_each(|player| _ = archive.tally.enter(&player.name));
        archive.recall(settings, players, first_round, old_schedule)?;
        Ok(archive)
    }

    /// Counts the games of this match, and takes note of those that its players had before it.
    fn recall(
        &mut self,
        settings: &Settings,
        players: &[Player],
        first_round: u64,
        old_schedule: Option<Schedule>,
    ) -> Result<()> {
        let (mut played_positions, most_plies) = (AHashSet::new(), self.book.most_plies());
        let mut has_begun = false;
        for_each_game(&mut self.file, |result, record| {
            result.round.inspect(|&round| self.agenda.reserve(round));
            let seats =
                result.players.each_ref().map(|name| players.iter().position(|one| one.name == *name));
            let [Some(white), Some(black)] = seats else { return };
            if result.event == self.event {
                has_begun = true;
                let Some(round) = result.round.filter(|round| (first_round..MOST_ROUNDS).contains(round))
                else {
                    return;
                };
                let by_round =
                    old_schedule.as_ref().map(|schedule| schedule.fixture(round - first_round).opening);
                let Some(opening) = result.setup.map(|setup| setup.opening).or(by_round) else { return };
                result.setup.inspect(|setup| self.book.pin(opening, record, setup.plies));
                let fixture = Fixture { players: [white, black], opening };
                if self.agenda.mark_done(fixture, round) {
                    self.agenda.note(fixture, self.tally.add(result));
                }
            } else if !has_begun && old_schedule.is_none() {
                if let Ok(game) = Game::from_ptn(record) {
                    let keys = game.earlier_keys().chain([game.position().key()]);
                    played_positions.extend(keys.take(most_plies + 1));
                }
                let seated = [&players[white], &players[black]];
                if result.builds == Some(seated.map(|player| player.build))
                    && result
                        .setup
                        .is_some_and(|setup| setup.settings == seated.map(|player| player.settings))
                {
                    self.tally.count_as_seen(result);
                }
            }
        })?;
        self.book.put_fresh_first(&played_positions, settings.shard.1 as usize, settings.conditions.rules);
        Ok(())
    }

    /// The round, the fixture and the opening.
    pub fn next_game(&mut self, rules: Rules) -> Result<Option<(u64, Fixture, Game)>> {
        let Some((round, fixture)) = self.agenda.next(&self.book) else { return Ok(None) };
        Ok(Some((round, fixture, self.book.game(fixture.opening, rules)?)))
    }

    /// The game is counted from its text, so that a resumed run and a report count it alike.
    pub fn add(&mut self, text: &str, fixture: Fixture) -> Result<()> {
        self.file.as_mut().map_or(Ok(()), |file| file.add(text))?;
        let result = record::result(&text.parse()?)?.context("a game was recorded without its result")?;
        self.agenda.note(fixture, self.tally.add(&result));
        Ok(())
    }
}

/// A match that the file holds.
#[derive(Default)]
struct Stored {
    fingerprint: u32,
    /// Odd. A match that follows others in a file continues their rounds.
    first_round: u64,
    engines: BTreeMap<String, StoredEngine>,
}

#[derive(Default)]
struct StoredEngine {
    /// The checksums in its latest game that has them.
    build: Option<u32>,
    settings: Option<u32>,
    /// Whether it has a game that version 0.1 wrote.
    is_old: bool,
}

impl Stored {
    /// If these players can carry the match on, its book, and the schedule of its games from version 0.1.
    fn origin(&self, settings: &Settings, players: &[Player]) -> Option<(Book, Option<Schedule>)> {
        let is_entered = |(name, engine): (&String, &StoredEngine)| {
            players
                .iter()
                .any(|one| one.name == *name && engine.settings.is_none_or(|sum| sum == one.settings))
        };
        if !self.engines.iter().all(is_entered) {
            None
        } else if self.fingerprint == settings.fingerprint() {
            Some((settings.book.clone(), None))
        } else {
            let is_old = |name: &str| self.engines.get(name).is_some_and(|engine| engine.is_old);
            let (book, schedule) = migration::recognise(self.fingerprint, settings, players, is_old)?;
            Some((book, Some(schedule)))
        }
    }

    fn refuse_other_builds(&self, players: &[Player]) -> Result<()> {
        for Player { name, build, .. } in players {
            ensure!(
                self.engines.get(name).and_then(|engine| engine.build).is_none_or(|stored| stored == *build),
                "the program of engine {name}, or a file that it is given, has changed since its last game; \
                 leave out --resume to begin a new match, or add --mix-builds if it still plays the same"
            );
        }
        Ok(())
    }
}

/// Our matches by their `Event` tag, and the highest round of any finished game.
fn survey(file: &mut Option<GameFile>) -> Result<(BTreeMap<String, Stored>, Option<u64>)> {
    let (mut matches, mut last_round) = (BTreeMap::<_, Stored>::new(), None);
    for_each_game(file, |result, _| {
        last_round = last_round.max(Some(result.round.filter(|&round| round < MOST_ROUNDS).unwrap_or(0)));
        let Some((fingerprint, first_round)) = record::parse_event(&result.event) else { return };
        let stored = matches.entry(result.event.clone()).or_default();
        (stored.fingerprint, stored.first_round) = (fingerprint, first_round);
        for (side, name) in result.players.iter().enumerate() {
            let engine = stored.engines.entry(name.clone()).or_default();
            engine.build = result.builds.map(|builds| builds[side]).or(engine.build);
            engine.settings = result.setup.map(|setup| setup.settings[side]).or(engine.settings);
            engine.is_old |= result.setup.is_none();
        }
    })?;
    Ok((matches, last_round))
}

fn for_each_game(file: &mut Option<GameFile>, mut visit: impl FnMut(&FinishedGame, &PtnGame)) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    file.for_each(|record| {
        record::result(&record).into_iter().flatten().for_each(|result| visit(&result, &record))
    })
}
