//! What ends a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::board::Move;

/// The clock of the player to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// Added after the move.
    pub increment: Duration,
    /// Moves until the clock is next topped up.
    pub moves_to_go: Option<u32>,
}

/// The first limit reached ends the search. With none, it runs until stopped or solved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// On all threads together.
    pub nodes: Option<u64>,
    /// No new iteration starts past this many nodes.
    pub soft_nodes: Option<u64>,
    /// The most time for this search.
    pub time: Option<Duration>,
    /// The search takes a fitting share of it.
    pub clock: Option<Clock>,
    /// Only these moves are considered, unless none of them is legal.
    pub search_moves: Vec<Move>,
}

impl Limits {
    /// A limit of depth alone.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// A limit of nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A limit of time alone.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }
}

/// Ends a search from another thread. Clones share one flag, which stays set.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    flag: Arc<AtomicBool>,
    poll: Option<fn() -> bool>,
}

impl Stop {
    /// A handle that is not yet set.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle that also stops once `poll` returns true, for hosts that have no second thread.
    /// A search asks it every few hundred nodes.
    pub fn polling(poll: fn() -> bool) -> Self {
        Self { poll: Some(poll), ..Self::default() }
    }

    /// Ends the searches that hold this handle.
    pub fn stop(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether a stop has been asked for.
    pub fn is_stopped(&self) -> bool {
        if !self.flag.load(Ordering::Relaxed) && self.poll.is_some_and(|poll| poll()) {
            self.stop();
        }
        self.flag.load(Ordering::Relaxed)
    }
}
