//! One move in PTN: every spelling is read, and the shortest is written.

use std::fmt;
use std::str::FromStr;

use super::excerpt;
use crate::board::{Direction, Kind, Move, Square};

/// Text that is not a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not a move: {cause}")]
pub struct ParseMoveError {
    text: String,
    cause: &'static str,
}

impl ParseMoveError {
    pub(crate) fn new(text: &str, cause: &'static str) -> Self {
        Self { text: excerpt(text), cause }
    }
}

/// Text that is not the name of a square.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a square from a1 to h8")]
pub struct ParseSquareError(String);

impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, ParseSquareError> {
        parse_square(text.as_bytes()).map_err(|_| ParseSquareError(excerpt(text)))
    }
}

pub(super) const BAD_DROPS: &str = "1 to 8 pieces are lifted, and at least one is dropped on each square";
const ARROWS: [u8; 4] = *b"+-><";

impl FromStr for Move {
    type Err = ParseMoveError;

    /// Marks after the move (`*`, `'`, `"`, `!`, `?`) are skipped.
    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        let bare = text.trim_end_matches(['*', '\'', '"', '!', '?']);
        parse(bare.as_bytes()).map_err(|cause| ParseMoveError::new(text, cause))
    }
}

fn parse(text: &[u8]) -> Result<Move, &'static str> {
    let Some(arrow) = text.iter().position(|byte| ARROWS.contains(byte)) else {
        return match text {
            [letter, square @ ..] if square.len() == 2 => {
                let kind = parse_kind(*letter).ok_or("a placement starts with F, S, C or its square")?;
                Ok(Move::place(parse_square(square)?, kind))
            }
            _ => Ok(Move::place(parse_square(text)?, Kind::Flat)),
        };
    };
    let direction = Direction::ALL[ARROWS.iter().position(|&byte| byte == text[arrow]).unwrap_or_default()];
    let (count, square) = match &text[..arrow] {
        [digit @ b'0'..=b'9', square @ ..] => (Some(digit - b'0'), square),
        square => (None, square),
    };
    let from = parse_square(square)?;
    let digits = match &text[arrow + 1..] {
        // Old files name the top piece after the drops.
        [digits @ .., letter] if parse_kind(*letter).is_some() => digits,
        digits => digits,
    };
    if digits.len() > 8 || !digits.iter().all(u8::is_ascii_digit) {
        return Err("only the drops may follow the direction");
    }
    let count = count.unwrap_or(1);
    let drops: Vec<u8> =
        if digits.is_empty() { vec![count] } else { digits.iter().map(|d| d - b'0').collect() };
    if drops.iter().sum::<u8>() != count {
        return Err("the drops do not add up to the pieces lifted");
    }
    Move::from_drops(from, direction, &drops).ok_or(BAD_DROPS)
}

fn parse_kind(letter: u8) -> Option<Kind> {
    b"FSC".iter().position(|&known| known == letter.to_ascii_uppercase()).map(|index| Kind::ALL[index])
}

pub(super) fn parse_square(text: &[u8]) -> Result<Square, &'static str> {
    match text {
        [file @ (b'a'..=b'h' | b'A'..=b'H'), rank @ b'1'..=b'8'] => {
            Ok(Square::new(file.to_ascii_lowercase() - b'a', rank - b'1'))
        }
        _ => Err("expected a square from a1 to h8"),
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_spread() {
            return f.pad(&format!("{}{}", ["", "S", "C"][self.kind() as usize], self.square()));
        }
        let count = if self.carried() > 1 { self.carried().to_string() } else { String::new() };
        let drops: String =
            self.drops().filter(|_| self.distance() > 1).map(|drop| (b'0' + drop) as char).collect();
        f.pad(&format!("{count}{}{}{drops}", self.square(), ARROWS[self.direction() as usize] as char))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use crate::board::Move;

    #[test]
    fn every_spelling_reads_as_the_shortest() {
        let spellings = [
            ("Fa1", "a1"),
            ("A1", "a1"),
            ("sa1", "Sa1"),
            ("cc3", "Cc3"),
            ("C3", "c3"),
            ("ff1", "f1"),
            ("1a1>1", "a1>"),
            ("a1>1", "a1>"),
            ("3a1>3", "3a1>"),
            ("2a1>11*''!?", "2a1>11"),
            ("3a1>21C", "3a1>21"),
            ("8H8-1232\"", "8h8-1232"),
        ];
        for (text, shortest) in spellings {
            assert_eq!(text.parse::<Move>().unwrap().to_string(), shortest);
        }
    }

    #[test]
    fn malformed_moves_are_refused() {
        for text in
            ["", "a", "a9", "i1", "c22", "2a1", "0a1>", "9a1>", "c3-11", "2a1>20", "Sa1>", "a1>>", "é1", "+"]
        {
            assert!(text.parse::<Move>().is_err(), "{text}");
        }
    }

    #[test]
    fn every_spread_round_trips() {
        for mv in (0x100..=u16::MAX).map(Move::from_bits) {
            assert_eq!(mv.to_string().parse(), Ok(mv));
        }
    }
}
