//! The site's games as PTN, and the file that collects them.

use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;

use super::Terms;
use crate::board::Opening;
use crate::files::GameFile;
use crate::game::GameResult;
use crate::notation::ptn::{PtnGame, Variation, opening_name};

/// The `Event` tag, which comes first, starts with this in every game that we write.
const EVENT: &str = "Waystone ";
const DATE: &str = "%Y.%m.%d";

/// As the site stores it, also for a game that has none.
pub fn written(result: Option<GameResult>) -> String {
    result.map_or("0-0".to_owned(), |result| result.to_string())
}

/// What the tags say of a game. White comes first in each pair.
pub struct Heading {
    pub event: String,
    pub id: u64,
    pub started: Timestamp,
    pub players: [String; 2],
    pub ratings: [Option<u32>; 2],
    pub terms: Terms,
}

impl Heading {
    /// The moves are not replayed: the server is the referee, and its games are recorded as it saw them.
    pub fn over(&self, moves: Variation, result: Option<GameResult>) -> PtnGame {
        let mut record = PtnGame { main: moves, ..PtnGame::default() };
        record.set_tag("Event", format!("{EVENT}{}", self.event));
        record.set_tag("Site", "PlayTak.com");
        record.set_tag("PlayTakID", self.id);
        record.set_tag("Date", self.started.strftime(DATE));
        record.set_tag("Time", self.started.strftime("%H:%M:%S"));
        for side in 0..2 {
            record.set_tag(&format!("Player{}", side + 1), &self.players[side]);
            if let Some(rating) = self.ratings[side] {
                record.set_tag(&format!("Rating{}", side + 1), rating);
            }
        }
        record.set_tag("Clock", self.clock());
        record.set_tag("Size", self.terms.size);
        record.set_tag("Komi", self.terms.komi());
        record.set_tag("Flats", self.terms.stones);
        record.set_tag("Caps", self.terms.caps);
        if self.terms.opening == Opening::DoubleBlackStack {
            record.set_tag("Opening", opening_name(self.terms.opening));
            record.main.plies.iter_mut().take(1).for_each(|first| first.doubled = true);
        }
        record.set_result(written(result));
        record
    }

    /// In the site's own form, such as `20:00 +15 @35 +10:00`.
    fn clock(&self) -> String {
        let Terms { time, increment, bonus_move, bonus_time, .. } = self.terms;
        let mut text = clock_face(time.into());
        if increment > 0 {
            text += &format!(" {}", self.terms.written_increment());
        }
        if bonus_move > 0 && bonus_time > 0 {
            text += &format!(" @{bonus_move} +{}", clock_face(bonus_time.into()));
        }
        text
    }
}

pub fn clock_face(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// A PTN file that games are added to, with no other writer.
pub struct Archive(GameFile);

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = GameFile::open(path)?;
        file.drop_cut_game(&format!("[Event \"{EVENT}"))?;
        Ok(Self(file))
    }

    pub fn add(&mut self, record: &PtnGame) -> Result<()> {
        self.0.add(&record.to_string())
    }

    /// The id of each of the site's games in the file, and its day if its `Heading` had this `event`.
    pub fn ids(&mut self, event: &str) -> Result<Vec<(u64, Option<Date>)>> {
        let (mut ids, event) = (Vec::new(), format!("{EVENT}{event}"));
        self.0.for_each(|record| {
            let day = record.tag("Date").filter(|_| record.tag("Event") == Some(&event));
            let day = day.and_then(|day| Date::strptime(DATE, day).ok());
            ids.extend(record.tag("PlayTakID").and_then(|id| Some((id.parse().ok()?, day))));
        })?;
        Ok(ids)
    }
}
