//! Matches between TEI engines: processes, clocks, the referee, books, Elo and the SPRT.

mod adjudication;
mod archive;
pub mod book;
mod client;
mod declarations;
mod entrant;
mod family;
pub mod openings;
mod process;
pub mod record;
mod referee;
mod runner;
mod schedule;
mod standings;
mod stats;

pub use adjudication::{DrawRule, WinRule};
pub use entrant::Entrant;
pub use referee::Conditions;
pub use runner::{Progress, Settings, run};
pub use schedule::Format;
pub use standings::{Standing, Summary, Tally};
pub use stats::{Hypothesis, Sprt};
