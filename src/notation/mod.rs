//! TPS, PTN, links and playtak.com's notation, to and from plain data.

mod lines;
pub mod links;
mod moves;
pub mod ptn;
pub mod tps;
mod wire;

pub use lines::decode;
pub use moves::{ParseMoveError, ParseSquareError};
pub use tps::TpsError;

/// Users' text as errors quote it: short, on one line and free of control characters.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut short: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        short.push_str("...");
    }
    short
}

/// Users' text that cannot drive a terminal: each control character is spelled out, as `\u001b`.
pub fn printable(text: &str) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut printable, c| {
        if c.is_control() {
            printable += &format!("\\u{:04x}", c as u32);
        } else {
            printable.push(c);
        }
        printable
    })
}

/// Reads komi in flats, such as `2`, `-0.5` or `2,5`, as half komi.
pub fn parse_komi(text: &str) -> Result<i64, String> {
    let limit = crate::board::Rules::MAX_HALF_KOMI;
    let halves =
        text.trim().replace(',', ".").replace('\u{2212}', "-").parse::<f64>().map(|flats| flats * 2.0);
    match halves {
        Ok(halves) if halves.fract() == 0.0 && halves.abs() <= limit as f64 => Ok(halves as i64),
        _ => Err(format!(
            "komi is a whole or half number from -{0} to {0}, not `{1}`",
            limit / 2,
            excerpt(text)
        )),
    }
}

/// Writes half komi in flats, as `2` or `2.5`.
pub fn write_komi(half_komi: i32) -> String {
    (half_komi as f64 / 2.0).to_string()
}
