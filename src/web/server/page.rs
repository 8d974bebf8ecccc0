//! The play page's files, and the calls it makes. The browser keeps the game and sends it with each
//! call, so the server holds nothing, and the page needs no rules.

use serde::{Deserialize, Serialize};

use super::http::{Response, Status};
use crate::board::{Color, Move, Rules};
use crate::engine::Stop;
use crate::game::{Game, GameError};
use crate::play::Duel;
use crate::web::board::{self, BoardView, path_of};

pub fn file(path: &str, default_level: u8) -> Response {
    match path {
        "/" => {
            let page = include_str!("../assets/play/index.html");
            Response::ok("text/html", page.replace("{level}", &default_level.to_string()))
        }
        "/board.css" => Response::ok("text/css", board::STYLE),
        "/board.js" => Response::ok("text/javascript", board::SCRIPT),
        "/play.css" => Response::ok("text/css", include_str!("../assets/play/play.css")),
        "/play.js" => Response::ok("text/javascript", include_str!("../assets/play/play.js")),
        "/server.js" => Response::ok("text/javascript", include_str!("../assets/play/server.js")),
        "/spread.js" => Response::ok("text/javascript", include_str!("../assets/play/spread.js")),
        "/icon.svg" => Response::ok("image/svg+xml", include_str!("../assets/play/icon.svg")),
        _ => not_found(),
    }
}

fn not_found() -> Response {
    Response::refusal(Status::NotFound, "there is nothing at this address")
}

/// `take_engine` is asked before a search, and what it gives is held until the search ends.
pub fn call<Permit>(
    path: &str,
    body: &[u8],
    seed: Option<u32>,
    take_engine: impl FnOnce() -> Result<Permit, Response>,
) -> Result<Response, Response> {
    let duel = || serde_json::from_slice::<SavedGame>(body).map_err(Response::bad)?.replay();
    let json = match path {
        "/play/state" => serde_json::to_string(&State::of(&duel()?)),
        "/play/reply" | "/play/hint" => {
            let (mut duel, _permit, stop) = (duel()?, take_engine()?, Stop::new());
            duel.set_seed(seed.map(u64::from));
            let found = if path == "/play/hint" { duel.hint(&stop) } else { duel.reply(None, &stop) };
            serde_json::to_string(&Choice::of(found.ok_or_else(|| Response::bad("the game is over"))?))
        }
        _ => return Err(not_found()),
    };
    Ok(Response::ok("application/json", json.map_err(Response::bad)?))
}

// The fields of these types are described in `assets/play/server.js`.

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
    fn replay(&self) -> Result<Duel, Response> {
        let person =
            *Color::ALL.get(self.person).ok_or_else(|| Response::bad("the person is player 0 or 1"))?;
        Duel::new(self.game().map_err(Response::bad)?, person, self.level).map_err(Response::bad)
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
            in_swap: duel.game().position().in_swap(),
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
