//! Writes PTN that PTN Ninja opens. Names and comments cannot break out of their tags and braces.

use std::fmt::{self, Display, Formatter};

use super::lexer::find_tag_line;
use super::{Ply, PtnGame, Tag, Variation, tags, words};
use crate::board::Opening;
use crate::notation::{parse_komi, write_komi};

/// PTN Ninja reads a larger komi that is not whole as this one.
const MAX_ODD_HALF_KOMI: i32 = 9;

/// What to tell a user whose game PTN Ninja would open with another komi, since no PTN can prevent that.
pub fn komi_warning(half_komi: i32) -> Option<String> {
    let read_as = half_komi.clamp(-MAX_ODD_HALF_KOMI, MAX_ODD_HALF_KOMI);
    (half_komi % 2 != 0 && read_as != half_komi).then(|| {
        let [meant, read_as] = [half_komi, read_as].map(write_komi);
        format!("PTN Ninja will read komi {meant} as {read_as}, and may count the flats differently")
    })
}

impl PtnGame {
    /// PTN Ninja swaps the colours of move 1 whatever stands on the board, unless it is told not to.
    fn needs_no_swap_tag(&self) -> bool {
        self.start().is_ok_and(|start| {
            start.ply() < 2 && !start.in_swap() && start.rules().opening() != Opening::NoSwap
        })
    }
}

/// The text ends in one line feed. A blank line belongs between two games.
impl Display for PtnGame {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let no_swap = self.needs_no_swap_tag();
        for tag in &self.tags {
            // PTN Ninja reads a blank komi or count of pieces as 0.
            let misleads = !tag.has_value() && tag.gives_rules();
            if !(misleads || (no_swap && tag.name.eq_ignore_ascii_case("Opening"))) {
                writeln!(f, "{tag}")?;
            }
        }
        if no_swap {
            writeln!(f, "[Opening \"{}\"]", tags::opening_name(Opening::NoSwap))?;
        }
        if !self.main.comments.is_empty() {
            writeln!(f)?;
            self.main.comments.iter().try_for_each(|comment| writeln!(f, "{}", braced(comment)))?;
        }
        // Even without moves there is a move number, which parts these tags from the next game's.
        writeln!(f)?;
        write_moves(f, &self.main, self.first_ply(), &[])?;
        for branch in &self.branches {
            writeln!(f, "\n{}", braced(&branch.label.replace('\n', " ")))?;
            write_moves(f, &branch.variation, branch.first_ply, &branch.variation.comments)?;
        }
        Ok(())
    }
}

fn write_moves(
    f: &mut Formatter<'_>,
    variation: &Variation,
    first_ply: u32,
    comments: &[String],
) -> fmt::Result {
    write!(f, "{}.", first_ply / 2 + 1)?;
    write_comments(f, comments)?;
    if first_ply % 2 == 1 && !variation.plies.is_empty() {
        write!(f, " --")?;
    }
    for (ply, count) in variation.plies.iter().zip(first_ply..) {
        if count % 2 == 0 && count > first_ply {
            write!(f, "\n{}.", count / 2 + 1)?;
        }
        write!(f, " {ply}")?;
        write_comments(f, &ply.comments)?;
    }
    // `*`, for an unfinished game, is an error to PTN Ninja.
    match variation.result.as_deref().and_then(words::result).filter(|&result| result != "*") {
        Some(result) => writeln!(f, " {result}"),
        None => writeln!(f),
    }
}

fn write_comments(f: &mut Formatter<'_>, comments: &[String]) -> fmt::Result {
    comments.iter().try_for_each(|comment| write!(f, " {}", braced(comment)))
}

fn braced(comment: &str) -> String {
    let mut text = comment.replace('}', ")").replace(|c: char| c.is_control() && !"\n\t".contains(c), " ");
    if find_tag_line(&text).is_some() {
        // A tag and then an opening brace would read as a lost brace and a new game.
        text = text.replace('{', "(");
    }
    format!("{{{text}}}")
}

/// The move and its marks, without the comments.
impl Display for Ply {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // The crush mark is part of a spread, so it comes first and only there.
        let crush = if self.marks.contains('*') && self.mv.is_spread() { "*" } else { "" };
        let marks: String = self.marks.replace('"', "''").matches(['\'', '!', '?']).collect();
        write!(f, "{}{}{crush}{marks}", if self.doubled { "2" } else { "" }, self.mv)
    }
}

impl Display for Tag {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = self.value.replace('"', "''").replace(char::is_control, " ");
        let text = text.strip_suffix('\\').map_or(text.clone(), |start| format!("{start}\\ "));
        let value = match tags::known_index(&self.name).map(|index| tags::KNOWN[index]) {
            Some("Size") => tags::parse_size(&text).map(|size| size.to_string()).ok(),
            Some("Komi") => parse_komi(&text).map(|half_komi| write_komi(half_komi as i32)).ok(),
            Some("Opening") => {
                tags::parse_opening(&text).map(|opening| tags::opening_name(opening).to_owned()).ok()
            }
            Some("Result") => words::result(&text).map(str::to_owned),
            Some("Flats" | "Caps" | "Flats1" | "Flats2" | "Caps1" | "Caps2") => {
                text.trim().parse::<u32>().map(|count| count.to_string()).ok()
            }
            Some("TPS") => tidy_tps(&text),
            Some("Player1" | "Player2") => Some(keep_brackets(&text.replace('{', "(").replace('}', ")"))),
            Some("Event" | "Site" | "Clock") => Some(keep_brackets(&text)),
            _ => None,
        };
        let name = self.name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        // PTN Ninja skips a tag that it cannot use as far as the first `]`.
        write!(f, "[{name:_<1} \"{}\"]", value.unwrap_or_else(|| text.replace('[', "(").replace(']', ")")))
    }
}

/// Brackets may stay in a free text, except where a curly quote before one would end the tag.
fn keep_brackets(text: &str) -> String {
    if text.contains(']') {
        text.replace(['“', '”', '„', '″', '«', '»'], "''")
    } else {
        text.to_owned()
    }
}

fn tidy_tps(text: &str) -> Option<String> {
    crate::notation::tps::parse(text).ok()?;
    let words: Vec<&str> = text.split_whitespace().collect();
    let [board @ .., side, number] = &words[..] else { return None };
    Some(format!("{} {side} {number}", board.concat().to_uppercase().replace('X', "x")))
}
