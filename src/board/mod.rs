//! The rules of Tak: positions, moves, roads, threats, hashing and perft.
//!
//! One `Position` type serves every size. Ranks are eight bits wide whatever the size, so the size
//! only changes a few masks.

pub mod bitboard;
mod legality;
mod movegen;
mod moves;
mod outcome;
mod perft;
mod piece;
mod play;
mod position;
mod prospects;
pub mod rays;
mod road_path;
mod road_patterns;
mod roads;
mod rules;
mod setup;
mod square;
mod symmetry;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod threats;
mod zobrist;

pub use bitboard::Bitboard;
pub use legality::IllegalMove;
pub use moves::{Move, MoveParts};
pub use outcome::Outcome;
pub use perft::perft;
pub use piece::{Color, Kind};
pub use position::{Position, Surface};
pub use prospects::Prospects;
pub use roads::Roads;
pub use rules::{DrawRule, Opening, Reserve, Rules, RulesError};
pub use setup::{Setup, SetupError, Stack};
pub use square::{Direction, Square};
pub use symmetry::Symmetry;
pub use threats::Zones;
