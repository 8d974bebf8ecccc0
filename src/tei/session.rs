//! The side of a session that its transport sees. It never waits for a search.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::go::Go;
use super::inbox::{Command, Inbox};
use super::info::Output;
use super::interpreter::Interpreter;
use super::{Profile, first_word};
use crate::engine::Stop;
use crate::notation::excerpt;

/// Longer lines are refused, so a transport need keep only one byte more than this.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// One client's conversation with its own engine. Commands are obeyed in order on another thread;
/// only `stop`, `isready` and `quit` overtake a search. Dropping the session abandons its work.
pub struct Session {
    inbox: Arc<Inbox>,
    output: Output,
    interpreter: Option<JoinHandle<()>>,
}

impl Session {
    /// `emit` is given each line of output, without a line ending. If it fails, the search ends.
    pub fn start(
        profile: Profile,
        emit: impl Fn(&str) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let inbox = Arc::new(Inbox::default());
        let listener = inbox.clone();
        let output = Output::new(move |line| {
            if emit(line).is_err() {
                listener.abandon();
            }
        });
        let (commands, replies) = (inbox.clone(), output.clone());
        let interpret = move || Interpreter::new(profile, &commands, replies).run();
        let interpreter = thread::Builder::new().name("tei".to_owned()).spawn(interpret)?;
        Ok(Self { inbox, output, interpreter: Some(interpreter) })
    }

    pub fn receive(&self, line: &str) {
        // Windows shells put a byte order mark before piped text.
        let (first, mut rest) = first_word(line.trim_start_matches('\u{feff}'));
        if line.len() > MAX_LINE_BYTES {
            return self.refuse_overlong(first);
        }
        if first.is_empty() || self.dispatch(first, rest) {
            return;
        }
        self.inbox.push(Command::Fault(format!("`{}` is not a command", excerpt(first))));
        // The protocol has unknown words skipped, and the rest of the line read.
        while !rest.is_empty() {
            let (name, arguments) = first_word(rest);
            rest = if self.dispatch(name, arguments) { "" } else { arguments };
        }
    }

    /// False if `name` is no command.
    fn dispatch(&self, name: &str, arguments: &str) -> bool {
        match name {
            "tei" => self.inbox.push(Command::Tei),
            "setoption" => self.inbox.push(Command::SetOption(arguments.to_owned())),
            "teinewgame" => self.inbox.push(Command::NewGame(arguments.to_owned())),
            "position" => self.inbox.push(Command::Position(arguments.to_owned())),
            "go" => self.inbox.push(Command::Go(Box::new(Go::parse(arguments)), Stop::new())),
            "isready" => self.inbox.ask_if_ready(|| self.output.line("readyok")),
            "stop" => self.inbox.stop_searches(),
            "quit" => {
                self.inbox.stop_searches();
                self.inbox.close();
            }
            _ => return false,
        }
        true
    }

    fn refuse_overlong(&self, name: &str) {
        let cause = format!("{}: a line may have {MAX_LINE_BYTES} bytes", excerpt(name));
        self.inbox.push(Command::Fault(cause));
        // The former position must not be searched in place of this one, and every `go` gets an answer.
        match name {
            "position" => self.dispatch(name, ""),
            "go" => self.dispatch(name, "depth 1"),
            _ => false,
        };
    }

    /// How many commands wait for the engine.
    pub fn backlog(&self) -> usize {
        self.inbox.waiting()
    }

    /// False once the client has quit or can no longer be written to.
    pub fn is_open(&self) -> bool {
        !self.inbox.is_closed()
    }

    /// For the end of input: obeys what is waiting, but stops the searches that have no limit.
    pub fn finish(mut self) {
        self.inbox.close();
        self.join();
    }

    fn join(&mut self) {
        if let Some(interpreter) = self.interpreter.take() {
            let _ = interpreter.join();
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.inbox.abandon();
        self.join();
    }
}
