//! An inbox and an interpreter joined by a thread. Its transport never waits for a search.

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Inbox, Interpreter, Profile};
use crate::engine::Stop;

/// One client's conversation with its own engine. Commands are obeyed in order on another thread;
/// only `stop`, `isready` and `quit` overtake a search. Dropping the session abandons its work.
pub struct Session {
    shared: Arc<Shared>,
    interpreter: Option<JoinHandle<()>>,
}

type Emit = dyn Fn(&str) -> io::Result<()> + Send + Sync;

struct Shared {
    inbox: Mutex<Inbox>,
    changed: Condvar,
    emit: Box<Emit>,
}

impl Session {
    /// `emit` is given each line of output, without a line ending. If it fails, the search ends.
    pub fn start(
        profile: Profile,
        emit: impl Fn(&str) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        Self::start_metered(profile, |_, _| Ok(()), emit)
    }

    /// `meter` may refuse the megabytes of hash and the threads that the engine is about to have. It is told
    /// the former ones again if the engine refuses them, and is dropped after the engine.
    pub fn start_metered(
        profile: Profile,
        meter: impl FnMut(usize, usize) -> Result<(), String> + Send + 'static,
        emit: impl Fn(&str) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let shared =
            Arc::new(Shared { inbox: Mutex::default(), changed: Condvar::new(), emit: Box::new(emit) });
        let theirs = shared.clone();
        let interpret = move || theirs.serve(Interpreter::with(profile, Box::new(meter)));
        let interpreter = thread::Builder::new().name("tei".to_owned()).spawn(interpret)?;
        Ok(Self { shared, interpreter: Some(interpreter) })
    }

    pub fn receive(&self, line: &str) {
        let readies = self.shared.change(|inbox| {
            inbox.receive(line);
            inbox.take_readies()
        });
        self.shared.send_readies(readies);
    }

    /// How many commands wait for the engine.
    pub fn backlog(&self) -> usize {
        self.shared.inbox().backlog()
    }

    /// False once the client has quit or can no longer be written to.
    pub fn is_open(&self) -> bool {
        !self.shared.inbox().is_closed()
    }

    /// For the end of input: obeys what is waiting, but stops the searches that have no limit.
    pub fn finish(mut self) {
        self.shared.change(Inbox::close);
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
        self.shared.change(Inbox::abandon);
        self.join();
    }
}

impl Shared {
    fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut Inbox) -> T) -> T {
        let value = change(&mut self.inbox());
        self.changed.notify_all();
        value
    }

    fn send(&self, line: &str) {
        if (self.emit)(line).is_err() {
            self.change(Inbox::abandon);
        }
    }

    fn send_readies(&self, count: usize) {
        (0..count).for_each(|_| self.send("readyok"));
    }

    fn serve(&self, mut interpreter: Interpreter) {
        while let Some((line, stop, readies)) = self.wait_for_line() {
            self.send_readies(readies);
            if let Some(best) = interpreter.obey(&line, &stop, |line| self.send(line)) {
                self.hold(best.hold);
                self.send(&best.line);
            }
        }
    }

    /// `None` ends the session.
    fn wait_for_line(&self) -> Option<(String, Stop, usize)> {
        let mut inbox = self.inbox();
        loop {
            if let Some((line, stop)) = inbox.next_line() {
                return Some((line, stop, inbox.take_readies()));
            } else if inbox.is_closed() {
                return None;
            }
            inbox = self.changed.wait(inbox).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn hold(&self, longest: Duration) {
        drop(self.changed.wait_timeout_while(self.inbox(), longest, |inbox| inbox.is_listening()));
    }
}
