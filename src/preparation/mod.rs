//! Preparing for an opponent: the lines that they choose, what their moves there lose, and a study of the worst.

mod habits;
mod study;
mod targets;

pub use habits::{Habits, Limits};
pub use study::{is_study, study};
pub use targets::{Target, targets};
