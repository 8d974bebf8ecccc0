//! Runs a whole match: hands out the games, restarts engines, and records each result.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Context, Result, ensure};

use super::archive::Archive;
use super::book::Book;
use super::client::{Client, Failure};
use super::declarations::refuse_other_rules;
use super::entrant::distinct_names;
use super::process::Log;
use super::record;
use super::referee::{self, Ending, Played};
use super::schedule::{Fixture, Schedule};
use super::standings::GameResult;
use super::{Conditions, Entrant, Format, Sprt, Summary, Tally};
use crate::board::{Color, Opening};
use crate::engine::Stop;
use crate::files;
use crate::game::Game;
use crate::notation::ptn::opening_name;

pub struct Settings {
    pub conditions: Conditions,
    pub entrants: Vec<Entrant>,
    pub format: Format,
    /// In all shards together.
    pub games: u64,
    pub book: Book,
    /// One of these takes the place of `book` if the match in `ptn_file` was begun with it.
    pub retired_books: Vec<Book>,
    /// Ends the match as soon as it has a verdict on the first of two engines.
    pub sprt: Option<Sprt>,
    /// Games at once.
    pub concurrency: usize,
    /// This process plays the pairs whose number leaves the first value when divided by the second.
    pub shard: (u64, u64),
    pub ptn_file: Option<PathBuf>,
    /// Count this match's games in `ptn_file`, and play only the others.
    pub resume: bool,
    pub log_file: Option<PathBuf>,
}

impl Settings {
    /// A round robin, one game at a time, that writes no file.
    pub fn new(conditions: Conditions, entrants: Vec<Entrant>, book: Book, games: u64) -> Self {
        Self {
            conditions,
            entrants,
            format: Format::RoundRobin,
            games,
            book,
            retired_books: Vec::new(),
            sprt: None,
            concurrency: 1,
            shard: (0, 1),
            ptn_file: None,
            resume: false,
            log_file: None,
        }
    }

    /// The numbers, from 0, of the games that fall to this shard.
    fn share(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let (games, (index, shards)) = (self.games, self.shard);
        let pairs = (index..games.div_ceil(2)).step_by(shards as usize);
        pairs.flat_map(|pair| [2 * pair, 2 * pair + 1]).filter(move |&game| game < games)
    }

    pub fn games_in_share(&self) -> u64 {
        self.share().count() as u64
    }

    /// Whether the match has more games than its book has openings for.
    pub fn repeats_openings(&self) -> bool {
        let schedule = Schedule::new(self.format, self.entrants.len());
        schedule
            .is_ok_and(|schedule| schedule.fixture(self.games.saturating_sub(1)).opening >= self.book.len())
    }

    /// Equal for the runs and the shards of one match, wherever its engines are installed. A setting at its
    /// default adds nothing, so that the files of releases without that setting still resume.
    fn fingerprint(&self, names: &[String], book: &Book) -> u32 {
        let Conditions { rules, max_plies, win_rule, draw_rule, .. } = self.conditions;
        let (cp, moves) = win_rule.map_or((0, 0), |rule| (rule.cp, rule.moves));
        let (size, komi, format) = (rules.size(), rules.half_komi(), self.format as u8);
        let mut text = format!("{size} {komi} {format} {max_plies} {cp} {moves}\n{book}");
        for (entrant, name) in self.entrants.iter().zip(names) {
            text += &format!("\n{name} {} {}", entrant.control(), entrant.args.join(" "));
            text.extend(entrant.options.iter().map(|(name, value)| format!(" {name}={value}")));
            if !entrant.time_margin.is_zero() {
                text += &format!(" margin {}", entrant.time_margin.as_millis());
            }
        }
        if rules.opening() != Opening::Swap || !rules.has_standard_reserves() {
            let reserves = Color::ALL.map(|color| [rules.reserve(color).stones, rules.reserve(color).caps]);
            text += &format!("\nrules {} {reserves:?}", opening_name(rules.opening()));
        }
        text.extend(draw_rule.map(|rule| format!("\ndraw {} {} {}", rule.cp, rule.moves, rule.from_move)));
        crc32fast::hash(text.as_bytes())
    }

    /// The book that the match in `archive` was begun with.
    fn book_for(&self, archive: &Archive, names: &[String]) -> &Book {
        let mut books = std::iter::once(&self.book).chain(&self.retired_books);
        books.find(|book| archive.holds(self.fingerprint(names, book))).unwrap_or(&self.book)
    }
}

/// The state of a match when a game has ended.
pub struct Progress<'a> {
    pub summary: &'a Summary,
    /// The game's round, players and result, on one line.
    pub headline: &'a str,
    pub forfeited: bool,
}

