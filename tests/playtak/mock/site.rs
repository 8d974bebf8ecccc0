//! The game server's side of the protocol, for one client. It sends what the real ones send, in their order.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use waystone::{Color, Move};

use super::seek::Seek;
use super::table::Table;

pub const BOT: &str = "StoneBot";
pub const PASSWORD: &str = "open-sesame";
pub const OPPONENT: &str = "alice";

pub struct Site {
    /// Every line from the bot.
    pub heard: Vec<String>,
    /// The number of the connection that is being served.
    pub client: Option<u32>,
    pub connections: u32,
    pub outbox: Vec<String>,
    /// The present connection carries nothing, and does not close.
    pub is_silent: bool,
    /// The most that a line takes, one way.
    pub lag: Duration,
    pub rng: ChaCha8Rng,
    pub seek: Option<Seek>,
    pub opponents_seeks: Vec<Seek>,
    pub table: Option<Table>,
    /// As the history API has them.
    pub rows: Vec<Value>,
    pub illegal_moves: u32,
    pub time_losses: u32,
    /// The newest protocol that this server has, from 2 to 4.
    pub newest_version: u32,
    /// How long the server stalls at each of the next pings.
    pub late_pings: VecDeque<Duration>,
    /// The bot's moves are heard, and not yet played.
    pub holds_moves: bool,
    /// So many logins are refused, whatever the password.
    pub throttled_logins: u32,
    /// The present connection is about to be closed with the code for that.
    pub is_kicked: bool,
    /// Of the bot, while it is logged in.
    name: Option<String>,
    guest_tokens: Vec<String>,
    /// The newest protocol that both sides have.
    version: u32,
}

impl Default for Site {
    fn default() -> Self {
        Self {
            heard: Vec::new(),
            client: None,
            connections: 0,
            outbox: Vec::new(),
            is_silent: false,
            lag: Duration::ZERO,
            rng: ChaCha8Rng::seed_from_u64(1),
            seek: None,
            opponents_seeks: Vec::new(),
            table: None,
            rows: Vec::new(),
            illegal_moves: 0,
            time_losses: 0,
            name: None,
            guest_tokens: Vec::new(),
            version: 0,
            newest_version: 2,
            late_pings: VecDeque::new(),
            holds_moves: false,
            throttled_logins: 0,
            is_kicked: false,
        }
    }
}

impl Site {
    pub fn connect(&mut self) -> u32 {
        self.cut();
        self.connections += 1;
        self.client = Some(self.connections);
        self.outbox.extend(["Welcome!", "Login or Register"].map(str::to_owned));
        self.connections
    }

    pub fn cut(&mut self) {
        (self.client, self.name, self.seek) = (None, None, None);
        (self.is_silent, self.is_kicked, self.version) = (false, false, 0);
        self.outbox.clear();
    }

    pub fn arrival(&mut self) -> Instant {
        Instant::now() + self.lag.mul_f64(self.rng.random())
    }

    pub fn is_logged_in(&self) -> bool {
        self.name.is_some()
    }

    pub fn send(&mut self, line: impl ToString) {
        if self.name.is_some() && !self.is_silent {
            self.outbox.push(line.to_string());
        }
    }

    pub fn receive(&mut self, line: &str) {
        if self.is_silent {
            return;
        }
        self.heard.push(line.to_owned());
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        if word == "PING" {
            std::thread::sleep(self.late_pings.pop_front().unwrap_or_default());
        }
        let is_in_game = self.table.as_ref().is_some_and(|table| word == format!("Game#{}", table.id));
        let answer = match (word, self.name.clone()) {
            ("PING", _) | ("Client", None) => Some("OK".to_owned()),
            ("Protocol", None) => {
                self.version = self.newest_version.min(rest.parse().unwrap());
                Some("OK".to_owned())
            }
            ("Login", None) if self.throttled_logins > 0 => {
                self.throttled_logins -= 1;
                Some("Authentication failure".to_owned())
            }
            ("Login", None) if self.version >= 2 => self.log_in(rest),
            ("quit", _) => None,
            ("Seek", Some(name)) if self.table.is_none() => self.post_seek(&name, rest),
            ("Accept", Some(_)) if self.table.is_none() => self.accept_opponents_seek(rest),
            ("Tell", Some(_)) => rest.split_once(' ').map(|(name, text)| format!("Told <{name}> {text}")),
            (_, Some(_)) if is_in_game && self.holds_moves => None,
            (_, Some(_)) if is_in_game => self.act(true, rest),
            _ => Some("NOK".to_owned()),
        };
        self.outbox.extend(answer);
    }

    fn log_in(&mut self, credentials: &str) -> Option<String> {
        if let Some(token) = credentials.strip_prefix("Guest ") {
            let is_token = token.len() == 20 && token.bytes().all(|byte| byte.is_ascii_lowercase());
            let known = self.guest_tokens.iter().position(|known| is_token && known == token);
            let number = known.unwrap_or(self.guest_tokens.len()) + 1;
            self.guest_tokens.push(token.to_owned());
            self.name = Some(format!("Guest{number}"));
            self.resume();
            self.send(format!("Welcome Guest{number}!"));
        } else if credentials == format!("{BOT} {PASSWORD}") {
            self.name = Some(BOT.to_owned());
            self.send(format!("Welcome {BOT}!"));
            self.resume();
        } else {
            return Some("Authentication failure".to_owned());
        }
        (0..self.opponents_seeks.len()).for_each(|index| self.list_opponents_seek(index));
        self.send("Online 2");
        Some(format!("OnlinePlayers [\"{OPPONENT}\"]"))
    }

