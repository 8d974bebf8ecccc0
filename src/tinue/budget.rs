//! Counts nodes, and says when a search must pause.

use super::SolverLimits;
use crate::platform::Instant;

/// How many nodes pass between looks at the clock and the stop flag.
const POLL_INTERVAL: u64 = 128;

pub struct Budget<'a> {
    pub nodes: u64,
    limits: SolverLimits<'a>,
    started: Instant,
    /// The share of the limits that may be used so far, in hundredths; `None` lifts them.
    percent: Option<u32>,
    slice_end: u64,
    next_poll: u64,
    paused: bool,
}

impl<'a> Budget<'a> {
    pub fn new(limits: SolverLimits<'a>) -> Self {
        let started = Instant::now();
        Self { nodes: 0, limits, started, percent: Some(100), slice_end: 0, next_poll: 0, paused: false }
    }

    /// Sets the share of the limits that may be used, and returns the former one.
    pub fn allow(&mut self, percent: Option<u32>) -> Option<u32> {
        std::mem::replace(&mut self.percent, percent)
    }

    pub fn is_spent(&self) -> bool {
        let Some(percent) = self.percent else { return false };
        self.nodes >= self.node_limit()
            || self.limits.time.is_some_and(|time| self.started.elapsed() / percent >= time / 100)
            || (self.limits.stop)()
    }

    fn node_limit(&self) -> u64 {
        let limit = self.limits.nodes.zip(self.percent);
        limit.map_or(u64::MAX, |(nodes, percent)| nodes.saturating_mul(percent.into()).div_ceil(100))
    }

    /// Lets the search run for about `nodes` more.
    pub fn start_slice(&mut self, nodes: u64) {
        self.slice_end = self.nodes.saturating_add(nodes).min(self.node_limit());
        self.poll();
    }

    #[inline(always)]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    #[inline(always)]
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    #[cold]
    fn poll(&mut self) {
        self.paused = self.nodes >= self.slice_end || self.is_spent();
        self.next_poll = self.slice_end.min(self.nodes + POLL_INTERVAL);
    }
}
