//! The core's one seam to the machine: a clock, entropy and threads.

use std::hash::{BuildHasher, RandomState};

/// The standard type, except in WebAssembly, where it reads the host's clock.
pub use web_time::Instant;
use web_time::SystemTime;

/// Whether threads can be started.
pub const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));

/// A seed that differs from call to call and from run to run. It is not for secrets.
pub fn entropy() -> u64 {
    // WebAssembly has no source for the hasher's keys, so the time is what differs there.
    RandomState::new().hash_one(SystemTime::now())
}
