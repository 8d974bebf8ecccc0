//! The best move, and what it does.

use serde::Serialize;

use super::track::Choice;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::play::{Duel, PlayError};
use crate::review::ClaimJson;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hint {
    #[serde(flatten)]
    choice: Choice,
    why: Option<String>,
    claims: Vec<ClaimJson>,
}

pub fn hint(game: &Game, engine: &mut Engine, stop: &Stop) -> Result<Hint, PlayError> {
    let mv = Duel::new(game.clone(), game.to_move(), Engine::FULL_SKILL)?
        .hint_with(engine, stop)
        .ok_or(PlayError::Over)?;
    let purpose = engine.purpose(game, mv, stop);
    let (why, claims) = purpose.map(|purpose| (purpose.text, ClaimJson::all(&purpose.claims))).unzip();
    Ok(Hint { choice: Choice::new(mv), why, claims: claims.unwrap_or_default() })
}
