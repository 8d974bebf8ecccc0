//! Opening theory: searched positions, merged over transpositions and mirror images, whose values are backed up
//! by minimax.

mod file;
#[cfg(test)]
mod tests;
mod tree;

pub use file::MAGIC;
pub use tree::{MAX_PLIES, Node, Place, Theory, describe};
