//! One game as the API gives it.

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::Deserialize;

use crate::board::{Move, Opening, Rules};
use crate::explorer::TOURNAMENT_NOTE;
use crate::game::GameResult;
use crate::notation::ptn::{PtnGame, opening_name};
use crate::playtak::Terms;
use crate::playtak::record::Heading;

/// Columns were added over the years, so all but the first two may be missing or null.
#[derive(Deserialize)]
pub struct Row {
    pub id: u64,
    /// Of the start, in Unix milliseconds.
    pub date: i64,
    pub size: Option<i64>,
    player_white: Option<String>,
    player_black: Option<String>,
    notation: Option<String>,
    result: Option<String>,
    /// Half komi.
    komi: Option<i64>,
    /// -1 for the standard count, like `capstones`.
    pieces: Option<i64>,
    capstones: Option<i64>,
    timertime: Option<i64>,
    timerinc: Option<i64>,
    extra_time_trigger: Option<i64>,
    extra_time_amount: Option<i64>,
    increment_scales: Option<i64>,
    opening: Option<String>,
    tournament: Option<i64>,
    /// 0 for a guest.
    rating_white: Option<f64>,
    rating_black: Option<f64>,
}

impl Row {
    pub fn players(&self) -> [&str; 2] {
        [&self.player_white, &self.player_black].map(|name| name.as_deref().unwrap_or_default())
    }

    /// True of a game in progress too, as its moves are stored when it ends.
    pub fn is_empty(&self) -> bool {
        self.notation().next().is_none()
    }

    fn notation(&self) -> impl Iterator<Item = &str> {
        self.notation.iter().flat_map(|text| text.split(',')).map(str::trim).filter(|mv| !mv.is_empty())
    }

    pub fn moves(&self) -> Result<Vec<Move>> {
        Ok(self.notation().map(Move::from_wire).collect::<Result<_, _>>()?)
    }

    pub fn result(&self) -> Option<GameResult> {
        GameResult::parse(self.result.as_deref()?)
    }

    pub fn to_ptn(&self, event: &str) -> Result<PtnGame> {
        let count = |column: Option<i64>| column.and_then(|value| u32::try_from(value).ok());
        let standard = Terms::default().on_board(Rules::new(self.size.context("it has no size")?)?);
        let opening = self.opening.as_deref().filter(|&name| !matches!(name, "" | "swap"));
        let is_double = opening == Some(opening_name(Opening::DoubleBlackStack));
        let heading = Heading {
            event: event.to_owned(),
            id: self.id,
            started: Timestamp::from_millisecond(self.date)?,
            players: self.players().map(str::to_owned),
            ratings: [self.rating_white, self.rating_black]
                .map(|rating| rating.map(|rating| rating as u32).filter(|&rating| rating > 0)),
            terms: Terms {
                half_komi: count(self.komi).unwrap_or(0),
                stones: count(self.pieces).unwrap_or(standard.stones),
                caps: count(self.capstones).unwrap_or(standard.caps),
                time: count(self.timertime).unwrap_or(0),
                increment: count(self.timerinc).unwrap_or(0),
                bonus_move: count(self.extra_time_trigger).unwrap_or(0),
                bonus_time: count(self.extra_time_amount).unwrap_or(0),
                scaled_increment: self.increment_scales == Some(1),
                opening: if is_double { Opening::DoubleBlackStack } else { Opening::Swap },
                ..standard
            },
        };
        let mut record = heading.over(self.moves()?.into_iter().collect(), self.result());
        // An opening that we do not know must not pass for the usual one.
        opening.into_iter().for_each(|name| record.set_tag("Opening", name));
        if self.tournament.is_some_and(|mark| mark > 0) {
            record.main.comments.push(TOURNAMENT_NOTE.to_owned());
        }
        Ok(record)
    }
}
