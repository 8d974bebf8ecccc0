//! The ways to play against the binary: TEI on its pipes, the server, and the terminal game.

mod calls;
#[path = "../common/mod.rs"]
mod common;
mod harness;
mod limits;
mod pipes;
mod server;
mod terminal;
