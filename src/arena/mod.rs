//! Matches between TEI engines: processes, clocks, the referee, books, Elo and the SPRT.

mod adjudication;
mod agenda;
mod archive;
pub mod book;
mod client;
mod declarations;
mod entrant;
mod family;
mod info;
mod migration;
pub mod openings;
mod played;
mod process;
mod ratings;
pub mod record;
mod referee;
mod runner;
mod schedule;
mod settings;
mod standings;
mod stats;

pub use adjudication::{DrawAdjudication, WinAdjudication};
pub use entrant::Entrant;
pub use ratings::MOST_RATED;
pub use referee::Conditions;
pub use runner::{Progress, run};
pub use schedule::Format;
pub use settings::Settings;
pub use standings::{Standing, Summary, Tally};
pub use stats::{Hypothesis, Sprt};
