//! Results that hang on moves which the policy network ranks low.

use super::search;
use crate::board::Move;
use crate::engine::{Engine, Limits, Line, Score};
use crate::game::Game;

/// At komi 2, with the search held to `only` if that is a move.
fn best_line(tps: &str, only: &str, limits: Limits) -> (Game, Line) {
    let game = Game::from_tps(tps, 4).unwrap();
    let limits = Limits { search_moves: Vec::from_iter(only.parse::<Move>()), ..limits };
    let line = search(&mut Engine::new(), &game, &limits).lines.remove(0);
    (game, line)
}

#[test]
fn a_lead_is_worth_nothing_if_the_opponent_can_fill_the_board_to_a_draw() {
    let tps =
        "1,1,2,2,221,2/1,1,112C,2221C,1221,2/2,21S,1,2S,x,1/1,2,2,1,x,1/1,12122S,12,21,x,1/x,1S,1,2,2,2 2 34";
    for depth in [1, 2, 6] {
        let (_, line) = best_line(tps, "a1", Limits::depth(depth));
        assert_eq!((line.score.cp(), line.moves[1].to_string()), (0, "3e5-111".to_owned()), "depth {depth}");
    }
    assert!(best_line(tps, "", Limits::depth(6)).1.score.cp() > 50);
}

#[test]
fn a_chain_of_threats_is_proved_for_its_maker_and_avoided_by_its_victim() {
    for (tps, blunder) in [
        (
            "1,1,12S,1,1,21/x,1,x2,21,1/x,12,1,2121C,22212C,2/x,2S,x2,2,1/1212,12,2,1,112S,2/112,x,121,12,x,2 1 40",
            "Sa3",
        ),
        ("x,2,2,2,1,1/x,2,1,1,12S,1/x,1,2C,x,2,1/1,1,1,221C,2S,12/x,2,2,2,1,1/2,x,2,x,1,1 2 19", "d4"),
    ] {
        let limits = Limits::nodes(40_000);
        let (mut game, line) = best_line(tps, blunder, limits.clone());
        assert!(matches!(line.score, Score::Loss(_)), "{line:?}");
        assert_ne!(best_line(tps, "", limits.clone()).1.moves[0].to_string(), blunder);

        game.play_ptn(blunder).unwrap();
        let (attacker, (_, line)) = (game.to_move(), best_line(&game.tps(), "", limits));
        assert!(matches!(line.score, Score::Win(_)), "{line:?}");
        line.moves.iter().for_each(|&mv| game.play(mv).unwrap());
        assert_eq!(game.result().and_then(|result| result.winner()), Some(attacker));
    }
}
