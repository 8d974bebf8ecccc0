//! The calls that the page makes, as JSON. The server and the WebAssembly module both answer them
//! through [`Call`], so the page needs no rules. `web/assets/types.js` describes every field.

mod duel;
mod exercises;
mod games;
mod lines;
mod reviews;
#[cfg(test)]
mod tests;
mod track;

use serde::{Deserialize, Serialize};

use duel::SavedGame;
use exercises::PuzzleData;
pub(crate) use games::{GameData, title};
use games::{Passage, Record};
pub(crate) use reviews::ReviewData;
use track::{Choice, Path, Track};

use crate::engine::{Engine, Stop};
use crate::game::GameError;
use crate::notation::ptn::PtnError;
use crate::play::PlayError;
use crate::puzzles::PuzzleError;

/// One request from Waystone's own page, for a program that hosts that page.
///
/// A call carries its whole game, so any engine may answer it. What the JSON holds is private to the
/// page of the same version.
///
/// ```
/// use waystone::{Call, Engine, Stop};
///
/// let call = Call::parse(r#"{"hint": {"start": "[TPS \"2,x2/2,x2/1,1,x 1 3\"]", "moves": []}}"#)?;
/// let mut engine = call.search_size().map(|_| Engine::new());
/// assert!(call.answer(engine.as_mut(), &Stop::new(), |_progress| {})?.contains("c1"));
/// # Ok::<(), waystone::CallError>(())
/// ```
pub struct Call(Request);

/// A call that was refused or stopped. It displays as words for the page's user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct CallError(Cause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// JSON of the wrong shape, or a game in it that the rules refuse.
    #[error("{0}")]
    Request(String),
    #[error(transparent)]
    Game(#[from] GameError),
    #[error(transparent)]
    Ptn(#[from] PtnError),
    #[error(transparent)]
    Play(#[from] PlayError),
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    #[error("the person is player 0 or 1")]
    NoSuchPlayer,
    #[error("the page takes games of up to {} plies", track::MOST_PLIES)]
    TooLong,
    #[error("the game is over")]
    GameOver,
    #[error("this call needs an engine")]
    NoEngine,
    #[error("stopped")]
    Stopped,
}

/// Its games are checked as they are read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Duel(SavedGame),
    Reply(SavedGame),
    Hint(Path),
    Choices(Path),
    Trace { path: Path, from: usize },
    Lines(Path),
    Read(Passage),
    Open { ptn: Record },
    Review { ptn: Record, deep: bool },
    FindPuzzles { ptn: Record },
    Attempt { puzzle: PuzzleData, moves: Vec<String> },
}

impl Call {
    /// Reads a request, and checks the game in it.
    pub fn parse(json: &str) -> Result<Self, CallError> {
        serde_json::from_str(json).map(Self).map_err(|error| {
            // The place in a request means nothing to the user.
            let (message, place) =
                (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
            CallError(Cause::Request(message.strip_suffix(&place).unwrap_or(&message).to_owned()))
        })
    }

    /// The board size that the call will search, or `None` for a quick call that needs only the rules.
    pub fn search_size(&self) -> Option<u8> {
        let game = match &self.0 {
            Request::Reply(saved) => saved.game(),
            Request::Hint(Path(game)) | Request::Lines(Path(game)) => game,
            Request::Review { ptn, .. } | Request::FindPuzzles { ptn } => &ptn.game,
            Request::Attempt { puzzle, .. } => &puzzle.0.start,
            Request::Duel(_)
            | Request::Choices(_)
            | Request::Trace { .. }
            | Request::Read(_)
            | Request::Open { .. } => {
                return None;
            }
        };
        Some(game.rules().size())
    }

    /// The result as one line of JSON. Long calls give `on_progress` such lines too.
    ///
    /// A call with a [`search_size`](Self::search_size) needs `engine`. It keeps that engine's hash size,
    /// threads, seed and networks, and may change its other settings. It ends soon after `stop` is set.
    pub fn answer(
        &self,
        engine: Option<&mut Engine>,
        stop: &Stop,
        mut on_progress: impl FnMut(&str),
    ) -> Result<String, CallError> {
        self.0.answer(engine, stop, &mut on_progress).map_err(CallError)
    }
}

impl Request {
    fn answer(
        &self,
        engine: Option<&mut Engine>,
        stop: &Stop,
        tell: &mut dyn FnMut(&str),
    ) -> Result<String, Cause> {
        let engine = engine.ok_or(Cause::NoEngine);
        let answer = match self {
            Self::Duel(saved) => json(&saved.state()?),
            Self::Reply(saved) => json(&saved.reply(engine?, stop)?),
            Self::Hint(Path(game)) => json(&duel::hint(game, engine?, stop)?),
            Self::Choices(Path(game)) => json(&Choice::all(game)),
            Self::Trace { path: Path(game), from } => json(&Track::new(game, *from)),
            Self::Lines(Path(game)) => json(&lines::search(game, engine?, stop, |lines| tell(&json(lines)))),
            Self::Read(passage) => json(&passage.games()),
            Self::Open { ptn } => json(&GameData::new(&ptn.record, &ptn.game)),
            Self::Review { ptn, deep } => {
                json(&reviews::review(ptn, *deep, engine?, stop, |progress| tell(&json(progress)))?)
            }
            Self::FindPuzzles { ptn } => json(&exercises::find(ptn, engine?, stop)),
            Self::Attempt { puzzle, moves } => json(&puzzle.attempt(moves, engine?, stop)?),
        };
        if stop.is_stopped() { Err(Cause::Stopped) } else { Ok(answer) }
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data with strings for keys")
}