/// Plays until the games run out, the SPRT has a verdict or `stop` is set. Games under way are then dropped.
///
/// An engine that cannot start or refuses its options is an error. Any later fault forfeits one game.
pub fn run(settings: &Settings, stop: &Stop, on_game: &(dyn Fn(Progress) + Sync)) -> Result<Summary> {
    let schedule = Schedule::new(settings.format, settings.entrants.len())?;
    let names = distinct_names(&settings.entrants)?;
    ensure!(settings.sprt.is_none() || names.len() == 2, "an SPRT needs exactly 2 engines");
    for (entrant, name) in settings.entrants.iter().zip(&names) {
        let refuse = |(option, value): &(String, String)| {
            refuse_other_rules(option, value, &settings.conditions.rules)
        };
        entrant.options.iter().try_for_each(refuse).with_context(|| format!("engine {name}"))?;
    }
    let log = settings.log_file.as_deref().map(files::open_log).transpose()?;
    let log = log.map(|file| Arc::new(Mutex::new(file)));
    let over = Stop::new();
    let is_stopped = || stop.is_stopped() || over.is_stopped();
    let arena = Arena { settings, schedule, names, log, is_stopped: &is_stopped };

    let mut tally = Tally::default();
    let mut first_clients = Vec::new();
    let builds: Vec<u32> = settings.entrants.iter().map(Entrant::build).collect();
    for (entrant, name) in arena.names.iter().enumerate() {
        tally.enter(name);
        tally.note_build(name, builds[entrant]);
        first_clients.push(Some(arena.start(entrant, 0).with_context(|| format!("engine {name}"))?));
    }
    let mut archive = settings.ptn_file.as_deref().map(Archive::open).transpose()?.unwrap_or_default();
    let book = settings.book_for(&archive, &arena.names);
    let run = archive.begin(settings.fingerprint(&arena.names, book), settings.resume, &mut tally)?;
    for name in tally.rebuilt() {
        log::warn!(
            "the program of engine {name}, or a file that it is given, has changed since this match began; \
             the result will mix both versions"
        );
    }
    let stop_if_decided = |summary: &Summary| {
        if summary.sprt.is_some_and(|sprt| sprt.verdict.is_some()) {
            over.stop();
        }
    };
    stop_if_decided(&tally.summary(settings.sprt));

    let queue = Mutex::new(settings.share().filter(|number| !run.done.contains(number)));
    let ledger = Mutex::new((archive, tally));
    let work = |worker: usize, clients: &mut _| -> Result<()> {
        let next_game = || lock(&queue).next().filter(|_| !is_stopped());
        while let Some(number) = next_game() {
            let fixture = arena.schedule.fixture(number);
            let opening = book.game(fixture.opening, settings.conditions.rules)?;
            let Some(played) = arena.play(opening, fixture, worker, clients) else { break };
            let (archive, tally) = &mut *lock(&ledger);
            if over.is_stopped() {
                break;
            }
            let result = GameResult {
                event: run.event.clone(),
                round: Some(run.first_round + number),
                players: fixture.players.map(|entrant| arena.names[entrant].clone()),
                builds: Some(fixture.players.map(|entrant| builds[entrant])),
                winner: played.ending.winner(),
                fault: if let Ending::Forfeit { fault, .. } = played.ending { Some(fault) } else { None },
            };
            let controls = fixture.players.map(|entrant| settings.entrants[entrant].control());
            archive.add(&record::write(&played, &result, &controls))?;
            tally.add(&result);
            let summary = &tally.summary(settings.sprt);
            let headline = &record::headline(&result, &played.ending);
            on_game(Progress { summary, headline, forfeited: result.fault.is_some() });
            stop_if_decided(summary);
        }
        Ok(())
    };
    let work_and_quit = |worker, mut clients: Vec<_>| {
        clients.resize_with(arena.names.len(), || None);
        let outcome = work(worker, &mut clients).inspect_err(|_| over.stop());
        // An engine that was cut short is still thinking, and is simply killed.
        clients.into_iter().flatten().filter(|_| !is_stopped()).for_each(Client::quit);
        outcome
    };
    thread::scope(|scope| {
        let spawn = |worker| scope.spawn(move || work_and_quit(worker, Vec::new()));
        let others: Vec<_> = (1..settings.concurrency).map(spawn).collect();
        let outcome = work_and_quit(0, first_clients);
        others.into_iter().map(|worker| worker.join().expect("a worker panicked")).fold(outcome, Result::and)
    })?;
    Ok(lock(&ledger).1.summary(settings.sprt))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the workers share.
struct Arena<'a> {
    settings: &'a Settings,
    schedule: Schedule,
    names: Vec<String>,
    log: Option<Arc<Mutex<File>>>,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Arena<'a> {
    fn start(&self, entrant: usize, worker: usize) -> Result<Client<'a>> {
        let log = Log { file: self.log.clone(), label: format!("{}#{}", self.names[entrant], worker + 1) };
        Client::start(&self.settings.entrants[entrant], &self.settings.conditions, log, self.is_stopped)
    }

    /// Plays one game on a worker's engines, and starts those that are not running. `None` if stopped.
    fn play(
        &self,
        game: Game,
        fixture: Fixture,
        worker: usize,
        clients: &mut [Option<Client<'a>>],
    ) -> Option<Played> {
        let Settings { conditions, entrants, .. } = self.settings;
        for (entrant, color) in fixture.players.into_iter().zip(Color::ALL) {
            if clients[entrant].is_none() {
                match self.start(entrant, worker) {
                    Ok(client) => clients[entrant] = Some(client),
                    Err(error) => {
                        let failure =
                            error.downcast().unwrap_or_else(|error| Failure::Crash(format!("{error:#}")));
                        let ending = Ending::of_failure(color, &failure);
                        return ending.map(|ending| Played { game, notes: Vec::new(), ending });
                    }
                }
            }
        }
        let mut seated = fixture.players.map(|entrant| clients[entrant].take());
        let sides = fixture.players.map(|entrant| &entrants[entrant]);
        let played =
            referee::play(game, sides, &mut seated.iter_mut().flatten().collect::<Vec<_>>(), conditions);
        for (entrant, client) in fixture.players.into_iter().zip(seated.into_iter().flatten()) {
            clients[entrant] = Some(client);
        }
        if let Some(Played { ending: Ending::Forfeit { loser, .. }, .. }) = played {
            clients[fixture.players[loser.index()]] = None;
        }
        played
    }
}
