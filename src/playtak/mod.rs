//! playtak.com: a bot that plays on its server, and downloads from its history of games.

pub mod bot;
pub mod history;
mod record;
mod terms;
pub mod wire;

pub use record::Archive;
pub use terms::{Name, Terms};
