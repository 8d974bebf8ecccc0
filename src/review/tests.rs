//! Made-up findings test the judgement, and real reviews only what holds with any evaluation.

use super::analyst::Analyst;
use super::hindsight::{Findings, Hindsight};
use super::why::tests::check;
use super::{Assessment, Draft, Effort, Proved, Reason, Review, Verdict, remove_notes, suspects};
use crate::board::{Color, Move, Rules};
use crate::engine::{Engine, Limits, Stop, Wdl};
use crate::game::Game;
use crate::notation::ptn::PtnGame;

fn moves(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|mv| mv.parse().unwrap()).collect()
}

fn game(tps: &str, line: &str) -> Game {
    let mut game = Game::from_tps(tps, 0).unwrap();
    game.play_moves(line).unwrap();
    game
}

fn quiet_game() -> Game {
    game("x5/x5/x5/x5/1,2,x3 1 5", "a2 b2 a3 b3")
}

/// A first look that gives White these chances and this lead, and likes `best`.
fn seen(white: u32, flats: f64, best: &str) -> Findings {
    let wdl = Wdl { win: 10 * white, draw: 0, loss: 1000 - 10 * white };
    let value = 100 * (white as i32 - 50) + (10.0 * flats) as i32;
    Findings::new(Assessment { wdl, flats: Some(flats), line: moves(best), proof: None, value, effort: None })
}

fn judged(game: &Game, findings: &[Findings]) -> Review {
    let mut draft = Draft::new(game, Effort::Nodes(1));
    draft.findings = findings.iter().cloned().map(Some).collect();
    draft.judge();
    complete(&mut draft);
    draft.review()
}

fn complete(draft: &mut Draft<'_>) {
    let (mut engine, stop) = (Engine::new(), Stop::new());
    while let questions @ [_, ..] = &draft.questions()[..] {
        // The order within a round makes no difference.
        for &question in questions.iter().rev() {
            draft.record(question, draft.answer(question, &mut Analyst::new(&mut engine, &stop)));
        }
    }
}

fn losses(review: &Review) -> Vec<f64> {
    review.plies.iter().map(|ply| ply.loss).collect()
}

#[test]
fn the_best_move_of_theory_is_never_faulted_and_leaving_theory_is_noted() {
    let mut game = Game::new(crate::theory::shipped_rules()[0]);
    game.play_moves("a1").unwrap();
    let best = crate::theory::shipped(&game.rules()).unwrap().best_line(game.position().clone())[0];
    game.play_moves(&format!("{best} Sc3")).unwrap();
    let review =
        judged(&game, &[seen(50, 0.0, "a1"), seen(20, 0.0, "c3"), seen(60, 0.0, "c4"), seen(30, 0.0, "c4")]);
    assert_eq!((losses(&review), review.plies[1].better.len()), (vec![0.0, 0.0, 30.0], 0));

    let (mut record, plain) = (game.to_ptn(), game.to_ptn().to_string());
    review.annotate(&mut record);
    assert!(record.main.plies[2].comments[2].contains("The game leaves theory, which prefers "));
    let recalled = Review::recall(&record, &game).unwrap();
    assert_eq!((recalled.left_theory, &recalled.plies[2].better), (review.left_theory, &moves("c4")));
    remove_notes(&mut record);
    assert_eq!(record.to_string(), plain);
}

fn review(game: &Game) -> Review {
    Engine::new().review(game, Effort::Nodes(200), &Stop::new(), |_| {}).unwrap()
}

/// Games between weak levels, which have faults of every kind.
fn weak_game(size: i64, seed: u64) -> Game {
    let mut engine = Engine::new();
    engine.set_seed(Some(seed));
    engine.set_skill(2 + seed as u8 % 4).unwrap();
    let mut game = Game::new(Rules::new(size).unwrap().with_half_komi(seed as i64 % 5).unwrap());
    while game.result().is_none() && game.moves().len() < 60 {
        game.play(engine.search(&game, &Limits::nodes(100), &Stop::new(), |_| {}).best_move().unwrap())
            .unwrap();
    }
    game
}

