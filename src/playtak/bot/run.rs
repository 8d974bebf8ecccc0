//! Keeps the bot connected.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use backon::{BackoffBuilder, ExponentialBuilder};
use futures_util::FutureExt;
use tokio::time::sleep;

use super::player::{Event, Player};
use super::policy::Policy;
use super::thinker::Thinker;
use crate::engine::Stop;
use crate::play::Duel;
use crate::playtak::history::Api;
use crate::playtak::wire::{Command, Fault, GameEvent, Heard, Message, Server, Session, Start};

/// How often timers and the stop flag are looked at when nothing happens.
const TICK: Duration = Duration::from_millis(100);
/// A connection that lasts this long was no failure, and the waits start again from the shortest.
const STEADY: Duration = Duration::from_secs(30);

/// The waits before connecting again. They stay short while our clock may be running.
const IN_A_GAME: ExponentialBuilder = doubling(Duration::from_millis(125), Duration::from_secs(4));
const BETWEEN_GAMES: ExponentialBuilder = doubling(Duration::from_millis(500), Duration::from_secs(60));
/// A password that has worked is tried again, slowly enough not to lock the account if it has been changed.
const AFTER_A_REFUSAL: ExponentialBuilder = doubling(Duration::from_secs(4), Duration::from_secs(300));

/// Jitter makes each wait up to twice as long.
const fn doubling(shortest: Duration, longest: Duration) -> ExponentialBuilder {
    ExponentialBuilder::new()
        .with_min_delay(shortest)
        .with_max_delay(longest)
        .with_jitter()
        .without_max_times()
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
        let player = Player::new(self.policy, Thinker::start(self.duel)?, self.history);
        let mut run = Run {
            player,
            stop,
            tell: &mut tell,
            failures: 0,
            refusals: 0,
            last_ready: None,
            has_moved: false,
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let ending = runtime.block_on(run.stay_connected(&self.server));
        run.player.give_up_game(Instant::now());
        ending.and(run.report())
    }
}

struct Run<'a> {
    player: Player,
    stop: &'a Stop,
    tell: &'a mut dyn FnMut(Event) -> Result<()>,
    /// Connections in a row that came to nothing.
    failures: usize,
    /// Logins since the last that worked.
    refusals: usize,
    last_ready: Option<Instant>,
    /// Whether the server has taken a move on this connection.
    has_moved: bool,
}

impl Run<'_> {
    async fn stay_connected(&mut self, server: &Server) -> Result<()> {
        loop {
            let opened = Instant::now();
            let Err(error) = self.converse(server).await else { return Ok(()) };
            self.player.on_disconnection();
            let fault = error.downcast::<Fault>()?;
            let cause = format!("{}: {fault}", server.address);
            match (&fault, self.last_ready) {
                (Fault::LoginRefused(_), None) => {
                    bail!("{cause}; check the password, and the name's capitals")
                }
                (Fault::Unsuitable(_), None) | (Fault::Refused(_), _) => bail!(cause),
                _ => {}
            }
            if std::mem::take(&mut self.has_moved)
                || self.last_ready.is_some_and(|time| time > opened + STEADY)
            {
                self.failures = 0;
            }
            let away = self.last_ready.map_or(Duration::ZERO, |time| time.elapsed());
            let is_game_held = self.player.game().is_some_and(|game| away < holding_time(game));
            let (waits, count) = match fault {
                Fault::LoginRefused(_) => (AFTER_A_REFUSAL, &mut self.refusals),
                _ if is_game_held => (IN_A_GAME, &mut self.failures),
                _ => (BETWEEN_GAMES, &mut self.failures),
            };
            let wait = waits.build().nth(*count).expect("the waits have no end");
            *count += 1;
            self.player.events.push(Event::Disconnected(cause, wait));
            let until = Instant::now() + wait;
            while Instant::now() < until {
                self.report()?;
                if self.player.is_done(Instant::now()) || (self.stop.is_stopped() && !is_game_held) {
                    return Ok(());
                }
                sleep(TICK.min(until - Instant::now())).await;
            }
        }
    }

    /// One connection, until the bot is done. A `Fault` is the connection's, and any other error is ours.
    async fn converse(&mut self, server: &Server) -> Result<()> {
        let mut session = Session::open(server).await?;
        loop {
            // The server is heard first, so that the answer of a search that it has overtaken is never taken.
            let mut arrived = tokio::select! {
                biased;
                heard = session.receive() => Some(heard),
                thought = self.player.think() => thought.map(|()| None)?,
                () = sleep(TICK) => None,
            };
            while let Some(heard) = arrived {
                if let Some(heard) = heard? {
                    self.has_moved |= matches!(heard, Heard::Message(Message::Game(_, GameEvent::Clocks(_))))
                        && session.is_ready();
                    self.player.hear(heard, Instant::now())?;
                }
                arrived = session.receive().now_or_never();
            }
            // A game is on disk before the next is sought.
            self.report()?;
            self.player.act(Instant::now());
            let mut commands = Vec::new();
            if session.is_ready() {
                (self.last_ready, self.refusals) = (Some(Instant::now()), 0);
                commands = self.player.outbox.take_due(Instant::now());
            }
            session.send(commands).await?;
            if self.player.is_done(Instant::now()) {
                let _ = session.send(vec![Command::Quit]).await;
                return Ok(());
            }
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
