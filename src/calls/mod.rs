//! The calls that the page makes, so that it needs no rules. The server and the WebAssembly module both
//! answer them. They are private to the page of the same version.
//!
//! A request is one JSON value, and then the bytes of any file. It carries its whole game, so any engine
//! may answer it. The answer is lines of JSON: any number of `progress`, then a `result` or an `error`.

mod dropped;
mod duel;
mod error;
mod exercises;
mod games;
mod hints;
mod lessons;
mod lines;
mod openings;
mod reading;
mod reviews;
mod study;
#[cfg(test)]
mod tests;
mod track;
#[cfg(test)]
mod typescript;

use serde::{Deserialize, Serialize};

use dropped::{Dropped, Indexed};
use duel::{DuelState, SavedGame};
pub(crate) use error::CallError;
use error::STOPPED;
use exercises::{Judged, PuzzleData};
use games::Record;
pub(crate) use games::{GameData, title};
use lines::Lines;
pub(crate) use openings::{Collection, Library};
use openings::{Explored, Located, Sources};
use reading::Entry;
pub(crate) use reviews::ReviewData;
use reviews::{ReviewProgress, Reviewed};
use study::{Edit, Opened};
use track::{Choice, Path, Track};

use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::notation::printable;
use crate::play::PlayError;
pub use crate::theory::set_source as set_theory_source;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
enum Request {
    Duel(SavedGame),
    Reply(SavedGame),
    Hint(Path),
    Choices(Path),
    Trace { path: Path, from: usize },
    Lines(Path),
    // The size is for the games of the file that do not state theirs.
    Read { size: Option<u8> },
    Open { ptn: String, edits: Option<Vec<Edit>> },
    Pack { ptn: String },
    Review { ptn: String, deep: bool },
    FindPuzzles { ptn: String },
    Attempt { puzzle: PuzzleData, moves: Vec<String> },
    Explain(Path),
    Mistakes { ptn: String },
    Sources {},
    Key(Path),
    // With `dropped`, the file has the games that reached the position. Otherwise they are the database's.
    Explore { path: Path, filters: Vec<String>, dropped: bool },
    Index {},
    // A game of the database, or else the file.
    Locate { key: String, id: Option<u32> },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
enum Answer {
    Duel(Box<DuelState>),
    Reply(Choice),
    Hint(hints::Hint),
    Choices(Vec<Choice>),
    Trace(Track),
    Lines(Lines),
    Read(Vec<Entry>),
    Open(Box<Opened>),
    /// As a link to PTN Ninja carries it.
    Pack(String),
    Review(Reviewed),
    FindPuzzles(Vec<PuzzleData>),
    Attempt(Judged),
    Explain(lessons::Explained),
    Mistakes(lessons::Mistakes),
    Sources(Sources),
    Key(String),
    Explore(Box<Explored>),
    Index(Vec<Indexed>),
    Locate(Located),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
enum Progress {
    Lines(Lines),
    Review(ReviewProgress),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
enum Envelope {
    Progress(Progress),
    Result(Answer),
    Error(String),
}

impl Envelope {
    fn line(self) -> String {
        printable(&serde_json::to_string(&self).expect("plain data with strings for keys")) + "\n"
    }
}

/// What answering a request takes.
pub(crate) struct Needs {
    pub engine: bool,
    /// Only for the lines, which run until they are stopped.
    pub every_core: bool,
    /// In bytes, besides the engine.
    pub memory: usize,
}

/// The most memory that so many bytes of a request take once they are read. Tiny comments cost the most.
pub(crate) fn memory_for(bytes: usize) -> usize {
    bytes.saturating_mul(64)
}

/// Finds out without reading the request's games, which a link can make far larger than the request.
pub(crate) fn needs(bytes: &[u8]) -> Result<Needs, CallError> {
    let (request, file) = parse(bytes)?;
    let (engine, text) = match &request {
        Request::Duel(_) | Request::Sources {} => (false, &b""[..]),
        Request::Reply(_) => (true, &b""[..]),
        Request::Choices(path)
        | Request::Trace { path, .. }
        | Request::Key(path)
        | Request::Explore { path, .. } => (false, path.start.as_bytes()),
        Request::Hint(path) | Request::Lines(path) | Request::Explain(path) => (true, path.start.as_bytes()),
        Request::Read { .. } | Request::Index {} | Request::Locate { .. } => (false, file),
        Request::Open { ptn, .. } | Request::Pack { ptn } => (false, ptn.as_bytes()),
        Request::Review { ptn, .. } | Request::FindPuzzles { ptn } | Request::Mistakes { ptn } => {
            (true, ptn.as_bytes())
        }
        Request::Attempt { puzzle, .. } => (true, puzzle.start.as_bytes()),
    };
    let every_core = matches!(request, Request::Lines(_));
    Ok(Needs { engine, every_core, memory: memory_for(bytes.len() + reading::bytes_in_links(text)?) })
}

/// Returns the last line of the answer, and gives the others to `on_progress`. It ends soon after `stop` is set.
///
/// A call that searches asks `engine` for one that is ready for its board size.
pub fn answer<'a>(
    request: &[u8],
    engine: impl FnOnce(u8) -> Result<&'a mut Engine, String>,
    stop: &Stop,
    on_progress: impl FnMut(String),
) -> String {
    answer_from(None, request, engine, stop, on_progress)
}

/// The same for a host that may have a database.
pub(crate) fn answer_from<'a>(
    database: Option<&dyn Library>,
    request: &[u8],
    engine: impl FnOnce(u8) -> Result<&'a mut Engine, String>,
    stop: &Stop,
    mut on_progress: impl FnMut(String),
) -> String {
    let engine = |game: &Game| engine(game.rules().size()).map_err(CallError::from);
    match perform(database, request, engine, stop, |progress| {
        on_progress(Envelope::Progress(progress).line())
    }) {
        Ok(_) if stop.is_stopped() => error_line(STOPPED),
        Ok(answer) => Envelope::Result(answer).line(),
        Err(error) => error_line(error),
    }
}

pub(crate) fn error_line(cause: impl ToString) -> String {
    Envelope::Error(cause.to_string()).line()
}

fn parse(bytes: &[u8]) -> Result<(Request, &[u8]), CallError> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter();
    let request = values.next().ok_or("the request is empty")?;
    let request = request.map_err(|error| format!("this is no call of the page: {error}"))?;
    Ok((request, &bytes[values.byte_offset()..]))
}

