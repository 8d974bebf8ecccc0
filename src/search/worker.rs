//! One thread's state: its position, the path to it, and when to give up.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::busy::BusyMoves;
use super::corrections::Corrections;
use super::eval_cache::EvalCache;
use super::history::History;
use super::picker::Picker;
use super::policy_cache::PolicyCache;
use super::tinue_check::TinueCheck;
use super::{MAX_PLY, Parameters, Task, TranspositionTable};
use crate::board::{Move, Position};
use crate::eval::{Evaluator, RoadFeatures};

/// How often the clock and the stop flag are looked at.
const POLL_NODES: u64 = 256;

/// What all threads learn together, and keep from search to search. With tables of their own they
/// would rank and prune differently, and could use less of each other's results.
#[derive(Default)]
pub struct Statistics {
    pub(super) history: History,
    pub(super) corrections: Corrections,
}

impl Statistics {
    pub fn clear(&mut self) {
        self.history.clear();
        self.corrections.clear();
    }
}

/// What one thread keeps from search to search.
pub struct ThreadData {
    pub(super) eval_cache: EvalCache,
    pub(super) policy_cache: PolicyCache,
    pub(super) plies: Vec<Ply>,
    pub(super) evaluator: Evaluator,
    /// For the positions of reported lines, which are off the search path.
    pub(super) line_evaluator: Evaluator,
}

#[derive(Default)]
pub(super) struct Ply {
    pub picker: Picker,
    /// The best line from this ply on.
    pub line: Vec<Move>,
    pub evaluation: i32,
    pub threatened: bool,
    /// `None` if the evaluation came from the cache.
    pub road_features: Option<RoadFeatures>,
    /// The last move to cut off at this ply.
    pub killer: Option<Move>,
}

impl Default for ThreadData {
    fn default() -> Self {
        let plies = (0..=MAX_PLY).map(|_| Ply::default()).collect();
        Self {
            eval_cache: EvalCache::default(),
            policy_cache: PolicyCache::default(),
            plies,
            evaluator: Evaluator::default(),
            line_evaluator: Evaluator::default(),
        }
    }
}

impl ThreadData {
    /// Whether there is memory for this many more threads, as running out in a search would end the process.
    pub fn fit_in_memory(count: usize) -> bool {
        // Its tables and its stack. Glibc also sets address space aside for each thread's allocations.
        const BYTES: usize =
            if cfg!(all(target_os = "linux", target_env = "gnu")) { 72 << 20 } else { 8 << 20 };
        let blocks: Option<Vec<_>> = (0..count)
            .map(|_| {
                let mut block = Vec::<u8>::new();
                block.try_reserve_exact(BYTES).ok().map(|()| std::hint::black_box(block))
            })
            .collect();
        blocks.is_some()
    }

    pub fn clear(&mut self) {
        self.eval_cache.clear();
        self.policy_cache.clear();
    }
}

/// What the threads of one search share.
pub struct Shared<'a> {
    pub task: &'a Task<'a>,
    pub table: &'a TranspositionTable,
    pub history: &'a History,
    pub corrections: &'a Corrections,
    pub is_near_draw: bool,
    /// `None` on one thread.
    pub busy: Option<BusyMoves>,
    time_limit: Option<Duration>,
    node_limit: u64,
    pub nodes: AtomicU64,
    pub finished: AtomicBool,
}

impl<'a> Shared<'a> {
    pub fn new(
        task: &'a Task<'a>,
        table: &'a TranspositionTable,
        Statistics { history, corrections }: &'a Statistics,
        clock_limit: Option<Duration>,
        parallel: bool,
    ) -> Self {
        Self {
            task,
            table,
            history,
            corrections,
            is_near_draw: task.game.is_near_draw(),
            busy: parallel.then(BusyMoves::new),
            time_limit: task.limits.time.into_iter().chain(clock_limit).min(),
            node_limit: task.limits.nodes.unwrap_or(u64::MAX),
            nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        }
    }

    /// Whether the caller or the clock ends the search.
    pub fn is_interrupted(&self) -> bool {
        self.task.stop.is_stopped()
            || self.time_limit.is_some_and(|limit| self.task.started.elapsed() >= limit)
    }
}

pub struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub thread: &'a mut ThreadData,
    pub parameters: Parameters,
    /// Only on the main thread, and at full strength.
    pub tinue_check: Option<TinueCheck<'a>>,
    pub position: Position,
    /// The keys of the earlier positions on the search path.
    pub keys: Vec<u64>,
    pub nodes: u64,
    pub selective_depth: usize,
    /// No extension takes a path past this many plies, so that no evaluation can make an iteration run away.
    pub longest_path: i32,
    /// Once set, scores are meaningless and nothing may be stored.
    pub aborted: bool,
    published_nodes: u64,
    next_poll: u64,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>, thread: &'a mut ThreadData) -> Self {
        let (position, keys) = (shared.task.game.position().clone(), Vec::with_capacity(MAX_PLY));
        thread.plies.iter_mut().for_each(|ply| ply.killer = None);
        let next_poll = POLL_NODES.min(shared.node_limit);
        Self {
            shared,
            thread,
            parameters: *shared.task.parameters,
            tinue_check: None,
            position,
            keys,
            nodes: 0,
            selective_depth: 0,
            longest_path: 0,
            aborted: false,
            published_nodes: 0,
            next_poll,
        }
    }

    /// Counts a node, and returns whether the search must end.
    #[inline(always)]
    pub fn count_node(&mut self) -> bool {
        if self.aborted {
            return true;
        }
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.aborted
    }

    #[cold]
    fn poll(&mut self) {
        let (shared, total) = (self.shared, self.publish_nodes());
        self.next_poll = self.nodes + POLL_NODES.min(shared.node_limit.saturating_sub(total));
        if let Some(check) = &mut self.tinue_check {
            check.keep_up(total, &|| shared.is_interrupted());
        }
        self.aborted |=
            total >= shared.node_limit || shared.finished.load(Relaxed) || shared.is_interrupted();
    }

    /// Returns the nodes of all threads.
    pub fn publish_nodes(&mut self) -> u64 {
        let fresh = self.nodes - self.published_nodes;
        self.published_nodes = self.nodes;
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    /// Makes `mv` and the next ply's line the line of `ply`.
    #[inline(always)]
    pub fn extend_line(&mut self, ply: usize, mv: Move) {
        let (here, deeper) = self.thread.plies.split_at_mut(ply + 1);
        let line = &mut here[ply].line;
        line.clear();
        line.push(mv);
        line.extend_from_slice(&deeper[0].line);
    }
}
