//! Tells a line of ordinary text, such as a title, from a line of moves, however damaged.

use super::words::{Word, first_word, is_gap, move_number, next_word};
use crate::board::Move;

/// The part of a game that a line follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Tags,
    Moves,
    /// No game has begun, or a result or some prose has ended it.
    Outside,
}

/// Where a line stands.
pub struct Setting {
    pub part: Part,
    pub follows_blank_line: bool,
    /// The line ends between it and the start of a game, if nothing else comes between.
    pub breaks_to_game: Option<usize>,
}

/// Prose that may stand anywhere, even among moves.
pub fn is_remark(line: &str) -> bool {
    line.starts_with('#') || is_rule(line)
}

/// Whether the text that follows a result on its line is a remark.
pub fn starts_remark(text: &str) -> bool {
    let word = next_word(text);
    word.starts_with(['#', '(']) || has_word(word) && matches!(Word::read(word), Word::Unknown(_))
}

pub fn is_rule(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || "-=_~*#—".contains(c))
}

/// Prose wherever it stands: it does not start as moves do, and has a real word or is a rule of dashes.
pub fn is_plain(line: &str) -> bool {
    if move_number(line).is_some() || !matches!(Word::read(first_word(line)), Word::Unknown(_)) {
        return false;
    }
    let first = next_word(line);
    if first != first_word(line) && line[first.len()..].trim_start().starts_with([',', '{']) {
        return false;
    }
    let has_numbered_move = line.split('.').skip(1).zip(line.split('.')).any(|(after, before)| {
        before.ends_with(|c: char| c.is_ascii_digit())
            && first_word(after.trim_start()).parse::<Move>().is_ok()
    });
    is_rule(line) || !line.contains("\"]") && (line.starts_with('#') || has_word(line) && !has_numbered_move)
}

/// Whether a line such as `2. Runde`, `2024-03-12` or `1-0 against the champion` is prose where it stands.
/// The closer it is to a game's moves, the more it takes, so that a damaged move is still reported.
pub fn is_title(line: &str, setting: &Setting) -> bool {
    let Setting { part, follows_blank_line, breaks_to_game } = *setting;
    if !(part == Part::Outside || follows_blank_line || breaks_to_game == Some(1)) || line.contains("\"]") {
        return false;
    }
    let bare = &line[..line.find(['{', '`']).unwrap_or(line.len())];
    let Census { plies, results, words, botched, others } = Census::of(bare);
    let is_notation = words + botched + others == 0;
    match part {
        Part::Outside if plies == 0 => !is_notation || bare == line,
        Part::Outside => words > plies || words > 0 && breaks_to_game.is_some(),
        _ if plies == 0 && !is_notation => words > 0 || botched == 0,
        Part::Moves if plies == 0 => {
            results == 0 && bare == line && follows_blank_line && breaks_to_game.is_some()
        }
        _ => follows_blank_line && words > plies && move_number(line).is_none(),
    }
}

fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() >= 3)
}

/// What a line has besides move numbers and marks.
#[derive(Default)]
struct Census {
    plies: usize,
    results: usize,
    words: usize,
    /// Such as `z9`.
    botched: usize,
    others: usize,
}

impl Census {
    fn of(mut line: &str) -> Self {
        let mut census = Self::default();
        while let Some(start) = line.find(|c| !is_gap(c)) {
            line = &line[start..];
            if let Some((_, length)) = move_number(line) {
                line = &line[length..];
                continue;
            }
            let word = next_word(line);
            let has = |class: fn(&u8) -> bool| word.as_bytes().iter().any(class);
            match Word::read(word) {
                Word::Ply(_) => census.plies += 1,
                Word::Result(_) => census.results += 1,
                Word::Unknown(_) if has_word(word) => census.words += 1,
                Word::Unknown(_) if has(u8::is_ascii_alphabetic) && has(u8::is_ascii_digit) => {
                    census.botched += 1
                }
                Word::Unknown(_) => census.others += 1,
                Word::Placeholder | Word::Marks(_) => {}
            }
            line = &line[word.len()..];
        }
        census
    }
}
