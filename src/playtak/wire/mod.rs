//! The line to the game server: from its address to a logged-in session of typed messages.

mod account;
mod address;
mod bell;
mod lines;
mod link;
mod protocol;
mod session;
mod socket;
mod trust;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use account::Account;
pub use address::{Address, is_loopback};
pub use bell::{Bell, Ringer};
pub use protocol::{Command, GameEvent, Message, Seek, Start};
pub use session::{Heard, Server, Session};
pub use trust::Trust;

/// Why a connection ended, or never began.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// Worth another try.
    #[error("{0}")]
    Lost(String),
    /// A sign of wrong settings, unless they have worked before.
    #[error("{0}")]
    Unsuitable(String),
    /// Trying again would only annoy the server, or another client.
    #[error("{0}")]
    Refused(String),
}

/// The first megabyte of a file of certificates or of a password.
pub fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(encoding_rs_io::DecodeReaderBytes::new(File::open(path)?.take(1 << 20)))
}
