//! What browsers see: the page, the server that carries it, and the game report.

mod assets;
pub mod report;
mod server;

pub use server::{
    AllowedOrigin, DEFAULT_MEMORY_MEGABYTES, NEW_ENGINE_MEGABYTES, ServedDatabase, Server, Settings,
};