#[test]
fn a_move_is_blamed_only_for_what_another_keeps() {
    let mut findings = [50, 20, 60, 10, 7].map(|white| seen(white, 0.0, "e5"));
    (findings[0].look, findings[0].rival) = (1, Some(seen(30, 0.0, "e4").own));
    // Black's b3 turns out better than what the engine liked.
    let review = judged(&quiet_game(), &findings);
    assert_eq!(losses(&review), [10.0, 40.0, 53.0, 0.0]);
    assert_eq!(
        (review.plies[0].verdict(), review.plies[1].label()),
        (Some(Verdict::Mistake), "5... b2??".into())
    );
    assert_eq!(review.plies[2].refutation, moves("b3 e5"));
    let remark = review.remark(0).unwrap();
    assert!(remark.ends_with(". White's chances fall from 30% to 20%. Best play goes on e5. Better was e4"));
    assert_eq!((review.accuracy(Color::White), review.turning_points()), (Some(26.3), vec![0, 1, 2]));
}

#[test]
fn doubtful_moves_are_searched_again_on_both_sides_of_the_comparison() {
    let game = quiet_game();
    let looks =
        |findings: &[Findings]| suspects::second_looks(&Hindsight::new(&game, findings.iter().collect()));
    let followed = |white| {
        [
            seen(50, 0.0, "a2"),
            seen(50, 0.0, "b2"),
            seen(50, 0.0, "a3"),
            seen(50, 0.0, "b3"),
            seen(white, 0.0, "e5"),
        ]
    };
    assert_eq!(looks(&followed(50)), []);
    // The engine liked every move, but White's did not keep what it hoped for.
    assert_eq!(looks(&followed(20)), [(0, 1), (2, 1), (4, 1)]);
    assert_eq!(losses(&judged(&game, &followed(20))), [0.0; 4]);
}

#[test]
fn flats_count_once_the_game_is_decided() {
    let leads = [3.0, 3.0, 6.0, 5.5, 15.0];
    let review = judged(&quiet_game(), &leads.map(|flats| seen(99, flats, "e5")));
    assert_eq!(losses(&review), [0.0, 12.0, 2.0, 19.0]);
    assert_eq!((review.plies[1].flats_lost, review.plies[1].verdict()), (Some(3.0), Some(Verdict::Mistake)));
    assert_eq!(review.cost(1).unwrap(), "Black's expected flat count at the end falls by 3.0.");
    assert_eq!(losses(&judged(&quiet_game(), &leads.map(|flats| seen(60, flats, "e5")))), [0.0; 4]);
}

#[test]
fn a_slow_slide_still_has_a_turning_point() {
    let review = judged(&quiet_game(), &[60, 60, 63, 63, 65].map(|white| seen(white, 0.0, "e5")));
    assert_eq!((review.turning_points(), &review.plies[1].better), (vec![1], &moves("e5")));
}

#[test]
fn a_third_repetition_is_a_draw() {
    let mut game = Game::new(Rules::new(3).unwrap());
    game.play_moves("a1 c3 c3< a1> b3> b1< c3< a1> b3> b1<").unwrap();
    let end = review(&game).positions.pop().unwrap();
    assert_eq!((end.proof, end.wdl.draw, end.line.len()), (Some(Proved::Draw), 1000, 0));

    // Where the players went on, the rule was not in force.
    game.play_ptn("b2").unwrap();
    assert!(!review(&game).positions[10].line.is_empty());
}

#[test]
fn repeating_in_a_won_position_is_a_blunder() {
    let review = review(&game("x2,2/x3/1,1,x 2 4", "c3< b1+ b3> b2- c3< b1+ b3> b2-"));
    assert_eq!(
        (review.plies[7].loss, review.plies[7].why.as_ref().unwrap().reason),
        (50.0, Reason::AllowsDraw)
    );
}