    fn resume(&mut self) {
        let table = self.table.as_mut().filter(|table| Some(&table.bot_name) == self.name.as_ref());
        self.outbox.extend(table.map(|table| table.resume(self.version)).unwrap_or_default());
    }

    fn post_seek(&mut self, name: &str, fields: &str) -> Option<String> {
        self.remove_seek();
        self.seek = Some(Seek::read(fields, self.newest_version)).filter(|_| fields != "0 0 0");
        Some(format!("Seek new 1 {name} {}", self.seek.as_ref()?.listing(self.version)))
    }

    fn remove_seek(&mut self) -> Option<Seek> {
        let seek = self.seek.take()?;
        self.send(format!("Seek remove 1 {} {}", self.name.as_ref()?, seek.listing(self.version)));
        Some(seek)
    }

    /// The opponent posts a seek.
    pub fn offer(&mut self, fields: &str) {
        self.opponents_seeks.push(Seek::read(fields, self.newest_version));
        self.list_opponents_seek(self.opponents_seeks.len() - 1);
    }

    fn list_opponents_seek(&mut self, index: usize) {
        let seek = &self.opponents_seeks[index];
        if !seek.is_double || self.version >= 4 {
            self.send(format!("Seek new {} {OPPONENT} {}", index + 100, seek.listing(self.version)));
        }
    }

    fn accept_opponents_seek(&mut self, id: &str) -> Option<String> {
        let seek = self.opponents_seeks[id.parse::<usize>().unwrap() - 100].clone();
        self.remove_seek();
        self.start(seek, false);
        None
    }

    pub fn has_seek_for_opponent(&self) -> bool {
        self.seek.as_ref().is_some_and(|seek| ["0", OPPONENT].contains(&&*seek.opponent))
    }

    /// The opponent accepts the bot's seek.
    pub fn accept(&mut self) {
        let seek = self.remove_seek().unwrap();
        self.start(seek, true);
    }

    pub fn start(&mut self, seek: Seek, is_bots_seek: bool) {
        let seeker = match &*seek.color {
            "W" => Color::White,
            "B" => Color::Black,
            _ => *[Color::White, Color::Black].choose(&mut self.rng).unwrap(),
        };
        let color = if is_bots_seek { seeker } else { !seeker };
        let table = Table::new(self.rows.len() + 1, self.name.clone().unwrap(), color, seek);
        self.send(table.start_line(self.version));
        self.table = Some(table);
    }

    /// One player's command in the game. Returns the last line of the answer.
    fn act(&mut self, by_bot: bool, command: &str) -> Option<String> {
        let table = self.table.as_mut().unwrap();
        let answer = table.act(by_bot, command);
        self.illegal_moves += u32::from(answer.is_err());
        self.flush_table();
        match answer {
            Ok(()) => (command != "Resign").then(|| "OK".to_owned()),
            Err(cause) => {
                self.send("NOK");
                Some(format!("Error:{cause}"))
            }
        }
    }

    pub fn opponent(&mut self, command: &str) {
        self.act(false, command);
    }

    pub fn play(&mut self, mv: &str) {
        self.opponent(&mv.parse::<Move>().unwrap().to_wire());
    }

    pub fn play_at_random(&mut self) {
        let moves = self.table.as_ref().unwrap().game.legal_moves();
        let mv = moves.choose(&mut self.rng).unwrap().to_wire();
        self.opponent(&mv);
    }

    /// Makes moves for both sides, as if the bot had made its own before a restart.
    pub fn force(&mut self, moves: &str) {
        let table = self.table.as_mut().unwrap();
        for mv in moves.split(' ') {
            table.act(table.is_bots_turn(), &mv.parse::<Move>().unwrap().to_wire()).unwrap();
        }
        self.flush_table();
    }

    pub fn abandon(&mut self) {
        self.table.as_mut().unwrap().abandon();
        self.flush_table();
    }

    /// Ends the game if a clock has run out.
    pub fn watch_clocks(&mut self) {
        self.table.iter_mut().for_each(Table::run_clock);
        self.flush_table();
    }

    fn flush_table(&mut self) {
        let Some(table) = &mut self.table else { return };
        std::mem::take(&mut table.to_bot).into_iter().for_each(|line| self.send(line));
        if let Some(table) = self.table.take_if(|table| table.result.is_some()) {
            self.time_losses += u32::from(table.has_bot_lost_on_time());
            self.rows.push(table.row());
        }
    }

    pub fn plies(&self) -> usize {
        self.table.as_ref().map_or(0, |table| table.game.moves().len())
    }

    pub fn is_opponents_turn(&self) -> bool {
        self.table.as_ref().is_some_and(|table| !table.is_bots_turn())
    }
}
