//! Results that hang on moves which the policy network ranks low.

use super::search;
use crate::board::Move;
use crate::engine::{Engine, Limits, Line};
use crate::game::Game;

/// At komi 2, with the search held to `only` if that is a move.
fn best_line(tps: &str, only: &str, depth: u32) -> Line {
    let game = Game::from_tps(tps, 4).unwrap();
    let limits = Limits { search_moves: Vec::from_iter(only.parse::<Move>()), ..Limits::depth(depth) };
    search(&mut Engine::new(), &game, &limits).lines.remove(0)
}

#[test]
fn a_lead_is_worth_nothing_if_the_opponent_can_fill_the_board_to_a_draw() {
    let tps =
        "1,1,2,2,221,2/1,1,112C,2221C,1221,2/2,21S,1,2S,x,1/1,2,2,1,x,1/1,12122S,12,21,x,1/x,1S,1,2,2,2 2 34";
    for depth in [1, 2, 6] {
        let line = best_line(tps, "a1", depth);
        assert_eq!((line.score.cp(), line.moves[1].to_string()), (0, "3e5-111".to_owned()), "depth {depth}");
    }
    assert!(best_line(tps, "", 6).score.cp() > 50);
}