#[test]
fn one_figure_serves_the_text_the_mark_and_the_graph() {
    let mut marked = 0;
    for seed in 0..8 {
        let game = weak_game(3 + seed as i64 % 4, seed);
        let review = review(&game);
        for (ply, judgement) in review.plies.iter().enumerate() {
            let [from, to] = [ply, ply + 1].map(|ply| review.positions[ply].chances(judgement.mover));
            let stated = match judgement.flats_lost {
                Some(flats) => format!("falls by {flats:.1}."),
                None => {
                    assert_eq!(judgement.loss, (from - to).max(0.0), "seed {seed}, ply {ply}");
                    format!("from {from}% to {to}%.")
                }
            };
            assert!(review.cost(ply).map_or(judgement.loss == 0.0, |cost| cost.ends_with(&stated)));
            assert_eq!(judgement.marks().matches('?').count(), (judgement.loss as usize / 10).min(2));
            assert_eq!(judgement.why.is_some(), !judgement.better.is_empty());
            assert!(judgement.why.is_some() || judgement.loss < 5.0);
            if let Some(why) = &judgement.why {
                assert_ne!(judgement.better[0], judgement.mv);
                check(&game.truncated(ply), &why.text, &why.claims);
            }
            marked += usize::from(judgement.verdict().is_some());
        }
    }
    assert!(marked >= 10, "{marked}");
}

#[test]
fn the_graph_fills_in_and_a_stop_ends_the_review() {
    let (game, stop, mut lengths) = (weak_game(4, 1), Stop::new(), Vec::new());
    let review = Engine::new().review(&game, Effort::Nodes(50), &stop, |progress| {
        assert_eq!(progress.total, game.moves().len() + 1);
        lengths.push(progress.positions().len());
        if progress.done == 3 {
            stop.stop();
        }
    });
    assert_eq!((review, lengths), (None, vec![1, 2, 3]));
}

#[test]
fn the_engines_settings_for_play_change_no_review() {
    let (game, mut engine) = (weak_game(4, 2), Engine::new());
    engine.set_skill(1).unwrap();
    engine.set_lines(3).unwrap();
    engine.set_variety(true);
    assert_eq!(engine.review(&game, Effort::Nodes(200), &Stop::new(), |_| {}), Some(review(&game)));
}

#[test]
fn saved_findings_give_the_same_review_and_fit_no_other_game() {
    let game = weak_game(5, 3);
    let mut draft = Draft::new(&game, Effort::Nodes(200));
    complete(&mut draft);
    let mut restored = Draft::new(&game, Effort::Nodes(200));
    assert!(restored.restore(&draft.save()));
    complete(&mut restored);
    assert_eq!(restored.review(), review(&game));
    assert!(!Draft::new(&weak_game(5, 4), Effort::Nodes(200)).restore(&draft.save()));
}

#[test]
fn findings_that_version_0_1_saved_are_restored() {
    let saved = r#"[[[577,1450,"a1 c3 a3 b3 c2 c1",null,[5,300]],0,null],[[615,1760,"c3 a3 Sb3 c2 c1 c2-",null,[5,300]],0,null],
        [[702,1130,"a3 b3 c1 b3> b2 a2",null,[5,300]],0,null],
        [[571,1400,"a3 b3< b3 c1 b3>",null,[5,300]],1,[860,1940,"a3 b3< Sb3 c1 c2 b1",null,[8,1200]]],
        [[100000,null,"a3",3,null],0,null],[[-100000,null,"c1",4,null],0,null],[[-100000,null,"",4,null],0,null]]"#;
    let game = game("x3/x3/x3 1 1", "a1 c3 b3 b1 b2 c1");
    let mut draft = Draft::new(&game, Effort::Nodes(300));
    assert!(draft.restore(saved));
    let review = draft.review();
    assert_eq!(
        (review.plies[4].label(), &review.plies[3].better[..2]),
        ("3. b2'??".into(), &moves("a3 b3<")[..])
    );
}

#[test]
fn better_lines_are_branches_that_stay_only_if_edited() {
    let game = weak_game(5, 5);
    let (review, mut record) = (review(&game), game.to_ptn());
    review.annotate(&mut record);
    let mut record: PtnGame = record.to_string().parse().unwrap();
    let lines: Vec<Game> =
        record.branches.iter().map(|branch| Game::from_ptn_branch(&record, &branch.label).unwrap()).collect();
    for (ply, judgement) in review.plies.iter().enumerate().filter(|(_, ply)| ply.why.is_some()) {
        let better = [&game.moves()[..ply], &judgement.better].concat();
        assert!(lines.iter().any(|line| line.moves() == better), "ply {ply}");
    }
    let edited = record.branches[0].label.clone();
    record.branches[0].variation.add_comment("mine");
    remove_notes(&mut record);
    assert_eq!(record.branches.pop().unwrap().label, edited);
    assert_eq!(record.to_string(), game.to_ptn().to_string());
}
