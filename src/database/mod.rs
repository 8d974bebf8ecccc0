//! The game database: an SQLite file of games, with an index of every position in them.
//!
//! `docs/database.md` describes the tables. They are a stored format: a change needs a new
//! [`schema::VERSION`], and a migration.

mod copies;
mod index;
mod reading;
mod schema;
mod site;
#[cfg(test)]
mod tests;
mod writing;

pub use reading::Database;
pub use schema::{FileKind, file_kind};
pub use site::read_site_games;
pub use writing::{Entry, Writer};
