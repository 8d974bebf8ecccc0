//! Opening theory: searched positions, merged over transpositions and mirror images, whose values are backed up
//! by minimax.
//!
//! A [`Book`] answers from the bytes of a theory file as they lie. A [`Theory`] is the same tree while it grows.

mod book;
mod file;
mod layout;
mod own_book;
mod shipped;
#[cfg(test)]
mod tests;
mod trail;
mod tree;

pub use book::{Book, describe};
pub use layout::MAGIC;
pub use shipped::{load_shipped, set_source, shipped, shipped_rules};
pub use trail::{Departure, Trail};
pub use tree::{MAX_PLIES, MOVES_PER_SEARCH, Node, Place, Theory};
