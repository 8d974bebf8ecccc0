//! What browsers see: the server with its play page, the game report, and the board that both draw.

mod board;
mod duel;
pub mod report;
mod server;

pub use duel::Duel;
pub use server::{AllowedOrigin, Server};
