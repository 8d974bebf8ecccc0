//! The games of a file or a paste.

use serde::Serialize;

use super::error::CallError;
use super::exercises::PuzzleData;
use super::games::title;
use crate::board::Move;
use crate::game::{Game, InputError, InputGame, InputOptions, read_games};
use crate::notation::ptn::{PtnErrorKind, PtnGame};
use crate::notation::{decode, links};

/// Counting on past this would take long, and no file of the page's could hold the games.
const MOST_BYTES_IN_LINKS: usize = 32 << 20;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Entry {
    Read(Box<Listed>),
    Broken { error: String },
}

/// A game that was read.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Listed {
    title: String,
    ptn: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<PuzzleData>,
    /// The moves to the position that its link opens at.
    #[serde(skip_serializing_if = "Option::is_none")]
    focus: Option<Vec<Move>>,
}

impl Listed {
    pub fn new(record: &PtnGame, game: &Game) -> Self {
        let focus = record.plies_to_focus().map(|plies| plies.iter().map(|ply| ply.mv).collect());
        Self {
            title: title(record, game),
            ptn: record.to_string(),
            puzzle: PuzzleData::stated_in(record),
            focus,
        }
    }
}

pub fn games(file: &[u8], size: Option<u8>) -> Vec<Entry> {
    let entry = |game: Result<InputGame, InputError>| match game {
        Ok(read) => Entry::Read(Box::new(Listed::new(&read.record, &read.game))),
        Err(InputError { mut error, .. }) => {
            if error.kind() == PtnErrorKind::NoSize {
                error.cause = "the game does not state its board size, so choose one".to_owned();
            }
            Entry::Broken { error: error.to_string() }
        }
    };
    let read = |size| read_games(file, InputOptions { size, ..InputOptions::default() }).map(entry);
    let mut games: Vec<Entry> = read(None).collect();
    // A size that is given refuses games of any other, which here keep their own.
    if size.is_some() {
        let pairs = games.iter_mut().zip(read(size));
        pairs
            .filter(|(plain, _)| matches!(plain, Entry::Broken { .. }))
            .for_each(|(plain, sized)| *plain = sized);
    }
    games
}

/// The text that the links of a file unpack to.
pub fn bytes_in_links(file: &[u8]) -> Result<usize, CallError> {
    let text = decode(file)?;
    let (mut rest, mut bytes) = (&text[..], 0);
    while let Some(link) = links::find(rest) {
        bytes += links::open(&rest[link.clone()]).map_or(0, |contents| contents.ptn.len());
        if bytes > MOST_BYTES_IN_LINKS {
            return Err(format!("its links hold more than {} MB", MOST_BYTES_IN_LINKS >> 20).into());
        }
        rest = &rest[link.end..];
    }
    Ok(bytes)
}
