//! Results as the command line prints them with `--json`. Each type implements `serde::Serialize`, and
//! the manual of its command describes the fields.

mod analysis;
#[doc(hidden)]
pub mod package;
mod position;
mod spelling;
mod state;
mod tinue;

pub use analysis::Analysis;
pub use position::Position;
pub use tinue::Tinue;
