//! `waystone playtak` and `waystone games` against mocks on loopback.

mod bot;
#[path = "../common/mod.rs"]
mod common;
mod connection;
mod history;
mod manners;
mod mock;
mod playing;
mod soak;
