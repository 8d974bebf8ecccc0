//! Waystone, an engine for the board game Tak.
//!
//! A [`Game`] holds [`Rules`] and legal moves, and an [`Engine`] searches it, solves it and reviews it.
//! [`read_games`] reads what people paste, and [`ptn`] writes games. Only what is documented here is stable.
#![warn(missing_docs)]
// Some helpers in the core serve only the command line, whose build checks that they are used.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod arena;
mod board;
#[doc(hidden)]
pub mod calls;
#[cfg(feature = "cli")]
mod cli;
mod cpu;
#[cfg(feature = "cli")]
mod database;
mod engine;
mod eval;
#[cfg(feature = "cli")]
mod expansion;
mod explorer;
#[cfg(feature = "cli")]
mod files;
mod game;
pub mod json;
mod notation;
mod platform;
mod play;
#[cfg(feature = "cli")]
mod playtak;
#[cfg(feature = "cli")]
mod preparation;
pub mod puzzles;
pub mod review;
mod search;
pub mod tei;
mod theory;
mod tinue;
#[cfg(feature = "cli")]
mod train;
#[cfg(feature = "unstable-internals")]
pub mod unstable;
#[cfg(feature = "cli")]
mod web;

pub use board::{
    Color, Direction, DrawRule, IllegalMove, Kind, Move, MoveParts, Opening, Outcome, Reserve, Rules,
    RulesError, SetupError, Square, Stack,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use engine::{
    Clock, Engine, Evaluation, Limits, Line, Network, NetworkError, Report, Score, SettingError,
    SettingErrorKind, Stop, Style, Wdl,
};
pub use game::{
    CheckedPosition as Position, Game, GameError, GameErrorKind, InputError, InputGame, InputGames,
    InputOptions, Undo, read_games,
};
pub use notation::{ParseMoveError, ParseSquareError, TpsError};
pub use play::{Duel, Ending, PlayError, Referee};
pub use tinue::{RuledOut, TinueProof, TinueQuery, TinueReport, TinueScope, TinueVerdict, Win};

/// Portable Tak Notation: whole games, with their tags, comments, marks and branches.
pub mod ptn {
    pub use crate::notation::ptn::{
        Branch, Ply, PtnError, PtnErrorKind, PtnGame, Tag, Variation, komi_warning,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
