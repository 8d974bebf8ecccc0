//! Runs a whole match: plays the games on its workers, restarts engines, and records each result.

use std::fs::File;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Context, Result, ensure};

use super::archive::Archive;
use super::client::{Client, Failure};
use super::declarations::refuse_other_rules;
use super::entrant::{self, Player};
use super::played::{Ending, Played};
use super::process::Log;
use super::record::{self, Heading};
use super::referee::{self, Conditions};
use super::schedule::{Fixture, Schedule};
use super::settings::Settings;
use super::standings::Summary;
use crate::board::Color;
use crate::engine::Stop;
use crate::files;
use crate::game::Game;

/// The state of a match before its first game, and after each.
pub struct Progress<'a> {
    pub summary: &'a Summary,
    /// The games that it will have at its end.
    pub planned: u64,
    /// The round, the players and the result of the game that has just ended, on one line.
    pub headline: Option<&'a str>,
    pub forfeited: bool,
}

/// Plays until the games run out or only repeat, the SPRT has a verdict or `stop` is set. A verdict or a stop
/// drops the games under way.
///
/// An engine that cannot start or refuses its options is an error. Any later fault forfeits one game.
pub fn run(settings: &Settings, stop: &Stop, on_progress: &(dyn Fn(Progress) + Sync)) -> Result<Summary> {
    let schedule = Schedule::new(settings.format, settings.entrants.len())?;
    let players = &entrant::players(&settings.entrants)?;
    let rules = settings.conditions.rules;
    ensure!(settings.sprt.is_none() || players.len() == 2, "an SPRT needs exactly 2 engines");
    for (entrant, Player { name, .. }) in settings.entrants.iter().zip(players) {
        let refuse = |(option, value): &(String, String)| refuse_other_rules(option, value, &rules);
        entrant.options.iter().try_for_each(refuse).with_context(|| format!("engine {name}"))?;
    }
    let log = settings.log_file.as_deref().map(files::open_log).transpose()?.map(Arc::new);
    let over = Stop::new();
    let is_stopped = || stop.is_stopped() || over.is_stopped();
    let arena = Arena { settings, players, log, is_stopped: &is_stopped };
    let start = |(entrant, Player { name, .. }): (usize, &Player)| {
        arena.start(entrant, 0).map(Some).with_context(|| format!("engine {name}"))
    };
    let first_clients = players.iter().enumerate().map(start).collect::<Result<_>>()?;

    let archive = Archive::open(settings, players, schedule)?;
    let (event, planned) = (archive.event.clone(), archive.agenda.planned());
    let publish = |archive: &Archive, headline: Option<&str>, forfeited| {
        let summary = &archive.tally.summary(settings.sprt);
        on_progress(Progress { summary, planned, headline, forfeited });
        if summary.sprt.is_some_and(|sprt| sprt.verdict.is_some()) {
            over.stop();
        }
    };
    publish(&archive, None, false);
    let archive = Mutex::new(archive);
    let work = |worker: usize, clients: &mut _| -> Result<()> {
        let next_game = || if is_stopped() { Ok(None) } else { lock(&archive).next_game(rules) };
        while let Some((round, fixture, opening)) = next_game()? {
            let Some(played) = arena.play(opening, fixture, worker, clients) else { break };
            let heading = &Heading {
                event: &event,
                round,
                opening: fixture.opening,
                players: fixture.players.map(|entrant| &players[entrant]),
                controls: fixture.players.map(|entrant| settings.entrants[entrant].control()),
            };
            let archive = &mut *lock(&archive);
            if over.is_stopped() {
                break;
            }
            archive.add(&record::write(&played, heading), fixture)?;
            let forfeited = matches!(played.ending, Ending::Forfeit { .. });
            publish(archive, Some(&record::headline(heading, &played.ending)), forfeited);
        }
        Ok(())
    };
    let work_and_quit = |worker, mut clients: Vec<_>| {
        clients.resize_with(players.len(), || None);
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
    let Archive { tally, agenda, .. } = &*lock(&archive);
    Ok(Summary { ran_dry: agenda.ran_dry, ..tally.summary(settings.sprt) })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the workers share.
struct Arena<'a> {
    settings: &'a Settings,
    players: &'a [Player],
    log: Option<Arc<File>>,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Arena<'a> {
    fn start(&self, entrant: usize, worker: usize) -> Result<Client<'a>> {
        let log =
            Log { file: self.log.clone(), label: format!("{}#{}", self.players[entrant].name, worker + 1) };
        let Conditions { rules, timeout, .. } = self.settings.conditions;
        Client::start(&self.settings.entrants[entrant], rules, timeout, log, self.is_stopped)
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
                        let ending = referee::forfeit_by(color, &failure);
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
