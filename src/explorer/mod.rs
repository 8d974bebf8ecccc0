//! The opening explorer: which games reached a position, and what they played there.
//!
//! Whoever holds the games finds their [`visits`] to a position's [`Key`], tests their [`Facts`] against a
//! [`Filter`], and hands those that pass to a [`Counter`].

mod counter;
mod facts;
mod filter;
mod key;
mod report;
mod verdict;

pub use counter::{Count, Counter, Table};
pub use facts::{Day, Facts, TOURNAMENT_NOTE, is_bot, time_of_day};
pub use filter::{Filter, Query, Seats, results_named};
pub use key::{Key, Visit, distinct_moves, simplest_image, visits};
pub use report::{Exploration, NamedGame, Row};
pub use verdict::Verdict;
