//! One connection: it logs in, pings, and notices when the line is dead.

use std::time::{Duration, Instant};

use super::link::Link;
use super::{Account, Address, Command, Fault, Message, Ringer, Trust};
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
    stage: Stage,
    /// When we last sent something that must be answered, and whether it has been.
    asked: Instant,
    is_answered: bool,
}

impl<'a> Session<'a> {
    pub fn open(server: &'a Server, ringer: Ringer) -> Result<Self, Fault> {
        // The WebSocket library traces every frame, and one holds the password.
        log::set_max_level(log::max_level().min(log::LevelFilter::Debug));
        let link = Link::open(&server.address, &server.trust, server.timeout, ringer)?;
        Ok(Self { server, link, stage: Stage::Greeting, asked: Instant::now(), is_answered: false })
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.stage, Stage::Ready)
    }

    /// Never waits. It must be called often, as it also pings.
    pub fn receive(&mut self) -> Result<Option<Heard>, Fault> {
        while let Some(line) = self.link.receive()? {
            log::debug!("< {}", line.escape_debug());
            if let Some(message) = Message::parse(&line)
                && let Some(heard) = self.handle(message)?
            {
                return Ok(Some(heard));
            }
        }
        let (waited, timeout) = (self.asked.elapsed(), self.server.timeout);
        if !self.is_answered && waited > timeout {
            return Err(Fault::Lost(format!("no answer in {} s", timeout.as_secs_f64())));
        }
        if self.is_answered && waited > PING_INTERVAL.min(timeout) {
            self.ping()?;
        }
        Ok(None)
    }

    fn handle(&mut self, message: Message) -> Result<Option<Heard>, Fault> {
        let name = || self.server.account.name();
        match (message, &self.stage) {
            (Message::LoginPrompt, Stage::Greeting) => {
                self.send_line(concat!("Client Waystone-", env!("CARGO_PKG_VERSION")))?;
                self.send_line("Protocol 2")?;
                self.link.send(&self.server.account.login_line())?;
                (self.stage, self.asked) = (Stage::LoggingIn, Instant::now());
            }
            (Message::LoginRefused, Stage::LoggingIn) => {
                let advice = "check the password, and the name's capitals";
                return Err(Fault::Refused(format!("the login as {} was refused; {advice}", name())));
            }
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
                self.ping()?;
            }
            (Message::Ok, Stage::CatchingUp(name)) => {
                let heard = Heard::Ready(name.clone());
                self.stage = Stage::Ready;
                // That answer queued behind the lobby's lists, so it takes another to measure the lag.
                self.ping()?;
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

    fn ping(&mut self) -> Result<(), Fault> {
        (self.asked, self.is_answered) = (Instant::now(), false);
        self.send_line("PING")
    }

    pub fn send(&mut self, command: &Command) -> Result<(), Fault> {
        self.send_line(&command.to_string())
    }

    pub fn quit(mut self) {
        let _ = self.send_line("quit");
    }

    fn send_line(&mut self, line: &str) -> Result<(), Fault> {
        log::debug!("> {line}");
        self.link.send(line)
    }
}
