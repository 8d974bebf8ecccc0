//! What browsers see: the server with its play page, the game report, and the board that both draw.

mod board;
pub mod report;
mod server;

pub use server::{AllowedOrigin, DEFAULT_MEMORY_MEGABYTES, NEW_ENGINE_MEGABYTES, Server, Settings};
