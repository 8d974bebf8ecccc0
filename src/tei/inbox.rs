//! The commands that wait for the engine, shared by the thread that reads and the one that obeys.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::go::Go;
use crate::engine::Stop;

pub enum Command {
    Tei,
    IsReady,
    SetOption(String),
    NewGame(String),
    Position(String),
    Go(Box<Go>, Stop),
    /// Input that is only answered with this error.
    Fault(String),
}

#[derive(Default)]
pub struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Command>,
    running: Option<Running>,
    closed: bool,
}

struct Running {
    stop: Stop,
    has_limit: bool,
}

impl State {
    fn is_searching(&self) -> bool {
        self.running.as_ref().is_some_and(|running| !running.stop.is_stopped())
    }

    /// The handle of each search, running or waiting, and whether it has a limit.
    fn searches(&self) -> impl Iterator<Item = (&Stop, bool)> {
        let waiting = self.waiting.iter().filter_map(|command| match command {
            Command::Go(go, stop) => Some((stop, go.has_limit())),
            _ => None,
        });
        self.running.iter().map(|running| (&running.stop, running.has_limit)).chain(waiting)
    }
}

impl Inbox {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let value = change(&mut self.state());
        self.changed.notify_all();
        value
    }

    pub fn push(&self, command: Command) {
        self.change(|state| {
            if !state.closed {
                state.waiting.push_back(command);
            }
        });
    }

    /// During a search, `answer` is called at once; otherwise `isready` takes its turn.
    pub fn ask_if_ready(&self, answer: impl FnOnce()) {
        let mut state = self.state();
        if state.is_searching() {
            drop(state);
            answer();
        } else {
            state.waiting.push_back(Command::IsReady);
            self.changed.notify_all();
        }
    }

    /// Stops every search asked for so far, and no later one.
    pub fn stop_searches(&self) {
        self.change(|state| state.searches().for_each(|(stop, _)| stop.stop()));
    }

    /// No `stop` can come any more, so the searches that depend on one end now.
    pub fn close(&self) {
        self.change(|state| {
            state.closed = true;
            state.searches().filter(|&(_, has_limit)| !has_limit).for_each(|(stop, _)| stop.stop());
        });
    }

    pub fn abandon(&self) {
        self.change(|state| {
            state.closed = true;
            state.waiting.clear();
            state.searches().for_each(|(stop, _)| stop.stop());
        });
    }

    pub fn waiting(&self) -> usize {
        self.state().waiting.len()
    }

    pub fn is_closed(&self) -> bool {
        self.state().closed
    }

    /// Waits for the next command. The number counts the `isready`s that would otherwise wait behind
    /// the search that it starts. `None` ends the session.
    pub fn next(&self) -> Option<(Command, usize)> {
        let mut state = self.state();
        state.running = None;
        let idle = |state: &mut State| state.waiting.is_empty() && !state.closed;
        let mut state = self.changed.wait_while(state, idle).unwrap_or_else(PoisonError::into_inner);
        let command = state.waiting.pop_front()?;
        let queued = state.waiting.len();
        if let Command::Go(go, stop) = &command {
            state.running = Some(Running { stop: stop.clone(), has_limit: go.has_limit() });
            // With all input read, nobody is waiting for an answer, and a script's output keeps its order.
            if state.is_searching() && !state.closed {
                state.waiting.retain(|command| !matches!(command, Command::IsReady));
            }
        }
        Some((command, queued - state.waiting.len()))
    }

    /// Waits until the running search is stopped, input ends or `longest` has passed.
    pub fn hold(&self, longest: Duration) {
        drop(
            self.changed
                .wait_timeout_while(self.state(), longest, |state| state.is_searching() && !state.closed),
        );
    }
}
