//! The lines that wait for the engine, and the commands that overtake a search.

use std::collections::VecDeque;

use super::command::{Command, Request};
use super::go::Go;
use crate::engine::Stop;

/// Keeps a client's lines in order while the [`Interpreter`](super::Interpreter) is busy. It never blocks.
///
/// After each [`receive`](Self::receive) and each [`next_line`](Self::next_line), the host sends `readyok`
/// as often as [`take_readies`](Self::take_readies) says.
#[derive(Debug, Default)]
pub struct Inbox {
    waiting: VecDeque<Waiting>,
    running: Option<Search>,
    closed: bool,
}

#[derive(Debug)]
enum Waiting {
    IsReady,
    Line(String, Option<Search>),
}

#[derive(Debug)]
struct Search {
    stop: Stop,
    has_limit: bool,
}

impl Inbox {
    /// An open inbox with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes one line from the client. `stop` ends every search asked for so far, and no later one.
    pub fn receive(&mut self, line: &str) {
        if self.closed {
            return;
        }
        let request = Request::parse(line);
        let overtakes = matches!(request.command, Some(Command::IsReady | Command::Stop | Command::Quit));
        if overtakes && request.fault.is_some() {
            self.waiting.push_back(Waiting::Line(request.first_word.to_owned(), None));
        }
        match request.command {
            Some(Command::IsReady) => self.waiting.push_back(Waiting::IsReady),
            Some(Command::Stop) => self.stop_searches(),
            Some(Command::Quit) => {
                self.stop_searches();
                self.close();
            }
            Some(Command::Go(arguments)) => {
                let search = Search { stop: Stop::new(), has_limit: Go::parse(arguments).has_limit() };
                self.waiting.push_back(Waiting::Line(line.to_owned(), Some(search)));
            }
            None if request.fault.is_none() => {}
            _ => self.waiting.push_back(Waiting::Line(line.to_owned(), None)),
        }
    }

    /// The next line to obey and its stop handle. Call this only when the last line has been answered.
    pub fn next_line(&mut self) -> Option<(String, Stop)> {
        self.running = None;
        Some(match self.waiting.pop_front()? {
            Waiting::IsReady => ("isready".to_owned(), Stop::new()),
            Waiting::Line(line, search) => {
                self.running = search;
                (line, self.running.as_ref().map(|search| search.stop.clone()).unwrap_or_default())
            }
        })
    }

    /// Removes and counts the `isready`s that would otherwise wait behind a search.
    pub fn take_readies(&mut self) -> usize {
        let before = self.waiting.len();
        // With all input read, nobody is waiting for an answer, and a script's output keeps its order.
        if self.is_listening() {
            self.waiting.retain(|waiting| !matches!(waiting, Waiting::IsReady));
        }
        before - self.waiting.len()
    }

    /// Whether a `go` is being answered and a `stop` may yet come for it. A
    /// [`BestMove`](super::BestMove) is held back only while this is true.
    pub fn is_listening(&self) -> bool {
        !self.closed && self.running.as_ref().is_some_and(|search| !search.stop.is_stopped())
    }

    /// For the end of input. No `stop` can come any more, so the searches that have no limit end.
    pub fn close(&mut self) {
        self.closed = true;
        self.searches().filter(|search| !search.has_limit).for_each(|search| search.stop.stop());
    }

    /// True after `quit` or [`close`](Self::close). The session ends once no line is left.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub(super) fn abandon(&mut self) {
        self.closed = true;
        self.waiting.clear();
        self.stop_searches();
    }

    pub(super) fn backlog(&self) -> usize {
        self.waiting.len()
    }

    fn stop_searches(&self) {
        self.searches().for_each(|search| search.stop.stop());
    }

    fn searches(&self) -> impl Iterator<Item = &Search> {
        let waiting = self.waiting.iter().filter_map(|waiting| match waiting {
            Waiting::Line(_, search) => search.as_ref(),
            Waiting::IsReady => None,
        });
        self.running.iter().chain(waiting)
    }
}
