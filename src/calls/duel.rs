//! A person's game against the engine.

use serde::{Deserialize, Serialize};

use super::Cause;
use super::games::Listed;
use super::track::{Choice, Track, played, write_start};
use crate::board::{Color, Rules};
use crate::engine::{Engine, Stop};
use crate::game::{Game, GameError};
use crate::notation::ptn::komi_warning;
use crate::play::Duel;

#[derive(Deserialize)]
#[serde(try_from = "Stored")]
pub struct SavedGame {
    game: Game,
    person: Color,
    level: u8,
    resigned: bool,
}

/// What browsers have in store, so a new field must have a default.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    size: i64,
    half_komi: i64,
    person: usize,
    level: u8,
    moves: Vec<String>,
    #[serde(default)]
    resigned: bool,
}

impl TryFrom<Stored> for SavedGame {
    type Error = Cause;

    fn try_from(Stored { size, half_komi, person, level, moves, resigned }: Stored) -> Result<Self, Cause> {
        let rules =
            Rules::new(size).and_then(|rules| rules.with_half_komi(half_komi)).map_err(GameError::from)?;
        let person = *Color::ALL.get(person).ok_or(Cause::NoSuchPlayer)?;
        Ok(Self { game: played(Game::new(rules), &moves)?, person, level, resigned })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    start: String,
    track: Track,
    choices: Vec<Choice>,
    awaits_engine: bool,
    ending: Option<Ending>,
    plies_after_undo: Option<usize>,
    record: Listed,
    warning: Option<String>,
}

#[derive(Serialize)]
struct Ending {
    sentence: String,
    won: bool,
}

impl SavedGame {
    pub fn game(&self) -> &Game {
        &self.game
    }

    fn duel(&self) -> Result<Duel, Cause> {
        let mut duel = Duel::new(self.game.clone(), self.person, self.level)?;
        if self.resigned {
            duel.resign();
        }
        Ok(duel)
    }

    pub fn state(&self) -> Result<State, Cause> {
        let (duel, game) = (self.duel()?, &self.game);
        let ending = duel
            .ending()
            .map(|end| Ending { sentence: end.to_string(), won: end.winner() == Some(self.person) });
        let is_persons_turn = ending.is_none() && !duel.awaits_engine();
        Ok(State {
            start: write_start(game),
            track: Track::new(game, 0),
            choices: if is_persons_turn { Choice::all(game) } else { Vec::new() },
            awaits_engine: duel.awaits_engine(),
            ending,
            plies_after_undo: duel.plies_after_undo(),
            record: Listed::new(&duel.to_ptn(), game),
            warning: komi_warning(game.rules().half_komi()),
        })
    }

    pub fn reply(&self, engine: &mut Engine, stop: &Stop) -> Result<Choice, Cause> {
        self.duel()?.reply_with(engine, None, stop).map(Choice::new).ok_or(Cause::GameOver)
    }
}

pub fn hint(game: &Game, engine: &mut Engine, stop: &Stop) -> Result<Choice, Cause> {
    let duel = Duel::new(game.clone(), game.to_move(), Engine::FULL_SKILL)?;
    duel.hint_with(engine, stop).map(Choice::new).ok_or(Cause::GameOver)
}
