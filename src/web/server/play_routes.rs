//! The routes under `/play/`, for programs that play a game over plain HTTP. The client keeps the game
//! and sends it with each request.

use hyper::body::Bytes;
use serde::{Deserialize, Serialize};

use super::Site;
use super::response::{self, Refusal, Response};
use crate::board::{Color, Move, Rules};
use crate::game::{Game, GameError};
use crate::play::{Duel, Referee};
use crate::web::board::{BoardView, path_of};

pub async fn answer(site: &Site, path: &str, body: Bytes) -> Result<Response, Refusal> {
    let duel = move || serde_json::from_slice::<SavedGame>(&body).map_err(Refusal::bad)?.replay();
    let json = match path {
        "/play/state" => {
            site.workers
                .quickly(move || duel().map(|duel| serde_json::to_string(&State::of(&duel))))
                .await??
        }
        "/play/reply" | "/play/hint" => {
            let (mut duel, is_hint) = (site.workers.quickly(duel).await??, path == "/play/hint");
            // It is for the client to stop at a repetition.
            duel.set_referee(Referee::Outside);
            let search = site.workers.search(move |engine, stop| {
                if is_hint { duel.hint_with(engine, stop) } else { duel.reply_with(engine, None, stop) }
            });
            let found = search.await.map_err(|cause| site.busy(cause))?.await?;
            serde_json::to_string(&Choice::of(found.ok_or_else(|| Refusal::bad("the game is over"))?))
        }
        _ => return Err(Refusal::not_found()),
    };
    Ok(response::whole("application/json", json.map_err(Refusal::bad)?))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedGame {
    size: i64,
    half_komi: i64,
    person: usize,
    level: u8,
    moves: Vec<String>,
}

impl SavedGame {
    fn replay(&self) -> Result<Duel, Refusal> {
        let person =
            *Color::ALL.get(self.person).ok_or_else(|| Refusal::bad("the person is player 0 or 1"))?;
        Duel::new(self.game().map_err(Refusal::bad)?, person, self.level).map_err(Refusal::bad)
    }

    fn game(&self) -> Result<Game, GameError> {
        let mut game = Game::new(Rules::new(self.size)?.with_half_komi(self.half_komi)?);
        for mv in &self.moves {
            game.play_ptn(mv)?;
        }
        Ok(game)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct State {
    board: BoardView,
    choices: Vec<Choice>,
    awaits_engine: bool,
    in_swap: bool,
    ending: Option<String>,
    plies_after_undo: Option<usize>,
    ptn: String,
}

impl State {
    fn of(duel: &Duel) -> Self {
        let ending = duel.ending().map(|ending| ending.to_string());
        let persons_turn = ending.is_none() && !duel.awaits_engine();
        let legal = if persons_turn { duel.game().legal_moves() } else { Vec::new() };
        Self {
            board: BoardView::of(duel.game()),
            choices: legal.into_iter().map(Choice::of).collect(),
            awaits_engine: duel.awaits_engine(),
            in_swap: duel.game().in_swap(),
            ending,
            plies_after_undo: duel.plies_after_undo(),
            ptn: duel.to_ptn().to_string(),
        }
    }
}

#[derive(Serialize)]
struct Choice {
    ptn: String,
    path: Vec<String>,
    drops: Vec<u8>,
    piece: Option<&'static str>,
}

impl Choice {
    fn of(mv: Move) -> Self {
        let piece = (!mv.is_spread()).then(|| ["flat", "wall", "capstone"][mv.kind() as usize]);
        Self { ptn: mv.to_string(), path: path_of(mv), drops: mv.drops().collect(), piece }
    }
}
