//! Why a call has no result.

/// Bounds the size of an answer.
const MOST_PLIES: usize = 2000;
pub const STOPPED: &str = "stopped";

/// The page only shows its words.
pub type CallError = Box<dyn std::error::Error + Send + Sync>;

pub fn check_length(plies: usize) -> Result<(), String> {
    if plies > MOST_PLIES { Err(format!("the page takes games of up to {MOST_PLIES} plies")) } else { Ok(()) }
}
