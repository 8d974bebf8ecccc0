//! Tells a game that a kill cut short from one that somebody edited.

use crate::notation::ptn::{Ply, RESULTS};

/// Whether the text could be the start of a game just as we write it, and stops before the result.
pub fn is_cut(text: &str) -> bool {
    let (tags, moves) = text.split_once("\n\n").unwrap_or((text, ""));
    if text.contains('\r') || !tags.lines().all(|line| line.starts_with('[')) {
        return false;
    }
    let (mut rest, mut has_plies, mut plies_on_line, mut last) = (moves, false, 0, "");
    while !rest.is_empty() {
        let end =
            if rest.starts_with('{') { rest.find('}').map(|at| at + 1) } else { rest.find([' ', '\n']) };
        let Some((item, after)) = end.map(|end| rest.split_at(end)) else { return starts_item(rest) };
        if is_number(item) {
            plies_on_line = 0;
        } else if is_ply(item) || item == "--" {
            (has_plies, plies_on_line) = (true, plies_on_line + 1);
        } else if !is_our_comment(item) && (has_plies || !item.is_empty()) {
            return false;
        }
        (rest, last) = (after.strip_prefix([' ', '\n']).unwrap_or(after), item);
    }
    // A line ends only after both plies, and a closing remark has the result on its line.
    !has_plies || !text.ends_with('\n') || plies_on_line == 2 && !last.starts_with("{*")
}

fn is_number(word: &str) -> bool {
    word.strip_suffix('.').is_some_and(|digits| digits.parse::<u32>().is_ok())
}

fn is_ply(word: &str) -> bool {
    word.parse::<Ply>().is_ok_and(|ply| ply.marks.is_empty())
}

/// A remark, or figures such as `{+0.35/12 900 nodes 5ms}` and `{clock1:9:58}`.
fn is_our_comment(item: &str) -> bool {
    let Some(text) = item.strip_prefix('{').filter(|text| !text.contains('\n')) else { return false };
    let is_unit = |word: &str| {
        ["nodes", "ms", "clock"]
            .iter()
            .any(|unit| *unit == word || !item.ends_with('}') && unit.starts_with(word))
    };
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let has_unit = !item.ends_with('}') || text.contains(char::is_alphabetic);
    text.starts_with('*') || has_unit && words.all(is_unit)
}

fn starts_item(part: &str) -> bool {
    let stem = part.trim_end_matches(|c: char| c.is_ascii_digit());
    let starts_ply = ["", "1", "a1", "1+"].iter().any(|rest| is_ply(&format!("{stem}{rest}")));
    let starts_result = RESULTS.iter().any(|result| result.starts_with(part) && *result != part);
    starts_ply || starts_result || is_number(part) || "--".starts_with(part) || is_our_comment(part)
}
