//! The tags that PTN Ninja knows, and the spellings of their values.

use crate::board::Opening;
use crate::notation::excerpt;

/// A game has each of these at most once. The first `RULE_TAGS` give its rules and its start.
#[rustfmt::skip]
pub const KNOWN: [&str; 23] = [
    "TPS", "Size", "Komi", "Opening", "Flats", "Caps", "Flats1", "Flats2", "Caps1", "Caps2", "Player1", "Player2",
    "Rating1", "Rating2", "Result", "Date", "Time", "Clock", "Event", "Site", "Round", "Points", "PlayTakID",
];

const RULE_TAGS: usize = 10;

pub fn gives_rules(name: &str) -> bool {
    known_index(name).is_some_and(|index| index < RULE_TAGS)
}

/// Where `name`, in any letter case, stands in `KNOWN`.
pub fn known_index(name: &str) -> Option<usize> {
    KNOWN.iter().position(|known| known.eq_ignore_ascii_case(name))
}

/// Reads `6` or `6x6`.
pub fn parse_size(text: &str) -> Result<i64, String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = width.trim().parse().ok().filter(|_| width.trim() == height.trim());
    size.ok_or_else(|| format!("a size is a whole number from 3 to 8, not `{}`", excerpt(text)))
}

pub fn opening_name(opening: Opening) -> &'static str {
    match opening {
        Opening::Swap => "swap",
        Opening::NoSwap => "no-swap",
        Opening::DoubleBlackStack => "double black stack",
    }
}

/// Only the letters count, in either case.
pub fn parse_opening(text: &str) -> Result<Opening, String> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    [Opening::Swap, Opening::NoSwap, Opening::DoubleBlackStack]
        .into_iter()
        .find(|&opening| letters(opening_name(opening)) == letters(text))
        .ok_or_else(|| format!("the opening is swap, no-swap or double black stack, not `{}`", excerpt(text)))
}
