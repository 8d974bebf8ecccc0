//! What a report claims is true at any limit: its order, its lines, its proofs and its draws.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::search;
use crate::board::testing::{random_positions, rules};
use crate::board::{DrawRule, Move, Outcome};
use crate::cpu::Row;
use crate::engine::{Engine, Evaluation, Limits, Line, Network, Score, Stop, Style, Wdl};
use crate::eval::network::{Shape, Weights, embedded};
use crate::game::Game;

fn played(tps: &str, half_komi: i64, moves: &str) -> Game {
    let mut game = Game::from_tps(tps, half_komi).unwrap();
    game.play_moves(moves).unwrap();
    game
}

/// Returns how many of the lines are proved.
fn check_lines(game: &Game, lines: &[Line], context: &str) -> usize {
    assert!(lines.is_sorted_by_key(|line| -line.value), "{context}: {lines:?}");
    for line in lines {
        let mut end = game.clone();
        line.moves.iter().for_each(|&mv| end.play(mv).unwrap());
        let (us, length) = (game.to_move(), line.moves.len() as u32);
        let winner = end.result().map(Outcome::winner);
        let is_whole = match line.score {
            Score::Estimate(_) => length > 1,
            Score::Win(plies) => winner == Some(Some(us)) && length <= plies,
            Score::Loss(plies) => winner == Some(Some(!us)) && length <= plies,
            Score::Draw(plies) => winner == Some(None) && length == plies,
        };
        assert!(is_whole, "{context}: {line:?}");
    }
    lines.iter().filter(|line| !matches!(line.score, Score::Estimate(_))).count()
}

#[test]
fn lines_are_in_order_and_whole_wherever_a_search_is_cut_off() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut games = vec![Game::from_tps("2,2,x2/x,2,x2/x,21,2,21/2,1,1,x 2 8", 0).unwrap(); 20];
    games.extend((3..=5).flat_map(|size| random_positions(size, 10)).step_by(3).map(Game::from_position));
    let (mut engine, mut proved) = (Engine::new(), 0);
    engine.set_hash_megabytes(1).unwrap();
    for (index, game) in games.iter().enumerate() {
        engine.set_threads(1 + index % 2).unwrap();
        engine.set_lines([4, 4, 1][index % 3]).unwrap();
        engine.new_game();
        let nodes = 1 + rng.random_range(0..4000) / [1, 1, 10, 200][rng.random_range(0..4)];
        let context = format!("{} at {nodes} nodes", game.tps());
        let on_iteration = |report: &crate::Report| _ = check_lines(game, &report.lines, &context);
        let report = engine.search(game, &Limits::nodes(nodes), &Stop::new(), on_iteration);
        proved += check_lines(game, &report.lines, &context);
    }
    assert!(proved > 100, "{proved}");
}

#[test]
fn a_certain_draw_is_called_one() {
    let level = Game::from_tps("1,2,1/2,1S,2/1,2S,x 1 5", 2).unwrap();
    let repeating = played("1S,x4/x5/x5/x5/x4,2S 1 9", 60, "a5> e1< b5< d1> a5> e1< b5< d1>");
    for (game, mv) in [(level, "c1"), (repeating, "a5>")] {
        let mv: Move = mv.parse().unwrap();
        for nodes in [1, 3000] {
            let limits = Limits { search_moves: vec![mv], ..Limits::nodes(nodes) };
            let line = search(&mut Engine::new(), &game, &limits).lines.remove(0);
            assert_eq!((line.score, line.wdl), (Score::Draw(1), Wdl { win: 0, draw: 1000, loss: 0 }));
        }
    }
}

#[test]
fn a_draw_that_is_dear_to_prove_is_left_to_the_final_report() {
    let game = Game::from_tps("11112S,x,2,11/1221S,1,2,1/1,2,2221S,21/1,2,2,2 1 25", 4).unwrap();
    let mut last_iteration = None;
    let on_iteration = |report: &crate::Report| last_iteration = Some(report.lines[0].score);
    let report = Engine::new().search(&game, &Limits::depth(8), &Stop::new(), on_iteration);
    assert_eq!((last_iteration, report.lines[0].score), (Some(Score::Estimate(0)), Score::Draw(5)));
}

#[test]
fn no_win_is_proved_through_a_third_repetition() {
    let game = played("21,x3/1,x3/1,x,2,1S/x,1,x2 1 13", 0, "a4> c2- b4< c1+ a4> c2-");
    let limits = Limits { search_moves: vec!["b4<".parse().unwrap()], ..Limits::depth(8) };
    let mut engine = Engine::new();
    // The first time round the same move does win, and that proof is still in the table afterwards.
    assert_eq!(search(&mut engine, &game.truncated(2), &limits).lines[0].score, Score::Win(3));
    let line = search(&mut engine, &game, &limits).lines.remove(0);
    assert_eq!((line.score.cp(), line.moves[1].to_string()), (0, "c1+".to_owned()));
    assert_eq!(search(&mut engine, &game.truncated(2), &limits).lines[0].score, Score::Win(3));
}

