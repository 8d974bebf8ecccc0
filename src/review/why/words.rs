//! Numbers, lists and roads in words.

use std::fmt::Display;

use super::claim::Claim;
use crate::board::{Move, Square};

pub fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// In letters up to nine, and without its sign.
fn number(count: impl Into<i64>) -> String {
    const WORDS: [&str; 10] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    let count = count.into().unsigned_abs();
    WORDS.get(count as usize).map_or_else(|| count.to_string(), |&word| word.to_owned())
}

/// Such as "no flat", "one flat" or "12 flats".
pub fn counted(count: impl Into<i64>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", number(count), if count.abs() <= 1 { "" } else { "s" })
}

/// Such as "a1, b2 and c3".
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    joined(items, "and")
}

/// Such as "a1, b2 or c3".
pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    joined(items, "or")
}

fn joined(items: impl IntoIterator<Item = impl Display>, word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {word} {last}", items.join(", ")) }
}

/// Such as "road from a3 across to f4" or "road from c1 up to d6".
pub fn road(squares: &[Square], size: u8) -> String {
    let (from, to) = (squares[0], squares[squares.len() - 1]);
    let way = if from.rank() == 0 && to.rank() == size - 1 { "up" } else { "across" };
    format!("road from {from} {way} to {to}")
}

/// The road of a threat, with how it is completed unless that is by a placement.
pub fn threatened(threat: &Claim, size: u8) -> String {
    road(&threat.road, size) + &means(threat)
}

/// Such as " (by a spread from e2)", or nothing for a placement.
pub fn means(threat: &Claim) -> String {
    match threat.squares[..] {
        [from, wall] => format!(" (by flattening the wall on {wall} with the capstone from {from})"),
        [from] => format!(" (by a spread from {from})"),
        _ => String::new(),
    }
}

/// What a move does to the flat count.
pub fn gains(gain: i32) -> String {
    format!("{} {}", if gain < 0 { "loses" } else { "gains" }, counted(gain, "flat"))
}
