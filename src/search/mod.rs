//! Iterative-deepening alpha-beta search. It reports through a callback and never prints.

mod appraisals;
mod corrections;
mod deepening;
mod history;
mod limits;
mod node;
mod parameters;
mod picker;
mod pruning;
mod report;
mod root;
mod score;
mod shortcuts;
mod shortlists;
mod table;
mod threads;
mod time;
#[cfg(feature = "tuning")]
pub mod tuning;
mod worker;

pub use limits::{Clock, Limits, Stop};
pub use report::{Line, Report};
pub use score::Score;
pub use table::Table;
pub use threads::{Misjudgement, Task, search};
pub use worker::Memory;

/// The longest path the search follows.
const MAX_PLY: usize = 120;
/// The deepest iteration.
const MAX_DEPTH: u32 = 100;
