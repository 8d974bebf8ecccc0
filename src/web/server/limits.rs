//! The limits on connections and requests, as the manual lists them.

use std::time::Duration;

pub const MAX_CONNECTIONS: usize = 200;
pub const MAX_HASH_MEGABYTES: usize = 256;
pub const MAX_HEAD_BYTES: usize = 32 << 10;
/// A WebSocket message, or the body of a request.
pub const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// The body of a call that carries a file of games.
pub const MAX_FILE_BYTES: usize = (8 << 20) + MAX_MESSAGE_BYTES;
/// For a whole request to arrive, and for a client to take what is sent to it.
pub const PATIENCE: Duration = Duration::from_secs(10);
