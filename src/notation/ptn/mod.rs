//! Portable Tak Notation: whole games, with their tags, comments, marks and branches.
//!
//! A [`Reader`] yields the games of a file, and a [`PtnGame`] displays as PTN. Whether the moves
//! are legal is for `game::replay` to say.

mod branches;
mod error;
#[cfg(test)]
mod fuzz;
mod lexer;
mod parser;
mod prose;
mod reader;
mod start;
mod tags;
#[cfg(test)]
mod tests;
mod words;
mod writer;

pub use error::{PtnError, PtnErrorKind};
pub use parser::parse_plies;
pub use reader::{Entry, Reader};
pub use tags::{opening_name, parse_opening};
pub use words::RESULTS;
pub use writer::komi_warning;

use super::links::Focus;
use super::tps;
use crate::board::Move;

// Every `line` field counts from 1, and is 0 for what no file gave.

/// One game as PTN gives it, legal or not. It is read through `FromStr` and written through `Display`.
///
/// ```
/// use waystone::Game;
/// use waystone::ptn::PtnGame;
///
/// let mut record: PtnGame = "[Size \"4\"] 1. a1 d4 2. b2".parse()?;
/// record.set_tag("Player1", "White");
/// record.main.plies[2].comments.push("Central".into());
/// record.add_branch(None, 2, ["c3".parse()?].into_iter().collect());
/// assert!(record.to_string().ends_with("2. b2 {Central}\n\n{2w1}\n2. c3\n"));
/// assert_eq!(Game::from_ptn_branch(&record, "2w1")?.tps(), "x3,1/x2,1,x/x4/2,x3 2 2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PtnGame {
    pub(crate) line: usize,
    /// In the order of the text, unknown ones included.
    pub tags: Vec<Tag>,
    /// The game as it was played.
    pub main: Variation,
    /// The alternatives, each after the line that it leaves.
    pub branches: Vec<Branch>,
    /// Where the link that carried the game points.
    pub(crate) focus: Option<Focus>,
}

/// A tag such as `[Size "6"]`. [`PtnGame::set_tag`] makes one.
#[derive(Clone, Debug)]
pub struct Tag {
    /// In the letter case of the text.
    pub name: String,
    /// Without its quotes.
    pub value: String,
    pub(crate) line: usize,
}

/// A run of plies. It can be collected from moves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Variation {
    /// The comments before the first ply.
    pub comments: Vec<String>,
    /// The moves, with their marks and comments.
    pub plies: Vec<Ply>,
    /// The result written after the last ply, such as `R-0` or `0-1`.
    pub result: Option<String>,
}

/// An alternative to a ply of the main line, or of another branch. [`PtnGame::add_branch`] makes one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Branch {
    /// Unique in its game, such as `4b1`. A branch of that branch is `4b1/5w1`, and comes after it.
    pub label: String,
    /// Plies from the empty board to the position before the branch's first move.
    pub first_ply: u32,
    /// Its moves.
    pub variation: Variation,
}

/// One player's move, with what is written about it.
#[derive(Clone, Debug)]
pub struct Ply {
    /// The move itself.
    pub mv: Move,
    /// Spelled `2a1`: the first ply of the double black stack opening.
    pub(crate) doubled: bool,
    /// Any of `*`, `'`, `!` and `?`. The tinue mark is always `''`.
    pub marks: String,
    /// The comments after it, without their braces.
    pub comments: Vec<String>,
    pub(crate) line: usize,
}

impl Tag {
    pub(crate) fn gives_rules(&self) -> bool {
        tags::gives_rules(&self.name)
    }

    fn has_value(&self) -> bool {
        !matches!(self.value.trim(), "" | "?")
    }
}

impl From<Move> for Ply {
    fn from(mv: Move) -> Self {
        Self { mv, doubled: false, marks: String::new(), comments: Vec::new(), line: 0 }
    }
}

impl FromIterator<Move> for Variation {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self { plies: moves.into_iter().map(Ply::from).collect(), ..Self::default() }
    }
}

impl Variation {
    /// Adds a comment to the last ply, or to the start if there is none.
    pub fn add_comment(&mut self, comment: impl Into<String>) {
        self.plies.last_mut().map_or(&mut self.comments, |ply| &mut ply.comments).push(comment.into());
    }
}

impl PtnGame {
    /// The tags of this name, in any letter case, that have a value.
    pub(crate) fn tags_named(&self, name: &str) -> impl Iterator<Item = &Tag> {
        self.tags.iter().filter(move |tag| tag.name.eq_ignore_ascii_case(name) && tag.has_value())
    }

    /// The value of the tag of this name, in any letter case, unless it is empty or `?`.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags_named(name).next().map(|tag| tag.value.trim())
    }

    /// White and Black, where the tags name them.
    pub(crate) fn players(&self) -> [Option<&str>; 2] {
        ["Player1", "Player2"].map(|name| self.tag(name))
    }

    /// The players, or else their colours.
    pub(crate) fn names(&self) -> [&str; 2] {
        [self.tag("Player1").unwrap_or("White"), self.tag("Player2").unwrap_or("Black")]
    }

    /// Replaces the value of a tag, or adds the tag.
    pub fn set_tag(&mut self, name: &str, value: impl ToString) {
        let place = self.tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(name));
        self.tags.retain(|tag| !tag.name.eq_ignore_ascii_case(name));
        let tag = Tag { name: name.to_owned(), value: value.to_string(), line: self.line };
        self.tags.insert(place.unwrap_or(self.tags.len()), tag);
    }

    /// Sets the `Result` tag and the result after the main line.
    pub fn set_result(&mut self, result: impl ToString) {
        self.main.result = Some(result.to_string());
        self.set_tag("Result", result);
    }

    /// Keeps the first `plies` of the main line, and drops the result and the branches off the rest.
    pub fn truncate(&mut self, plies: usize) {
        let end = self.first_ply() as usize + plies;
        let mut dropped = ahash::AHashSet::new();
        self.branches.retain(|branch| match branch.label.split_once('/') {
            Some((root, _)) => !dropped.contains(root),
            None => (branch.first_ply as usize) < end || !dropped.insert(branch.label.clone()),
        });
        self.main.plies.truncate(plies);
        self.main.result = None;
        self.tags.retain(|tag| !tag.name.eq_ignore_ascii_case("Result"));
    }

    /// Plies from the empty board to the start of the game.
    pub fn first_ply(&self) -> u32 {
        self.tag("TPS").and_then(|text| tps::parse(text).ok()).map_or(0, |setup| setup.ply)
    }
}
