//! Runs one search on one or more threads, which share only the table (lazy SMP).

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::deepening::Deepening;
use super::time::Budget;
use super::worker::{Shared, ThreadData, Worker};
use super::{Limits, Report, Stop, TranspositionTable};
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::eval::network::Network;
use crate::platform::Instant;

/// How a weak player sees the moves at the root.
#[derive(Clone, Copy)]
pub struct Misjudgement<'a> {
    /// How much better than it is each move looks.
    pub bias: &'a (dyn Fn(Move) -> i32 + Sync),
    /// How many of the best-ranked moves are looked at, at least.
    pub candidates: i32,
}

/// What to search, and for how long.
pub struct Task<'a> {
    /// An unfinished position.
    pub position: &'a Position,
    /// The moves that led to it, and the key of the position before each.
    pub moves: &'a [Move],
    pub earlier_keys: &'a [u64],
    pub limits: &'a Limits,
    pub stop: &'a Stop,
    pub started: Instant,
    pub move_overhead: Duration,
    /// How many best lines to find.
    pub lines: usize,
    /// Set to play below full strength.
    pub misjudgement: Option<Misjudgement<'a>>,
    /// `None` for the classic evaluation.
    pub network: Option<&'a Arc<Network>>,
    pub cpu: Cpu,
}

impl Task<'_> {
    pub(super) fn previous(&self) -> Move {
        self.moves.last().copied().unwrap_or(Move::NONE)
    }

    pub(super) fn reversible_plies(&self) -> usize {
        self.moves.iter().rev().take_while(|mv| mv.is_spread()).count()
    }
}

/// Searches on one thread for each of `threads`, the first of them on the calling thread.
pub fn search(
    task: &Task<'_>,
    table: &mut TranspositionTable,
    threads: &mut [ThreadData],
    on_iteration: &mut dyn FnMut(&Report),
) -> Report {
    let Some((main, helpers)) = threads.split_first_mut() else { return Report::default() };
    table.start_search();
    let budget = task.limits.clock.map(|clock| Budget::new(clock, task.move_overhead, task.position));
    let shared = &Shared {
        table,
        stop: task.stop,
        started: task.started,
        time_limit: task.limits.time.into_iter().chain(budget.map(|budget| budget.limit)).min(),
        node_limit: task.limits.nodes.unwrap_or(u64::MAX),
        nodes: AtomicU64::new(0),
        finished: AtomicBool::new(false),
    };
    // The clock may only cut a weak player off, or its choice would depend on the machine's speed.
    let budget = budget.filter(|_| task.misjudgement.is_none());
    let mut report = std::thread::scope(|scope| {
        for thread in helpers {
            let worker = Worker::new(shared, thread, task.position, task.earlier_keys);
            let helper = move || task.cpu.dispatch(Deepening { worker, task, budget, on_iteration: None });
            if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, helper) {
                log::warn!("searching with fewer threads: {error}");
                break;
            }
        }
        let worker = Worker::new(shared, main, task.position, task.earlier_keys);
        let report = task.cpu.dispatch(Deepening { worker, task, budget, on_iteration: Some(on_iteration) });
        shared.finished.store(true, Relaxed);
        report
    });
    report.nodes = shared.nodes.load(Relaxed);
    report
}
