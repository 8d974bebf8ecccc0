//! Everything that the bot decides, from the messages that it hears and the time.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::chat::{Request, Topic};
use super::clock::Lag;
use super::lobby::{Lobby, Response};
use super::outbox::Outbox;
use super::outcome::{Finished, Tally};
use super::policy::{Policy, Wishes};
use super::table::Table;
use super::thinker::{Thinker, Work};
use crate::playtak::Name;
use crate::playtak::history::Api;
use crate::playtak::wire::{Command, Fault, GameEvent, Heard, Message, Start};

/// Without a game or another request, the seek goes back to the operator's after this long.
const WISHES_LAST: Duration = Duration::from_secs(300);
/// The first stone goes in a corner or near one, and nobody wants to wait for that.
const LONGEST_FIRST_MOVE: Duration = Duration::from_secs(2);

/// What the operator is told.
pub enum Event {
    LoggedIn(Name),
    /// With the wait before the next try.
    Disconnected(String, Duration),
    /// The bot was asked to stop, and has a game in hand.
    Finishing,
    Finished(Box<Finished>, Tally),
}

pub struct Player {
    policy: Policy,
    thinker: Thinker,
    /// The game, the search and the table's revision that the thinker was last given.
    thinking: Option<(u64, (Work, u64))>,
    /// Tells how a game ended while we were away.
    history: Option<Api>,
    /// Ours, once the session is ready.
    name: Option<Name>,
    lobby: Lobby,
    table: Option<Table>,
    wishes: Option<(Wishes, Instant)>,
    last_opponent: Option<Name>,
    lag: Lag,
    tally: Tally,
    is_leaving: bool,
    /// Until then, a game may still start from a seek or an acceptance that was on its way.
    lingers_until: Option<Instant>,
    pub outbox: Outbox,
    pub events: Vec<Event>,
}

impl Player {
    pub fn new(policy: Policy, thinker: Thinker, history: Option<Api>) -> Self {
        Self {
            policy,
            thinker,
            thinking: None,
            history,
            name: None,
            lobby: Lobby::default(),
            table: None,
            wishes: None,
            last_opponent: None,
            lag: Lag::default(),
            tally: Tally::default(),
            is_leaving: false,
            lingers_until: None,
            outbox: Outbox::default(),
            events: Vec::new(),
        }
    }

    pub fn game(&self) -> Option<&Start> {
        self.table.as_ref().map(Table::start)
    }

    /// No more games are started.
    pub fn leave(&mut self, now: Instant) {
        if !std::mem::replace(&mut self.is_leaving, true) {
            if self.table.is_some() {
                self.events.push(Event::Finishing);
            } else if self.name.is_some() {
                self.lingers_until = Some(now + 2 * self.lag.worst() + Duration::from_millis(500));
            }
        }
    }

    pub fn is_done(&self, now: Instant) -> bool {
        self.is_leaving && self.table.is_none() && self.lingers_until.is_none_or(|time| now >= time)
    }

    pub fn on_disconnection(&mut self) {
        (self.name, self.lobby, self.thinking) = (None, Lobby::default(), None);
        self.thinker.cancel();
        self.outbox.clear();
        self.table.iter_mut().for_each(Table::on_disconnection);
    }

    /// Records the game in hand, of which the server will tell us no more.
    pub fn give_up_game(&mut self, now: Instant) {
        let Some(table) = self.table.take() else { return };
        let row = self.history.as_ref().and_then(|history| history.game(table.start().id));
        let stored = row.and_then(|row| Some((row.moves().ok()?, row.result()?)));
        self.record(table.finish_unseen(stored), now);
    }

    fn record(&mut self, game: Finished, now: Instant) {
        self.tally.add(&game);
        self.is_leaving |= self.policy.games.is_some_and(|games| self.tally.games() >= games);
        self.wishes.iter_mut().for_each(|(_, time)| *time = now);
        self.events.push(Event::Finished(Box::new(game), self.tally));
    }

    pub fn hear(&mut self, heard: Heard, now: Instant) -> Result<(), Fault> {
        match heard {
            Heard::Ready(name) => {
                self.events.push(Event::LoggedIn(name.clone()));
                self.name = Some(name);
                if self.table.as_mut().is_some_and(|table| !table.end_replay()) {
                    self.give_up_game(now);
                }
            }
            Heard::RoundTrip(time) => self.lag.add(time),
            Heard::Message(Message::SeekAdded(id, listing)) => self.lobby.add(id, listing),
            Heard::Message(Message::SeekRemoved(id)) => self.lobby.remove(id),
            Heard::Message(Message::Start(start)) => self.sit_down(start, now),
            Heard::Message(Message::Game(id, event)) => self.hear_of_game(id, &event, now)?,
            Heard::Message(Message::Tell(sender, text)) => self.answer(sender, &text, now),
            Heard::Message(Message::NotOk) => {
                self.lobby.on_refusal();
                if self.table.as_mut().is_some_and(Table::is_out_of_step) {
                    return Err(Fault::Lost("our move was refused".to_owned()));
                }
            }
            Heard::Message(_) => {}
        }
        Ok(())
    }

    fn sit_down(&mut self, start: Start, now: Instant) {
        self.lobby.on_game_start();
        // A server that has lost its database may give a new game an old id.
        let is_known = self.game().is_some_and(|game| game.id == start.id && game.players == start.players);
        if !is_known {
            self.give_up_game(now);
            let opponent = start.players[(!start.color).index()].clone();
            self.wishes.take_if(|(wishes, _)| wishes.player != opponent);
            let level = self.policy.level_for(&start.terms, self.wishes.as_ref().map(|(wishes, _)| wishes));
            if self.last_opponent.replace(opponent.clone()).as_ref() != Some(&opponent) {
                let greeting =
                    format!("Good luck! I am playing at level {level} of 10. Tell me help for more.");
                self.outbox.send(Command::Tell(opponent, greeting), now);
            }
            self.table = Some(Table::new(start, level, now));
        }
        if self.name.is_none() {
            self.table.iter_mut().for_each(Table::begin_replay);
        }
    }

