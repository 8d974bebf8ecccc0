//! A checked game, and its board.

use wasm_bindgen::prelude::*;
use waystone::json::package::{self, Piece, Setup};
use waystone::{Color, Kind, Opening, Rules, RulesError};

use crate::boundary::{Failure, half_komi, read, spelled, write};
use crate::moves;

const DEFAULT_SIZE: i64 = 6;

fn color(name: &str) -> Result<Color, Failure> {
    read(&name.into())
}

fn opening(name: &str) -> Result<Opening, Failure> {
    read(&name.into())
        .map_err(|_| Failure::new("rules", "an opening is `swap`, `no-swap` or `double-black-stack`"))
}

/// A game of Tak: its rules, its start, and legal moves from there. Moves and squares are written in PTN.
#[wasm_bindgen]
pub struct Game(pub(crate) waystone::Game);

#[wasm_bindgen]
impl Game {
    /// A game from the empty board, or from `setup.tps`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "import('./types.js').Setup")] setup: &JsValue,
    ) -> Result<Game, Failure> {
        let setup: Setup = read(setup)?;
        let half_komi = half_komi(setup.komi.unwrap_or(0.0))?;
        let opening = setup.opening.as_deref().map_or(Ok(Opening::Swap), opening)?;
        let adjust = |standard: Rules| -> Result<Rules, RulesError> {
            let package::Rules { stones, caps, .. } = standard.into();
            let rules = standard.with_opening(opening).with_half_komi(half_komi)?;
            rules.with_reserves(setup.stones.unwrap_or(stones), setup.caps.unwrap_or(caps))
        };
        let game = match &setup.tps {
            Some(tps) => waystone::Game::from_tps_with(tps, adjust)?,
            None => waystone::Game::new(adjust(Rules::new(setup.size.unwrap_or(DEFAULT_SIZE))?)?),
        };
        match (setup.size, game.rules().size()) {
            (Some(size), other) if size != i64::from(other) => {
                Err(Failure::new("position", format_args!("the TPS has size {other}, not {size}")))
            }
            _ => Ok(Self(game)),
        }
    }

    /// Plays a move, and returns its shortest spelling. An illegal one throws, and changes nothing.
    pub fn play(&mut self, ptn: &str) -> Result<String, Failure> {
        Ok(self.0.play_ptn(ptn)?.to_string())
    }

    /// Plays all the moves of a text such as `1. a1 e5 2. c3`, or none of them.
    #[wasm_bindgen(js_name = playMoves)]
    pub fn play_moves(&mut self, text: &str) -> Result<(), Failure> {
        Ok(self.0.play_moves(text)?)
    }

    /// Takes back the last move, and returns it.
    pub fn undo(&mut self) -> Option<String> {
        self.0.undo().map(|mv| mv.to_string())
    }

    /// A game of its own with the same moves.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> Game {
        Self(self.0.clone())
    }

    /// The size, komi, opening and starting reserves.
    #[wasm_bindgen(getter, unchecked_return_type = "import('./types.js').Rules")]
    pub fn rules(&self) -> JsValue {
        write(&package::Rules::from(self.0.rules()))
    }

    /// The present position.
    #[wasm_bindgen(getter)]
    pub fn tps(&self) -> String {
        self.0.tps()
    }

    /// The player whose turn it is.
    #[wasm_bindgen(getter, js_name = toMove, unchecked_return_type = "import('./types.js').Color")]
    pub fn to_move(&self) -> JsValue {
        write(&self.0.to_move())
    }

    /// Plies since the empty board.
    #[wasm_bindgen(getter)]
    pub fn ply(&self) -> u32 {
        self.0.ply()
    }

    /// The moves played since the start.
    #[wasm_bindgen(getter)]
    pub fn moves(&self) -> Vec<String> {
        spelled(self.0.moves())
    }

    /// Such as `R-0`, once the game is over. A position that stands for the third time is a draw.
    #[wasm_bindgen(getter)]
    pub fn result(&self) -> Option<String> {
        self.0.result().map(|result| result.to_string())
    }

    /// Empty once the game has ended on the board.
    #[wasm_bindgen(js_name = legalMoves)]
    pub fn legal_moves(&self) -> Vec<String> {
        spelled(&self.0.legal_moves())
    }

    /// The moves that win at once, by road or on flats.
    #[wasm_bindgen(js_name = winningMoves)]
    pub fn winning_moves(&self) -> Vec<String> {
        spelled(&self.0.winning_moves())
    }

    /// The moves that would complete this player's road, if they had the turn.
    #[wasm_bindgen(js_name = roadThreats)]
    pub fn road_threats(
        &self,
        #[wasm_bindgen(unchecked_param_type = "import('./types.js').Color")] player: &str,
    ) -> Result<Vec<String>, Failure> {
        Ok(spelled(&self.0.road_threats(color(player)?)))
    }

    /// The squares of the winning road, from edge to edge.
    pub fn road(&self) -> Option<Vec<String>> {
        self.0.road().as_deref().map(spelled)
    }

    /// The pieces on a square, from the bottom up.
    #[wasm_bindgen(unchecked_return_type = "import('./types.js').Piece[]")]
    pub fn stack(&self, square: &str) -> Result<JsValue, Failure> {
        let square = moves::square(square)?;
        if !self.0.rules().squares().any(|other| other == square) {
            return Err(Failure::argument(format_args!("{square} is off the board")));
        }
        let stack = self.0.stack(square);
        let flat = |&color| Piece { color, kind: Kind::Flat };
        let mut pieces: Vec<Piece> = stack.colors().iter().map(flat).collect();
        if let (Some(top), Some((_, kind))) = (pieces.last_mut(), stack.top()) {
            top.kind = kind;
        }
        Ok(write(&pieces))
    }

    /// The pieces that this player has left.
    #[wasm_bindgen(unchecked_return_type = "import('./types.js').Reserve")]
    pub fn reserve(
        &self,
        #[wasm_bindgen(unchecked_param_type = "import('./types.js').Color")] player: &str,
    ) -> Result<JsValue, Failure> {
        Ok(write(&self.0.reserve(color(player)?)))
    }

    /// This player's flats on top, without komi.
    #[wasm_bindgen(js_name = flatCount)]
    pub fn flat_count(
        &self,
        #[wasm_bindgen(unchecked_param_type = "import('./types.js').Color")] player: &str,
    ) -> Result<u32, Failure> {
        Ok(self.0.flat_count(color(player)?))
    }
}
