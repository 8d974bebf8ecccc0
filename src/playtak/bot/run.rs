//! Keeps the bot connected.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::player::Player;
use super::thinker::Thinker;
use super::{Finished, Policy, Tally};
use crate::engine::Stop;
use crate::play::Duel;
use crate::playtak::Name;
use crate::playtak::history::Api;
use crate::playtak::wire::{Bell, Fault, GameEvent, Heard, Message, Server, Session, Start};

/// How often timers and the stop flag are looked at when nothing happens.
const TICK: Duration = Duration::from_millis(100);
/// A connection that lasts this long was no failure, and the waits start again from the shortest.
const STEADY: Duration = Duration::from_secs(30);

/// What the operator is told.
pub enum Event {
    LoggedIn(Name),
    /// With the wait before the next try.
    Disconnected(String, Duration),
    /// The bot was asked to stop, and has a game in hand.
    Finishing,
    Finished(Box<Finished>, Tally),
}

pub struct Bot {
    pub server: Server,
    pub policy: Policy,
    /// For its engine.
    pub duel: Duel,
    pub history: Option<Api>,
}

impl Bot {
    /// Plays until the policy's games are done or, once `stop` is set, until the game in hand ends.
    pub fn run(self, stop: &Stop, mut tell: impl FnMut(Event) -> Result<()>) -> Result<()> {
        let bell = Bell::new();
        let player = Player::new(self.policy, Thinker::start(self.duel, bell.ringer())?, self.history);
        let mut run =
            Run { player, bell, stop, tell: &mut tell, failures: 0, last_ready: None, has_moved: false };
        let ending = run.stay_connected(&self.server);
        run.player.give_up_game(Instant::now());
        ending.and(run.report())
    }
}

struct Run<'a> {
    player: Player,
    bell: Bell,
    stop: &'a Stop,
    tell: &'a mut dyn FnMut(Event) -> Result<()>,
    /// Connections in a row that came to nothing.
    failures: u32,
    last_ready: Option<Instant>,
    /// Whether the server has taken a move on this connection.
    has_moved: bool,
}

impl Run<'_> {
    fn stay_connected(&mut self, server: &Server) -> Result<()> {
        loop {
            let opened = Instant::now();
            let Err(error) = self.converse(server) else { return Ok(()) };
            self.player.on_disconnection();
            let cause = match error.downcast::<Fault>()? {
                Fault::Lost(cause) => cause,
                Fault::Unsuitable(cause) if self.last_ready.is_some() => cause,
                fault => return Err(anyhow!("{}: {fault}", server.address)),
            };
            if std::mem::take(&mut self.has_moved)
                || self.last_ready.is_some_and(|time| time > opened + STEADY)
            {
                self.failures = 0;
            }
            let away = self.last_ready.map_or(Duration::ZERO, |time| time.elapsed());
            let is_game_held = self.player.game().is_some_and(|game| away < holding_time(game));
            let wait = wait(self.failures, is_game_held).mul_f64(rand::random_range(0.8..1.0));
            self.failures += 1;
            self.player.events.push(Event::Disconnected(format!("{}: {cause}", server.address), wait));
            let until = Instant::now() + wait;
            while Instant::now() < until {
                self.report()?;
                if self.player.is_done(Instant::now()) || (self.stop.is_stopped() && !is_game_held) {
                    return Ok(());
                }
                self.bell.wait(TICK.min(until.saturating_duration_since(Instant::now())));
            }
        }
    }

    /// One connection, until the bot is done. A `Fault` is the connection's, and any other error is ours.
    fn converse(&mut self, server: &Server) -> Result<()> {
        let mut session = Session::open(server, self.bell.ringer())?;
        loop {
            while let Some(heard) = session.receive()? {
                self.has_moved |= matches!(heard, Heard::Message(Message::Game(_, GameEvent::Clocks(_))))
                    && session.is_ready();
                self.player.hear(heard, Instant::now())?;
            }
            // A game is on disk before the next is sought.
            self.report()?;
            self.player.act(Instant::now())?;
            if session.is_ready() {
                self.last_ready = Some(Instant::now());
                self.player.commands.drain(..).try_for_each(|command| session.send(&command))?;
            }
            if self.player.is_done(Instant::now()) {
                session.quit();
                return Ok(());
            }
            self.bell.wait(self.player.time_left(Instant::now()).map_or(TICK, |left| left.min(TICK)));
        }
    }

    /// Passes on a wish to stop, and what has happened.
    fn report(&mut self) -> Result<()> {
        if self.stop.is_stopped() {
            self.player.leave(Instant::now());
        }
        self.player.events.drain(..).try_for_each(&mut *self.tell)
    }
}

/// How long the server may keep a game for us: its limit, after the time it takes to miss our pings.
fn holding_time(game: &Start) -> Duration {
    Duration::from_secs(90 + if game.terms.tournament { 900 } else { 120 })
}

/// It doubles, but stays short while our clock may be running.
fn wait(failures: u32, is_game_held: bool) -> Duration {
    let (shortest, longest) = if is_game_held { (250, 8000) } else { (1000, 120_000) };
    Duration::from_millis((shortest << failures.min(16)).min(longest))
}

#[cfg(test)]
mod tests {
    use super::wait;

    #[test]
    fn waits_double_up_to_a_limit() {
        let waits =
            |is_game_held| [0, 1, 2, 9, u32::MAX].map(|failures| wait(failures, is_game_held).as_millis());
        assert_eq!(waits(false), [1000, 2000, 4000, 120_000, 120_000]);
        assert_eq!(waits(true), [250, 500, 1000, 8000, 8000]);
    }
}
