//! Matches between TEI engines: processes, clocks, the referee, books, Elo and the SPRT.

mod archive;
pub mod book;
mod client;
mod entrant;
pub mod openings;
mod process;
pub mod record;
mod referee;
mod runner;
mod schedule;
mod standings;
mod stats;

pub use entrant::Entrant;
pub use referee::{Adjudication, Conditions};
pub use runner::{Progress, Settings, run};
pub use schedule::Format;
pub use standings::{Standing, Summary, Tally};
pub use stats::{Sprt, Verdict};
