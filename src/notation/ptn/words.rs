//! The words of move text, in every spelling: move numbers, plies, marks and results.

use std::str::FromStr;

use super::Ply;
use crate::board::{Kind, Move};
use crate::notation::{ParseMoveError, wire};

pub const RESULTS: [&str; 9] = ["R-0", "0-R", "F-0", "0-F", "1-0", "0-1", "1/2-1/2", "0-0", "*"];
/// Bytes up to and including the dash, with room for spaces.
const LONGEST_HALF_RESULT: usize = 16;

/// What may stand between tokens, including the invisible characters that pasting leaves.
pub fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '\u{1a}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Never empty, unless `text` is.
pub fn first_word(text: &str) -> &str {
    let ends_word = |&(_, c): &(usize, char)| is_gap(c) || matches!(c, '{' | '[' | '`');
    &text[..text.char_indices().skip(1).find(ends_word).map_or(text.len(), |(index, _)| index)]
}

pub fn is_blank(c: char) -> bool {
    c != '\n' && c.is_whitespace()
}

/// The first word, or the first few if they are one move of the server's or one result.
pub fn next_word(text: &str) -> &str {
    wire::first_move(text).or_else(|| spaced_result(text)).unwrap_or_else(|| first_word(text))
}

/// A result such as `1 - 0`, `R -0` or `½ - ½` at the start of `text`.
fn spaced_result(text: &str) -> Option<&str> {
    if !text.starts_with(['0', '1', '½', 'R', 'F', 'r', 'f']) {
        return None;
    }
    let mut end = first_word(text).len();
    for _ in 0..2 {
        let next = text[end..].trim_start_matches(is_blank);
        if end > LONGEST_HALF_RESULT || next.starts_with('\n') {
            return None;
        }
        end = text.len() - next.len() + first_word(next).len();
        if result(&text[..end]).is_some() {
            return Some(&text[..end]);
        }
    }
    None
}

/// Quick for a move, which every game has many of.
pub fn is_result(word: &str) -> bool {
    !word.contains(|c| matches!(c, 'a'..='e' | 'g' | 'h')) && result(word).is_some()
}

/// The usual spelling of a result.
pub fn result(text: &str) -> Option<&'static str> {
    let text = plain_spelling(text).replace(is_blank, "");
    let text = if text == "1/2" { RESULTS[6] } else { &text };
    RESULTS.into_iter().find(|result| result.eq_ignore_ascii_case(text))
}

/// `12.`, or `12...` before a ply of Black's. Old files put the branch first: `49-1.49.`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveNumber<'a> {
    pub branch: &'a str,
    pub number: u32,
    pub black: bool,
}

/// The move number at the start of `text`, and its length.
pub fn move_number(text: &str) -> Option<(MoveNumber<'_>, usize)> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let run = &text[..text.find(|c: char| !c.is_ascii_digit() && !".-/…".contains(c)).unwrap_or(text.len())];
    let spelled = run.trim_end_matches(|c| !".…".contains(c));
    let path = spelled.trim_end_matches(['.', '…']);
    let (branch, digits) = path.rsplit_once(['.', '/']).unwrap_or(("", path));
    let number = digits.parse().ok().filter(|&number| number <= 10_000_000)?;
    Some((MoveNumber { branch, number, black: spelled.len() > path.len() + 1 }, spelled.len()))
}

/// What a word means.
pub enum Word {
    Ply(Ply),
    /// Stands for the ply of White's that a line starting with Black lacks.
    Placeholder,
    Result(&'static str),
    /// Marks that a space has parted from their move.
    Marks(String),
    /// Why it is no move.
    Unknown(String),
}

impl Word {
    pub fn read(text: &str) -> Self {
        let error = match text.parse() {
            Ok(ply) => return Self::Ply(ply),
            Err(error) => error,
        };
        let text = plain_spelling(text);
        match result(&text) {
            Some(result) => Self::Result(result),
            None if matches!(&text[..], "-" | "--" | ".." | "...") => Self::Placeholder,
            None if text.chars().all(|c| "'!?".contains(c)) => Self::Marks(text),
            None if text.starts_with('(') => Self::Unknown(
                "PTN has no parentheses: comments go in braces, and branches after the main line".to_owned(),
            ),
            None => Self::Unknown(ParseMoveError::to_string(&error)),
        }
    }
}

/// Reads a move with its marks, in any spelling that a file may have.
impl FromStr for Ply {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        if wire::first_move(text).is_some() {
            return Move::from_wire(text).map(Self::from);
        }
        let text = plain_spelling(text);
        let bare = text.trim_end_matches(['*', '\'', '!', '?']);
        let marks = text[bare.len()..].to_owned();
        let is_flat = |mv: &Move| *mv == Move::place(mv.square(), Kind::Flat);
        match bare.strip_prefix('2').and_then(|square| square.parse().ok()).filter(is_flat) {
            Some(mv) => Ok(Self { marks, doubled: true, ..mv.into() }),
            None => Ok(Self { marks, ..bare.parse::<Move>()?.into() }),
        }
    }
}

/// Undoes what word processors do to quotes, dashes and fractions.
fn plain_spelling(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '‘' | '’' | '′' | '´' => plain.push('\''),
            '"' | '“' | '”' | '″' => plain += "''",
            '\u{2010}'..='\u{2015}' | '\u{2212}' | '↓' => plain.push('-'),
            '↑' => plain.push('+'),
            '←' => plain.push('<'),
            '→' => plain.push('>'),
            '½' => plain += "1/2",
            '…' => plain += "...",
            _ => plain.push(c),
        }
    }
    plain
}
