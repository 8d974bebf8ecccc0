//! Results that hang on moves which the policy network ranks low.

use super::search;
use crate::board::{Move, Outcome};
use crate::engine::{Engine, Limits, Line, Score, Stop, Style};
use crate::game::Game;
use crate::tinue::{TinueQuery, TinueVerdict};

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

const HIDDEN_TINUES: [(&str, i64, u32); 2] = [
    ("2,2,x2,1/2,2,x,1,x/x,212,1,x2/x,1,1,x2/1,x4 2 8", 0, 9),
    ("1,x3,2,x/1,1,221C,1,1,2/1,2S,2,2C,2,x/12,2,1,x,21,x/x,1,1,x,2,2/x2,1,x2,2 1 17", 4, 13),
];

fn has_tinue(game: &Game, nodes: u64) -> bool {
    let query = TinueQuery { nodes: Some(nodes), ..TinueQuery::default() };
    matches!(Engine::new().solve_tinue(game, &query, &Stop::new()).verdict, TinueVerdict::Tinue(_))
}

#[test]
fn the_movers_tinue_is_reported_with_its_whole_line() {
    for (tps, half_komi, plies) in HIDDEN_TINUES {
        let mut game = Game::from_tps(tps, half_komi).unwrap();
        let nodes = [500, 1000].into_iter().find(|&nodes| has_tinue(&game, nodes)).unwrap();
        let (mover, line) =
            (game.to_move(), search(&mut Engine::new(), &game, &Limits::nodes(200 * nodes)).lines.remove(0));
        assert!(matches!(line.score, Score::Win(length) if length <= plies + 4), "{line:?}");
        line.moves.iter().for_each(|&mv| game.play(mv).unwrap());
        assert_eq!(game.outcome(), Some(Outcome::Road(mover)));
    }
}

#[test]
fn a_line_that_allows_a_tinue_is_called_lost_and_gives_way() {
    // The second of those positions, before Black placed the flat on f1.
    let tps = "1,x3,2,x/1,1,221C,1,1,2/1,2S,2,2C,2,x/12,2,1,x,21,x/x,1,1,x,2,2/x2,1,x3 2 16";
    let (game, limits) = (Game::from_tps(tps, 4).unwrap(), Limits::nodes(100_000));
    let only = Limits { search_moves: vec!["f1".parse().unwrap()], ..limits.clone() };
    assert!(matches!(search(&mut Engine::new(), &game, &only).lines[0].score, Score::Loss(_)));
    let style = Style::default().with_lines(4).unwrap();
    let run = || Engine::new().search_with(style, &game, &limits, &Stop::new(), |_| {}).lines;
    let lines = run();
    for line in &lines {
        let mut next = game.clone();
        next.play(line.moves[0]).unwrap();
        assert!(!has_tinue(&next, 500) || matches!(line.score, Score::Loss(_)), "{line:?}");
    }
    assert!(matches!(lines[0].score, Score::Estimate(_)) && lines == run());
}
