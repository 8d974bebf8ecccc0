//! The rules and the first position that a game's tags give.

use super::{PtnError, PtnErrorKind, PtnGame, tags};
use crate::board::{Color, DrawRule, Position, Rules};
use crate::notation::{excerpt, parse_komi, tps};

impl PtnGame {
    /// The first position, under the rules that the tags give.
    pub(crate) fn start(&self) -> Result<Position, PtnError> {
        let setup = read_tag(self, "TPS", tps::parse)?;
        let size = read_tag(self, "Size", tags::parse_size)?;
        let (size, line) =
            size.or(setup.as_ref().map(|(setup, line)| (setup.size.into(), *line))).ok_or_else(|| {
                PtnErrorKind::NoSize
                    .at(self.line, "the game has no Size or TPS tag, so its board size is unknown")
            })?;
        let mut rules = Rules::new(size).map_err(|error| PtnErrorKind::Tag.at(line, error))?;
        if let Some((half_komi, line)) = read_tag(self, "Komi", parse_komi)? {
            rules = rules.with_half_komi(half_komi).map_err(|error| PtnErrorKind::Tag.at(line, error))?;
        }
        if let Some((opening, _)) = read_tag(self, "Opening", tags::parse_opening)? {
            rules = rules.with_opening(opening);
        }
        if is_from_playtak(self) {
            rules = rules.with_draw_rule(DrawRule::FiftyPlies);
        }
        rules = with_reserves(self, rules)?;
        match setup {
            Some((setup, line)) => {
                Position::from_setup(&setup, rules).map_err(|error| PtnErrorKind::Tag.at(line, error))
            }
            None => Ok(Position::new(rules)),
        }
    }
}

/// PTN has no tag for the draw rule, so the site that a game was played on tells it.
fn is_from_playtak(record: &PtnGame) -> bool {
    record.tag("PlayTakID").is_some()
        || record.tag("Site").is_some_and(|site| site.to_ascii_lowercase().contains("playtak"))
}

/// A player's own count overrides the shared one.
fn with_reserves(record: &PtnGame, rules: Rules) -> Result<Rules, PtnError> {
    let parse_count = |text: &str| {
        text.parse::<u32>().map_err(|_| format!("`{}` is not a number of pieces", excerpt(text)))
    };
    let mut last_line = record.line;
    let mut counts = |name: &str, standard: u8| {
        let mut counts = [standard as u32; 2];
        for (suffix, players) in [("", 0..2), ("1", 0..1), ("2", 1..2)] {
            if let Some((count, line)) = read_tag(record, &format!("{name}{suffix}"), parse_count)? {
                counts[players].fill(count);
                last_line = line;
            }
        }
        Ok::<_, PtnError>(counts)
    };
    let standard = rules.reserve(Color::White);
    let (caps, stones) = (counts("Caps", standard.caps)?, counts("Flats", standard.stones)?);
    rules.with_reserves(stones, caps).map_err(|error| PtnErrorKind::Tag.at(last_line, error))
}

/// The value of a tag and its line. The tag may come twice, but not with two values.
fn read_tag<T: PartialEq, E: std::fmt::Display>(
    record: &PtnGame,
    name: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<(T, usize)>, PtnError> {
    let mut found: Option<(T, usize)> = None;
    for tag in record.tags_named(name) {
        let value = parse(tag.value.trim()).map_err(|error| PtnErrorKind::Tag.at(tag.line, error))?;
        if let Some((_, line)) = found.filter(|(earlier, _)| *earlier != value) {
            return Err(
                PtnErrorKind::Tag.at(tag.line, format!("this {name} tag contradicts the one on line {line}"))
            );
        }
        found = Some((value, tag.line));
    }
    Ok(found)
}
