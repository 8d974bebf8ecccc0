//! Iterative-deepening alpha-beta search. It reports through a callback and never prints.

mod busy;
mod corrections;
mod deepening;
mod draws;
mod eval_cache;
mod extensions;
mod history;
mod limits;
mod lines;
mod move_loop;
mod node;
mod parameters;
mod picker;
mod policy_cache;
mod pruning;
mod pvs;
mod report;
mod root;
mod root_move;
mod score;
mod selection;
mod shortcuts;
mod statistic;
mod task;
mod threads;
mod time;
mod tinue_check;
mod transposition;
mod worker;

pub use limits::{Clock, Limits, Stop};
pub use parameters::{Parameters, TUNABLES, Tunable};
pub use report::{Line, Report};
pub use score::Score;
pub use task::{Candidates, Task};
pub use threads::search;
pub use time::Budget;
pub use transposition::TranspositionTable;
pub use worker::{Statistics, ThreadData};

/// The longest path the search follows.
const MAX_PLY: usize = 120;
/// The deepest iteration.
const MAX_DEPTH: u32 = 100;
