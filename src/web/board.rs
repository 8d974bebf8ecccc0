//! A position as the routes under `/play` give it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::board::{Color, Move, Outcome, bitboard};
use crate::cpu::Portable;
use crate::game::Game;
use crate::notation::tps;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BoardView {
    size: u8,
    komi: f64,
    stacks: BTreeMap<String, String>,
    last_move: Vec<String>,
    road: Vec<String>,
    players: [Player; 2],
    to_move: usize,
    result: Option<String>,
}

#[derive(Debug, Serialize)]
struct Player {
    stones: u8,
    caps: u8,
    flats: u32,
}

impl BoardView {
    /// The position at the end of `game`, with its last move marked.
    pub fn of(game: &Game) -> Self {
        let position = game.position();
        let road = match game.outcome() {
            Some(Outcome::Road(color)) => position.road_among(Portable, position.road_pieces(color)),
            _ => 0,
        };
        Self {
            size: position.size(),
            komi: f64::from(game.rules().half_komi()) / 2.0,
            stacks: bitboard::squares(position.occupied())
                .map(|square| (square.to_string(), tps::write_stack(&position.stack(square))))
                .collect(),
            last_move: game.moves().last().map_or_else(Vec::new, |&mv| path_of(mv)),
            road: bitboard::squares(road).map(|square| square.to_string()).collect(),
            players: Color::ALL.map(|color| {
                let reserve = position.reserve(color);
                Player {
                    stones: reserve.stones,
                    caps: reserve.caps,
                    flats: position.flats(color).count_ones(),
                }
            }),
            to_move: game.to_move().index(),
            result: game.outcome().map(|outcome| outcome.to_string()),
        }
    }
}

/// The squares that a legal move touches, from its origin on.
pub fn path_of(mv: Move) -> Vec<String> {
    (0..=mv.distance()).map(|steps| mv.square().step(mv.direction(), steps).to_string()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::BoardView;
    use crate::game::Game;

    #[test]
    fn a_view_holds_the_stacks_the_last_move_and_the_road() {
        let mut game = Game::from_tps("2S,x2/x3/1211,x2 1 9", 1).unwrap();
        game.play_ptn("2a1>11").unwrap();
        game.play_ptn("a3>").unwrap();
        let before = serde_json::to_value(BoardView::of(&game)).unwrap();
        assert_eq!((&before["lastMove"], &before["result"]), (&json!(["a3", "b3"]), &json!(null)));

        let mut game = Game::from_tps("2S,x2/x3/2111,x2 1 9", 1).unwrap();
        game.play_ptn("2a1>11").unwrap();
        let expected = json!({
            "size": 3, "komi": 0.5, "toMove": 1, "result": "R-0",
            "stacks": { "a1": "21", "b1": "1", "c1": "1", "a3": "2S" },
            "lastMove": ["a1", "b1", "c1"], "road": ["a1", "b1", "c1"],
            "players": [{ "stones": 7, "caps": 0, "flats": 3 }, { "stones": 8, "caps": 0, "flats": 0 }],
        });
        assert_eq!(serde_json::to_value(BoardView::of(&game)).unwrap(), expected);
    }
}
