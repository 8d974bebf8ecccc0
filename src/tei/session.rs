//! The side of a session that its transport sees. It never waits for a search.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::inbox::{Command, Inbox};
use super::info::Output;
use super::interpreter::Interpreter;
use super::{Profile, first_word};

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
        let (name, arguments) = first_word(line.trim_start_matches('\u{feff}'));
        match name {
            _ if line.len() > MAX_LINE_BYTES => self.inbox.push(Command::Overlong { name: name.to_owned() }),
            "" => {}
            "stop" => self.inbox.stop_searches(),
            "isready" if self.inbox.is_searching_else_queue_ready() => self.output.line("readyok"),
            "isready" => {}
            "quit" => {
                self.inbox.stop_searches();
                self.inbox.close();
            }
            "go" => self.inbox.push_go(arguments),
            _ => self.inbox.push(Command::Other { name: name.to_owned(), arguments: arguments.to_owned() }),
        }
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