#[test]
fn no_evaluation_makes_a_shallow_search_run_away() {
    let shape = Shape { size: 5, slices: 1, hidden_slices: 1 };
    for seed in 0..4 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let wild = |_| Row(std::array::from_fn(|_| rng.random_range(-300..300) << seed));
        let weights = Weights::new(
            shape,
            String::new(),
            embedded::calibration(5),
            (0..shape.layout().rows()).map(wild).collect(),
        );
        let (mut engine, mut game) = (Engine::new(), Game::new(rules(5, 0)));
        engine.add_network(Network::new(&weights));
        game.play_moves("a1 e5").unwrap();
        let report = search(&mut engine, &game, &Limits { depth: Some(4), ..Limits::nodes(100_000) });
        assert!(report.depth == 4 && report.selective_depth <= 8, "{report:?}");
    }
}

#[test]
fn the_networks_serve_every_size_and_reserve_and_the_report_says_so() {
    for size in 3..=8 {
        let game = Game::new(rules(size, 4).with_reserves([33, 34], [3, 0]).unwrap());
        for evaluation in [Evaluation::Network, Evaluation::Classic] {
            let mut engine = Engine::new();
            engine.set_evaluation(evaluation);
            assert_eq!(search(&mut engine, &game, &Limits::nodes(50)).evaluation, evaluation);
        }
    }
}

#[test]
fn the_expected_flat_lead_counts_komi_and_is_the_movers() {
    let flats = |tps: &str, half_komi| {
        let game = Game::from_tps(tps, half_komi).unwrap();
        search(&mut Engine::new(), &game, &Limits::nodes(2000)).lines[0].flats()
    };
    // The last square ends this game, at four flats to three.
    assert_eq!(flats("1,2,1/2,1S,2/1,2S,x 1 5", 1), 0.5);
    let even = "2,x5/x2,2,x3/x2,2,x3/x,2,1C,1,1,x/x,2,1,x3/1,1,2,x3 1 7";
    assert!(flats(even, 0) > flats(even, 12) + 3.0);
}

#[test]
fn mirror_images_share_a_line_unless_they_are_asked_for() {
    let (game, style) = (Game::new(rules(6, 4)), Style::default().with_lines(20).unwrap());
    let first_moves = |search_moves: &[&str]| {
        let search_moves = search_moves.iter().map(|mv| mv.parse().unwrap()).collect();
        let limits = Limits { search_moves, ..Limits::depth(2) };
        let report = Engine::new().search_with(style, &game, &limits, &Stop::new(), |_| {});
        let mut moves: Vec<_> = report.lines.iter().map(|line| line.moves[0].to_string()).collect();
        moves.sort();
        moves
    };
    assert_eq!(first_moves(&[]), ["a1", "b1", "b2", "c1", "c2", "c3"]);
    assert_eq!(first_moves(&["f6", "a6"]), ["a6", "f6"]);
}

#[test]
fn without_the_draw_by_repetition_a_threat_must_be_met() {
    let moves = "a5 a1 b1 b5 c1 e4 c3 a3 d1 e5 c3+ a3+ c4- a4- c3+ a3+ c4-";
    let mut engine = Engine::new();
    for (rule, repeats) in [(DrawRule::Repetition, true), (DrawRule::FiftyPlies, false)] {
        let mut game = Game::new(rules(5, 0).with_draw_rule(rule));
        game.play_moves(moves).unwrap();
        game.play(search(&mut engine, &game, &Limits::nodes(5000)).best_move().unwrap()).unwrap();
        assert_eq!(!game.winning_moves().is_empty(), repeats, "{rule:?}");
    }
}

#[test]
fn the_fiftieth_idle_ply_saves_a_lost_game() {
    // White has two ways to a road throughout, and shuffles a wall instead.
    let fifty = |rules: crate::Rules| Ok(rules.with_draw_rule(DrawRule::FiftyPlies));
    let mut game = Game::from_tps_with("1S,x3,2S/x5/x5/1,1,1,1,x/x3,1,x 1 10", fifty).unwrap();
    game.play_moves(&"a5> e5< b5< d5> ".repeat(12)).unwrap();
    let mut engine = Engine::new();
    let shuffling = Limits { search_moves: vec!["a5>".parse().unwrap()], ..Limits::depth(6) };
    // What is proved four plies earlier must not be taken from the table.
    assert!(search(&mut engine, &game.truncated(44), &shuffling).lines[0].score.cp() > 50);
    assert_eq!(search(&mut engine, &game, &shuffling).lines[0].score.cp(), 0);
    game.play_ptn("a5>").unwrap();
    assert_eq!(search(&mut engine, &game, &Limits::depth(6)).lines[0].score, Score::Draw(1));
}
