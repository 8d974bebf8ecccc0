//! What filters and counts need to know of a game, as its tags give it.

use std::fmt;
use std::str::FromStr;

use crate::game::{Game, GameResult};
use crate::notation::ptn::PtnGame;

/// The comment before the first move that marks a tournament game, as PTN has no tag for it.
pub const TOURNAMENT_NOTE: &str = "Tournament game";

/// White comes first in each pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    /// As the holder of the games numbers them, from 1. 0 is a player without a name.
    pub players: [u32; 2],
    /// 0 for none.
    pub ratings: [u16; 2],
    pub day: Option<Day>,
    /// Seconds into the day, or 0.
    pub time: u32,
    pub size: u8,
    pub half_komi: i8,
    pub result: Option<GameResult>,
    pub is_tournament: bool,
}

impl Facts {
    /// The players are left for the caller to number.
    pub fn of(record: &PtnGame, game: &Game) -> Self {
        let rating = |tag| record.tag(tag).and_then(|text| text.trim_end_matches('?').parse::<f64>().ok());
        let event = record.tag("Event").unwrap_or_default().to_lowercase();
        Self {
            players: [0; 2],
            ratings: ["Rating1", "Rating2"].map(|tag| rating(tag).map_or(0, |rating| rating.round() as u16)),
            day: record.tag("Date").and_then(|text| text.parse().ok()),
            time: record.tag("Time").and_then(time_of_day).unwrap_or(0),
            size: game.rules().size(),
            half_komi: game.rules().half_komi() as i8,
            result: record.result(),
            is_tournament: event.contains("tournament")
                || record.tag("Round").is_some_and(|round| round != "-")
                || record.main.comments.iter().any(|comment| comment.trim() == TOURNAMENT_NOTE),
        }
    }
}

/// A date as the number 20250131. It displays as 2025-01-31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(pub u32);

impl FromStr for Day {
    type Err = &'static str;

    /// The year comes first or last. When last, dots mean that the day is first; with other separators, only
    /// a date that cannot be read in two ways is taken.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FAULT: &str = "expected a day such as 2025-01-31";
        let date = text.trim().split(['T', ' ']).next().unwrap_or_default();
        let parts: Result<Vec<u32>, _> = date.split(['.', '-', '/']).map(str::parse).collect();
        let (year, month, day) = match parts.map_err(|_| FAULT)?[..] {
            [year @ 1000..=9999, month, day] => (year, month, day),
            [day, month, year @ 1000..=9999] if date.contains('.') || day > 12 || day == month => {
                (year, month, day)
            }
            [month, day @ 13..=31, year @ 1000..=9999] => (year, month, day),
            _ => return Err(FAULT),
        };
        let is_real = (1..=12).contains(&month) && (1..=31).contains(&day);
        is_real.then(|| Self(year * 10_000 + month * 100 + day)).ok_or(FAULT)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.0 / 10_000, self.0 / 100 % 100, self.0 % 100)
    }
}

/// The seconds into the day of `18:06`, `18:06:30` or `2016-10-14T18:06:30Z`.
pub fn time_of_day(text: &str) -> Option<u32> {
    let clock = text.rsplit('T').next()?.trim_end_matches('Z');
    let parts: Vec<u32> = clock.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    match parts[..] {
        [hours @ ..24, minutes @ ..60] => Some(hours * 3600 + minutes * 60),
        [hours @ ..24, minutes @ ..60, seconds @ ..60] => Some(hours * 3600 + minutes * 60 + seconds),
        _ => None,
    }
}

/// No game says who is a bot, so this goes by playtak.com's custom: `FriendlyBot`, `cutak_bot`, `sTAKbot2`,
/// `AlphaTakBot_5x5`.
pub fn is_bot(name: &str) -> bool {
    let ends_word = |rest: &str| !rest.starts_with(char::is_lowercase);
    let is_surname = ["abbot", "talbot", "cabot"].iter().any(|surname| name.to_lowercase().contains(surname));
    !is_surname && name.to_ascii_lowercase().match_indices("bot").any(|(at, _)| ends_word(&name[at + 3..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_only_if_it_has_one_meaning() {
        let read = |text: &str| text.parse::<Day>().ok().map(|day| day.to_string());
        let forms = ["2016.05.14", "2016-5-14", "2016/05/14", "14.05.2016", "14/5/2016", "5/14/2016"];
        for text in forms.into_iter().chain(["2016-05-14T18:20:58Z", "2016.05.14 18:20"]) {
            assert_eq!(read(text).as_deref(), Some("2016-05-14"), "{text}");
        }
        assert_eq!(read("02.05.2016").as_deref(), Some("2016-05-02"));
        for text in ["02/05/2016", "2016.??.??", "2016.13.01", "16.05.14", "2016.4294967295.1", ""] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn bots_are_known_by_their_names() {
        let bots = ["FriendlyBot", "cutak_bot", "sTAKbot2", "AlphaTakBot_5x5", "TakticianBotDev", "alphabot"];
        assert!(bots.into_iter().all(is_bot));
        assert!(!["North", "Botond", "bottle", "Talbot", "robotics"].into_iter().any(is_bot));
    }
}
