//! Games that are pasted or dropped: the list of them, and one of them opened.

use serde::{Deserialize, Serialize};

use super::Cause;
use super::exercises::PuzzleData;
use super::track::{MOST_PLIES, Track, write_start};
use crate::game::{Game, InputError, InputGame, InputOptions, read_games};
use crate::notation::ptn::{PtnErrorKind, PtnGame};
use crate::notation::{excerpt, write_komi};
use crate::review::remove_notes;

/// One game, sent as PTN.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Record {
    pub record: PtnGame,
    pub game: Game,
}

impl TryFrom<String> for Record {
    type Error = Cause;

    fn try_from(ptn: String) -> Result<Self, Cause> {
        let record = ptn.parse::<PtnGame>()?;
        if record.main.plies.len() > MOST_PLIES {
            return Err(Cause::TooLong);
        }
        Ok(Self { game: Game::from_ptn(&record)?, record })
    }
}

/// Whole games from a longer text, which start on its line `line`.
#[derive(Deserialize)]
pub struct Passage {
    text: String,
    line: usize,
    /// For the games that do not state theirs.
    size: Option<u8>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Entry {
    Read(Box<Listed>),
    Broken { error: String },
}

#[derive(Serialize)]
pub struct Listed {
    title: String,
    ptn: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<PuzzleData>,
}

impl Listed {
    pub fn new(record: &PtnGame, game: &Game) -> Self {
        Self { title: title(record, game), ptn: record.to_string(), puzzle: PuzzleData::stated_in(record) }
    }
}

impl Passage {
    pub fn games(&self) -> Vec<Entry> {
        let read = |size| read_games(self.text.as_bytes(), InputOptions { size, ..InputOptions::default() });
        // A size that is given refuses games of any other, which here keep their own.
        let games = read(None).zip(read(self.size)).map(|(plain, sized)| plain.or(sized));
        let entry = |game: Result<InputGame, InputError>| match game {
            Ok(read) => Entry::Read(Box::new(Listed::new(&read.record, &read.game))),
            Err(InputError { error, .. }) => {
                let cause = match error.kind() {
                    PtnErrorKind::NoSize => "the game does not state its board size, so choose one",
                    _ => &error.cause,
                };
                let line =
                    error.line().map(|line| format!("line {}: ", (line - 1).saturating_add(self.line)));
                Entry::Broken { error: line.unwrap_or_default() + cause }
            }
        };
        games.map(entry).collect()
    }
}

#[derive(Serialize)]
pub struct GameData {
    names: [String; 2],
    facts: Vec<String>,
    start: String,
    track: Track,
    comments: Vec<Vec<String>>,
}

impl GameData {
    pub fn new(record: &PtnGame, game: &Game) -> Self {
        let mut record = record.clone();
        remove_notes(&mut record);
        let (names, facts) = (names(&record), facts(&record, game));
        let of_plies = record.main.plies.into_iter().map(|ply| ply.comments);
        let comments = std::iter::once(record.main.comments).chain(of_plies).collect();
        Self { names, facts, start: write_start(game), track: Track::new(game, 0), comments }
    }
}

/// A line for a list of games.
pub fn title(record: &PtnGame, game: &Game) -> String {
    let [white, black] = names(record).map(|name| excerpt(&name).to_string());
    let length = match game.moves().len().div_ceil(2) {
        0 => "a position".to_owned(),
        1 => "1 move".to_owned(),
        moves => format!("{moves} moves"),
    };
    let facts =
        [format!("{white} vs {black}")].into_iter().chain(result(record, game)).chain([size(game), length]);
    facts.collect::<Vec<_>>().join(" · ")
}

pub fn names(record: &PtnGame) -> [String; 2] {
    [("Player1", "White"), ("Player2", "Black")].map(|(tag, side)| record.tag(tag).unwrap_or(side).to_owned())
}

fn result(record: &PtnGame, game: &Game) -> Option<String> {
    let stated = record.main.result.as_deref().or(record.tag("Result")).filter(|&result| result != "*");
    let on_board = game.outcome().map(|outcome| outcome.to_string());
    on_board.or(stated.map(str::to_owned)).or(game.result().map(|draw| draw.to_string()))
}

fn size(game: &Game) -> String {
    format!("{0}×{0}", game.rules().size())
}

fn facts(record: &PtnGame, game: &Game) -> Vec<String> {
    let komi = Some(game.rules().half_komi())
        .filter(|&komi| komi != 0)
        .map(|komi| format!("komi {}", write_komi(komi)));
    let tags = ["Event", "Date"].map(|name| record.tag(name).map(str::to_owned));
    [result(record, game), Some(size(game)), komi].into_iter().chain(tags).flatten().collect()
}
