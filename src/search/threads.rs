//! Runs one search on one or more threads, which share what they learn and avoid each other's moves.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::deepening::Deepening;
use super::time::Budget;
use super::tinue_check::TinueCheck;
use super::worker::{Shared, Statistics, ThreadData, Worker};
use super::{Report, Task, TranspositionTable};

/// Searches on one thread for each of `threads`, the first of them on the calling thread.
pub fn search(
    task: &Task<'_>,
    table: &mut TranspositionTable,
    statistics: &Statistics,
    threads: &mut [ThreadData],
    on_iteration: Option<&mut dyn FnMut(&Report)>,
) -> Report {
    let Some((main, helpers)) = threads.split_first_mut() else { return Report::default() };
    table.start_search();
    let budget = task.limits.clock.map(|clock| Budget::new(clock, task.move_overhead, task.game.position()));
    let shared =
        &Shared::new(task, table, statistics, budget.map(|budget| budget.limit), !helpers.is_empty());
    // The clock may only cut a weak player off, or its choice would depend on the machine's speed.
    let budget = budget.filter(|_| task.candidates.is_none());
    let lead = || {
        let mut worker = Worker::new(shared, main);
        worker.tinue_check = TinueCheck::new(task);
        let report = task.cpu.dispatch(Deepening { worker, budget, is_main: true, on_iteration });
        shared.finished.store(true, Relaxed);
        report
    };
    if helpers.is_empty() {
        return lead();
    }
    let report = thread::scope(|scope| {
        for data in helpers {
            let worker = Worker::new(shared, data);
            let helper =
                move || task.cpu.dispatch(Deepening { worker, budget, is_main: false, on_iteration: None });
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, helper) {
                log::warn!("searching with fewer threads: {error}");
                break;
            }
        }
        lead()
    });
    Report { nodes: shared.nodes.load(Relaxed), ..report }
}
