//! The bot: it seeks, plays, chats, and comes back after a lost connection.
//!
//! `Player` decides what to send and touches no socket. `run` connects it to one session after another.

mod chat;
mod clock;
mod lobby;
mod outbox;
mod outcome;
mod player;
mod policy;
mod run;
mod table;
mod thinker;

pub use player::Event;
pub use policy::{Filter, Policy};
pub use run::Bot;
