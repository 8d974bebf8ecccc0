//! One connection: it logs in, pings, and notices when the line is dead.

use std::time::{Duration, Instant};

use tokio::time::timeout_at;

use super::link::Link;
use super::{Account, Address, Command, Fault, Message, Trust};
use crate::playtak::Name;

/// The server drops a client that has not pinged for a minute, even if it is moving.
const PING_INTERVAL: Duration = Duration::from_secs(10);

/// What it takes to open a session.
pub struct Server {
    pub address: Address,
    pub account: Account,
    pub trust: Trust,
    /// How long the server may take to answer.
    pub timeout: Duration,
}

pub enum Heard {
    /// We are logged in under this name, and any game to be resumed has been sent.
    Ready(Name),
    RoundTrip(Duration),
    Message(Message),
}

enum Stage {
    Greeting,
    LoggingIn,
    /// A resumed game comes before a guest's welcome and after anyone else's. Either way it comes
    /// before the answer to a ping that follows the welcome.
    CatchingUp(Name),
    Ready,
}

pub struct Session<'a> {
    server: &'a Server,
    link: Link,
    unsent: Vec<String>,
    stage: Stage,
    /// When we last sent something that must be answered, and whether it has been.
    asked: Instant,
    is_answered: bool,
}

impl<'a> Session<'a> {
    pub async fn open(server: &'a Server) -> Result<Self, Fault> {
        // The WebSocket library traces every frame, and one holds the password.
        log::set_max_level(log::max_level().min(log::LevelFilter::Debug));
        let link = Link::open(&server.address, &server.trust, server.timeout).await?;
        Ok(Self {
            server,
            link,
            unsent: Vec::new(),
            stage: Stage::Greeting,
            asked: Instant::now(),
            is_answered: false,
        })
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.stage, Stage::Ready)
    }

    /// Waits for a line, or until a ping is due. Nothing is lost if the future is dropped.
    pub async fn receive(&mut self) -> Result<Option<Heard>, Fault> {
        let timeout = self.server.timeout;
        let due = self.asked + if self.is_answered { PING_INTERVAL.min(timeout) } else { timeout };
        let Ok(line) = timeout_at(due.into(), self.link.receive()).await else {
            if !self.is_answered {
                return Err(Fault::Lost(format!("no answer in {} s", timeout.as_secs_f64())));
            }
            self.ping();
            return Ok(None);
        };
        let line = line?;
        log::debug!("< {}", line.escape_debug());
        Message::parse(&line).map_or(Ok(None), |message| self.handle(message))
    }

    fn handle(&mut self, message: Message) -> Result<Option<Heard>, Fault> {
        let name = || self.server.account.name();
        match (message, &self.stage) {
            (Message::LoginPrompt, Stage::Greeting) => {
                self.say(concat!("Client Waystone-", env!("CARGO_PKG_VERSION")));
                self.say("Protocol 4");
                // Not by `say`, which would log the password.
                self.unsent.push(self.server.account.login_line());
                (self.stage, self.asked) = (Stage::LoggingIn, Instant::now());
            }
            (Message::LoginRefused, Stage::LoggingIn) => return Err(Fault::LoginRefused(name())),
            (Message::NotOk, Stage::LoggingIn) => {
                let advice = "an account's name has 4 to 16 characters, and starts with a letter";
                return Err(Fault::Unsuitable(format!(
                    "the login as {} was not understood; {advice}",
                    name()
                )));
            }
            (Message::LoggedInElsewhere, _) => {
                return Err(Fault::Refused(format!("{} has logged in from somewhere else", name())));
            }
            (Message::Welcome(name), Stage::LoggingIn) => {
                self.stage = Stage::CatchingUp(name);
                self.ping();
            }
            (Message::Ok, Stage::CatchingUp(name)) => {
                let heard = Heard::Ready(name.clone());
                self.stage = Stage::Ready;
                // That answer queued behind the lobby's lists, so it takes another to measure the lag.
                self.ping();
                return Ok(Some(heard));
            }
            (Message::Ok, Stage::Ready) if !self.is_answered => {
                self.is_answered = true;
                return Ok(Some(Heard::RoundTrip(self.asked.elapsed())));
            }
            (message, _) => return Ok(Some(Heard::Message(message))),
        }
        Ok(None)
    }

    fn ping(&mut self) {
        (self.asked, self.is_answered) = (Instant::now(), false);
        self.say("PING");
    }

    fn say(&mut self, line: &str) {
        log::debug!("> {line}");
        self.unsent.push(line.to_owned());
    }

    /// Sends the session's own lines, and then these. It must follow every `receive`.
    pub async fn send(&mut self, commands: Vec<Command>) -> Result<(), Fault> {
        if !self.unsent.is_empty() {
            self.asked = Instant::now();
        }
        commands.iter().for_each(|command| self.say(&command.to_string()));
        for line in self.unsent.drain(..) {
            self.link.send(line, self.server.timeout).await?;
        }
        Ok(())
    }
}