fn perform<'a>(
    database: Option<&dyn Library>,
    bytes: &[u8],
    engine: impl FnOnce(&Game) -> Result<&'a mut Engine, CallError>,
    stop: &Stop,
    mut tell: impl FnMut(Progress),
) -> Result<Answer, CallError> {
    let (request, file) = parse(bytes)?;
    Ok(match request {
        Request::Duel(saved) => Answer::Duel(Box::new(DuelState::new(&saved.duel()?))),
        Request::Reply(saved) => {
            let duel = saved.duel()?;
            Answer::Reply(Choice::new(
                duel.reply_with(engine(duel.game())?, None, stop).ok_or(PlayError::Over)?,
            ))
        }
        Request::Hint(path) => {
            let game = path.game()?;
            Answer::Hint(hints::hint(&game, engine(&game)?, stop)?)
        }
        Request::Choices(path) => Answer::Choices(Choice::all(&path.game()?)),
        Request::Trace { path, from } => Answer::Trace(Track::new(&path.game()?, from)),
        Request::Lines(path) => {
            let game = path.game()?;
            Answer::Lines(lines::search(&game, engine(&game)?, stop, |lines| tell(Progress::Lines(lines))))
        }
        Request::Read { size } => Answer::Read(reading::games(file, size)),
        Request::Open { ptn, edits } => {
            Answer::Open(Box::new(study::open(&ptn, &edits.unwrap_or_default())?))
        }
        Request::Pack { ptn } => Answer::Pack(lz_str::compress_to_encoded_uri_component(&ptn)),
        Request::Review { ptn, deep } => {
            let record = Record::read(&ptn)?;
            let engine = engine(&record.game)?;
            Answer::Review(reviews::review(record, deep, engine, stop, |step| tell(Progress::Review(step)))?)
        }
        Request::FindPuzzles { ptn } => {
            let record = Record::read(&ptn)?;
            Answer::FindPuzzles(exercises::find(&record, engine(&record.game)?, stop))
        }
        Request::Explain(path) => {
            let game = path.game()?;
            Answer::Explain(lessons::explain(&game, engine(&game)?, stop)?)
        }
        Request::Mistakes { ptn } => {
            let record = Record::read(&ptn)?;
            Answer::Mistakes(lessons::mistakes(&record, engine(&record.game)?, stop))
        }
        Request::Sources {} => Answer::Sources(Sources::new(database.is_some())),
        Request::Key(path) => Answer::Key(openings::key(&path.game()?)),
        Request::Explore { path, filters, dropped } => {
            let game = path.game()?;
            let dropped = dropped.then(|| Dropped::read(file, game.rules().size())).transpose()?;
            let games =
                dropped.as_ref().map(|games| games as &dyn Collection).or(database.map(|games| games as _));
            Answer::Explore(Box::new(openings::explore(&game, &filters, games)?))
        }
        Request::Index {} => Answer::Index(dropped::index(file)),
        Request::Locate { key, id } => {
            let ptn = match id {
                Some(id) => database.ok_or("there is no database")?.ptn(id)?,
                None => std::str::from_utf8(file)?.to_owned(),
            };
            Answer::Locate(openings::locate(ptn, &key)?)
        }
        Request::Attempt { puzzle, moves } => {
            let puzzle = puzzle.puzzle()?;
            Answer::Attempt(exercises::attempt(&puzzle, &moves, engine(&puzzle.start)?, stop)?)
        }
    })
}
