//! Portable Tak Notation: whole games, with their tags, comments, marks and branches.
//!
//! A [`Reader`] yields the games of a file, and a [`PtnGame`] displays as PTN. Whether the moves
//! are legal is for `game::replay` to say.

#[cfg(test)]
mod fuzz;
mod lexer;
mod parser;
mod reader;
mod tags;
#[cfg(test)]
mod tests;
mod writer;

pub use parser::parse_plies;
pub use reader::Reader;
pub use tags::{opening_name, parse_opening, parse_size};

use super::tps;
use crate::board::Move;

/// A fault in a game, and the line of the file on which it stands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PtnError {
    pub line: usize,
    pub cause: String,
}

impl PtnError {
    pub fn new(line: usize, cause: impl ToString) -> Self {
        Self { line, cause: cause.to_string() }
    }
}

/// One game as a file gives it. Every `line` field counts from 1, and is 0 for what no file gave.
#[derive(Clone, Debug, Default)]
pub struct PtnGame {
    pub line: usize,
    pub tags: Vec<Tag>,
    pub main: Variation,
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub name: String,
    pub value: String,
    pub line: usize,
}

/// A run of plies.
#[derive(Clone, Debug, Default)]
pub struct Variation {
    /// The comments before the first ply.
    pub comments: Vec<String>,
    pub plies: Vec<Ply>,
    /// The result written after the last ply, such as `R-0` or `0-1`.
    pub result: Option<String>,
}

/// An alternative to a ply of the main line, or of another branch.
#[derive(Clone, Debug)]
pub struct Branch {
    /// Unique in its game, such as `4b1`. A branch of that branch is `4b1/5w1`, and comes after it.
    pub label: String,
    /// Plies from the empty board to the position before the branch's first move, as `Position::ply`.
    pub first_ply: u32,
    pub variation: Variation,
}

#[derive(Clone, Debug)]
pub struct Ply {
    pub mv: Move,
    /// Spelled `2a1`: the first ply of the double black stack opening.
    pub doubled: bool,
    /// Any of `*`, `'`, `!` and `?`. The tinue mark is always `''`.
    pub marks: String,
    /// Without their braces.
    pub comments: Vec<String>,
    pub line: usize,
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
    pub fn tags_named(&self, name: &str) -> impl Iterator<Item = &Tag> {
        let has_value = |tag: &Tag| !matches!(tag.value.trim(), "" | "?");
        self.tags.iter().filter(move |tag| tag.name.eq_ignore_ascii_case(name) && has_value(tag))
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags_named(name).next().map(|tag| tag.value.trim())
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
