//! The line to the game server: from its address to a logged-in session of typed messages.

mod account;
mod address;
mod fault;
mod link;
mod protocol;
mod session;
mod trust;

pub use account::Account;
pub use address::{Address, is_loopback};
pub use fault::Fault;
pub use protocol::{Command, GameEvent, Listing, Message, Seek, Start, Version};
pub use session::{Heard, Server, Session};
pub use trust::{Trust, read_text};