    fn hear_of_game(&mut self, id: u64, event: &GameEvent, now: Instant) -> Result<(), Fault> {
        let Some(mut table) = self.table.take_if(|table| table.start().id == id) else { return Ok(()) };
        match event {
            GameEvent::Over(result) => self.record(table.finish(*result), now),
            GameEvent::Abandoned(quitter) => self.record(table.abandon(quitter), now),
            _ if table.is_ambiguous(event) => {
                self.table = Some(table);
                return Err(Fault::Lost("an undo crossed our move".to_owned()));
            }
            _ => {
                table.hear(event, now).into_iter().for_each(|round_trip| self.lag.add(round_trip));
                self.table = Some(table);
            }
        }
        Ok(())
    }

    fn answer(&mut self, sender: Name, text: &str, now: Instant) {
        let Some(request) = Request::parse(text, self.name.as_ref()) else { return };
        // A request past the limit is not obeyed either, or it could make us post seeks without end.
        if self.name.as_ref() != Some(&sender) && self.outbox.may_tell(&sender, now) {
            let reply = self.obey(&sender, &request, now).unwrap_or_else(|refusal| refusal);
            self.outbox.send(Command::Tell(sender, reply), now);
        }
    }

    fn obey(&mut self, sender: &Name, request: &Request, now: Instant) -> Result<String, String> {
        let has_other_opponent = match &self.table {
            Some(table) => table.opponent() != sender,
            None => self.policy.filter.opponent.as_ref().is_some_and(|opponent| opponent != sender),
        };
        if request.topic != Topic::Help && has_other_opponent {
            return Err("Sorry, I am busy with someone else.".to_owned());
        }
        let table = self.table.as_mut().filter(|_| request.topic == Topic::Level);
        if let Some(table) = table.as_ref().filter(|table| !table.start().terms.is_friendly()) {
            return Err(format!("The level of a rated game cannot be changed. It is {}.", table.level));
        }
        let earlier = self.wishes.clone().map(|(wishes, _)| wishes).filter(|wishes| wishes.player == *sender);
        let mut wishes = earlier.unwrap_or_else(|| Wishes::none(sender.clone()));
        request.grant(&self.policy, &mut wishes)?;
        let level = wishes.level.unwrap_or(self.policy.level);
        let reply = match (table, self.policy.seek_with(Some(&wishes))) {
            (Some(table), _) => {
                table.level = level;
                format!("I am now playing at level {level}.")
            }
            (None, Some(seek)) => {
                let color = seek.color.map(|ours| format!(", and you are {}", !ours)).unwrap_or_default();
                format!("My next seek is {}, at level {level}{color}.", seek.terms)
            }
            (None, None) => format!("I will play your next unrated game at level {level}."),
        };
        self.wishes = Some((wishes, now));
        Ok(reply)
    }

    /// Called when all that has arrived has been heard.
    pub fn act(&mut self, now: Instant) {
        let Some(name) = self.name.clone() else { return };
        match self.table.as_mut().map(|table| table.act(now)) {
            // The reason for a resignation is given however much we have said.
            Some(commands) if matches!(commands[..], [_, Command::Resign(_)]) => {
                commands.into_iter().for_each(|command| self.outbox.insist(command, now))
            }
            Some(commands) => commands.into_iter().for_each(|command| self.outbox.send(command, now)),
            None => self.look_for_game(&name, now),
        }
        self.steer_thinker(now);
    }

    /// Waits for the search that the last `act` wanted, and takes its answer.
    pub async fn think(&mut self) -> Result<()> {
        let (answer, now) = (self.thinker.answer().await?, Instant::now());
        if let Some(command) = answer.and_then(|answer| self.table.as_mut()?.take(answer, now)) {
            self.outbox.send(command, now);
        }
        Ok(())
    }

    fn steer_thinker(&mut self, now: Instant) {
        let table = self.table.as_ref();
        let wanted = table.and_then(|table| Some((table.start().id, table.work(self.policy.ponder, now)?)));
        if std::mem::replace(&mut self.thinking, wanted) == wanted {
            return;
        }
        match table.zip(wanted).and_then(|(table, (_, (work, _)))| table.job(work, &self.lag, now)) {
            Some(job) => {
                let limits = [self.policy.longest_move, job.game.in_swap().then_some(LONGEST_FIRST_MOVE)];
                let limit = limits.into_iter().flatten().min().filter(|_| job.work == Work::Reply);
                self.thinker.begin(job, limit);
            }
            None => self.thinker.cancel(),
        }
    }

    fn look_for_game(&mut self, name: &Name, now: Instant) {
        self.wishes.take_if(|&mut (_, time)| now - time > WISHES_LAST);
        let seek = self.policy.seek_with(self.wishes.as_ref().map(|(wishes, _)| wishes));
        let takes_open = seek.is_none();
        if let Some(command) = self.lobby.post(seek.filter(|_| !self.is_leaving), name, now) {
            self.outbox.send(command, now);
        }
        if self.is_leaving {
            return;
        }
        match self.lobby.respond(&self.policy.filter, takes_open, name, now) {
            Some(Response::Accept(id)) => self.outbox.send(Command::Accept(id), now),
            Some(Response::Decline(seeker, reason)) => {
                self.outbox.send(Command::Tell(seeker, format!("Sorry, I must decline: {reason}.")), now);
            }
            None => {}
        }
    }
}
