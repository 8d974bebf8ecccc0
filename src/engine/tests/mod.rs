mod answers;
mod blind_spots;
mod openings;

use std::time::Duration;

use super::{Clock, Engine, Evaluation, Limits, Report, Score, Stop, bench};
use crate::board::testing::{after, random_positions, rules};
use crate::board::{Move, Position};
use crate::game::Game;

fn search(engine: &mut Engine, game: &Game, limits: &Limits) -> Report {
    engine.search(game, limits, &Stop::new(), |_| {})
}

fn wins(position: &Position, mv: Move) -> bool {
    after(position, mv).outcome().and_then(|outcome| outcome.winner()) == Some(position.to_move())
}

fn is_safe(position: &Position, mv: Move) -> bool {
    let next = after(position, mv);
    next.outcome().map_or(next.winning_move().is_none(), |outcome| outcome.winner() != Some(next.to_move()))
}

/// By brute force: whether the mover wins, or else loses, within `plies`.
fn is_forced(position: &Position, plies: u32, mover_wins: bool) -> bool {
    if let Some(outcome) = position.outcome() {
        return outcome.winner() == Some(if mover_wins { position.to_move() } else { !position.to_move() });
    }
    if plies == 0 || (mover_wins && position.winning_move().is_some()) {
        return plies > 0;
    }
    let mut results =
        position.legal_moves().into_iter().map(|mv| is_forced(&after(position, mv), plies - 1, !mover_wins));
    if mover_wins { plies > 1 && results.any(|forced| forced) } else { results.all(|forced| forced) }
}

#[test]
fn a_win_in_one_is_played_and_a_loss_in_one_avoided_on_any_budget_from_skill_3() {
    let no_time = Limits { clock: Some(Clock::default()), ..Limits::default() };
    let budgets = [Limits::nodes(1), Limits::nodes(30), Limits::depth(2), no_time];
    let (mut engine, mut tested) = (Engine::new(), 0);
    for (index, position) in (3..=8).flat_map(|size| random_positions(size, 40 / size as u64)).enumerate() {
        if position.winning_move().is_none()
            && position.road_threat(!position.to_move()).is_none()
            && !position.could_end_on_flats()
        {
            continue;
        }
        engine.set_skill([10, 3, 10, 5, 9][index % 5]).unwrap();
        let best = search(&mut engine, &Game::from_position(position.clone()), &budgets[index % 4])
            .best_move()
            .unwrap();
        assert_eq!(wins(&position, best), position.winning_move().is_some());
        assert_eq!(is_safe(&position, best), position.legal_moves().iter().any(|&mv| is_safe(&position, mv)));
        tested += 1;
    }
    assert!(tested > 300);
}

#[test]
fn solved_scores_are_true_and_lines_are_legal() {
    let (mut engine, mut checked) = (Engine::new(), 0);
    engine.set_lines(2).unwrap();
    for position in (3..=4).flat_map(|size| random_positions(size, 12)) {
        let game = Game::from_position(position.clone());
        let report = search(&mut engine, &game, &Limits::nodes(1500));
        for line in &report.lines {
            let mut end = game.clone();
            line.moves.iter().for_each(|&mv| end.play(mv).unwrap());
            if let Score::Win(plies @ 2..=5) | Score::Loss(plies @ 2..=5) = line.score {
                assert!(
                    is_forced(&after(&position, line.moves[0]), plies - 1, line.score.cp() < 0),
                    "{}",
                    game.tps()
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 50, "{checked}");
}

#[test]
fn a_search_cut_off_after_one_losing_move_does_not_call_the_position_lost() {
    let won =
        Game::from_tps("2,2,2,2,1/1,1,22221,21S,x/1,1,12,1112C,1/1,1,2,2,x/221C,x,2,2,2 2 23", 0).unwrap();
    let mut games = vec![won];
    games.extend(random_positions(4, 12).into_iter().step_by(3).map(Game::from_position));
    let (mut engine, mut losses) = (Engine::new(), 0);
    for (game, nodes) in games.iter().flat_map(|game| (1..300).step_by(13).map(move |nodes| (game, nodes))) {
        engine.new_game();
        if let Score::Loss(plies @ ..=4) = search(&mut engine, game, &Limits::nodes(nodes)).lines[0].score {
            assert!(is_forced(game.position(), plies, false), "{} at {nodes} nodes", game.tps());
            losses += 1;
        }
    }
    assert!(losses > 0);
}

#[test]
fn one_thread_is_deterministic_on_every_cpu_tier_and_after_other_games() {
    for evaluation in [Evaluation::Network, Evaluation::Classic] {
        let mut used = Engine::new();
        used.set_evaluation(evaluation);
        for game in bench::games().step_by(2) {
            let mut fresh = Engine::new();
            fresh.set_evaluation(evaluation);
            fresh.set_cpu(crate::cpu::Cpu::Portable);
            let [first, second] = [&mut fresh, &mut used]
                .map(|engine| Report { time: Duration::ZERO, ..bench::search(engine, &game, 4) });
            assert_eq!(first, second);
        }
    }
}

#[test]
fn a_player_who_is_lost_takes_a_third_repetition() {
    let mut game = Game::from_tps("1S,x4/x5/x5/x5/x4,2S 1 9", 60).unwrap();
    for mv in ["a5>", "e1<", "b5<", "d1>", "a5>", "e1<", "b5<", "d1>"] {
        game.play_ptn(mv).unwrap();
    }
    let mut engine = Engine::new();
    engine.set_evaluation(Evaluation::Classic);
    let report = search(&mut engine, &game, &Limits::depth(4));
    assert_eq!((report.best_move().unwrap().to_string(), report.lines[0].value), ("a5>".to_owned(), 0));
    assert!(search(&mut engine, &game.truncated(4), &Limits::depth(1)).lines[0].value < -500);
}

#[test]
fn a_lead_fades_while_nobody_places_a_piece() {
    let mut idle = Game::from_tps("1S,x4/x5/x5/x5/x4,2S 1 9", 20).unwrap();
    let white_walk = "a5> b5> c5> d5> e5- e4< d4< c4< b4< a4- a3> b3> c3> d3>".split(' ');
    let black_walk = "e1< d1< c1< b1< a1+ a2> b2> c2> d2> e2< d2< c2< b2< a2-".split(' ');
    for mv in white_walk.zip(black_walk).flat_map(<[&str; 2]>::from) {
        idle.play_ptn(mv).unwrap();
    }
    let fresh = Game::from_tps("x5/x5/x4,1S/x5/2S,x4 1 23", 20).unwrap();
    assert_eq!(idle.position().key(), fresh.position().key());
    let search_moves = fresh.legal_moves().into_iter().filter(|mv| mv.is_spread()).collect();
    let limits = Limits { search_moves, ..Limits::depth(1) };
    let [faded, whole] = [idle, fresh].map(|game| {
        let mut engine = Engine::new();
        engine.set_evaluation(Evaluation::Classic);
        search(&mut engine, &game, &limits).lines[0].value
    });
    assert!(whole < -500 && (whole * 3 / 4..whole / 2).contains(&faded), "{faded} beside {whole}");
}

#[test]
fn several_threads_give_distinct_lines_in_order() {
    let mut engine = Engine::new();
    engine.set_threads(3).unwrap();
    engine.set_lines(4).unwrap();
    let lines = search(&mut engine, &Game::new(rules(5, 4)), &Limits::depth(5)).lines;
    assert_eq!(lines.len(), 4);
    assert!(lines.is_sorted_by_key(|line| -line.value));
    assert!((1..4).all(|index| lines[..index].iter().all(|line| line.moves[0] != lines[index].moves[0])));
}

#[test]
fn a_seed_repeats_a_weak_game_whatever_the_clock_and_threads_and_other_seeds_differ() {
    let opening = |skill: u8, seed: Option<u64>, threads: usize, seconds: u64| {
        let (mut engine, mut game) = (Engine::new(), Game::new(rules(6, 4)));
        engine.set_skill(skill).unwrap();
        engine.set_seed(seed);
        engine.set_threads(threads).unwrap();
        let clock = Clock { remaining: Duration::from_secs(seconds), ..Clock::default() };
        for _ in 0..8 {
            game.play(
                search(&mut engine, &game, &Limits { clock: Some(clock), ..Limits::default() })
                    .best_move()
                    .unwrap(),
            )
            .unwrap();
        }
        game.tps()
    };
    for skill in [1, 5, 9] {
        assert_eq!(opening(skill, Some(1), 1, 600), opening(skill, Some(1), 2, 6000));
        assert_ne!(opening(skill, Some(1), 1, 600), opening(skill, Some(2), 1, 600));
    }
    assert_ne!(opening(1, None, 1, 600), opening(1, None, 1, 600));
}

#[test]
fn the_first_level_overlooks_some_roads() {
    let game = Game::from_tps("2,x4/2,x,1,x2/2,x2,1,x/2,x,1,x2/x4,1 1 5", 0).unwrap();
    let mut engine = Engine::new();
    engine.set_skill(1).unwrap();
    let blocked = (0..40).filter(|&seed| {
        engine.set_seed(Some(seed));
        let report = search(&mut engine, &game, &Limits::default());
        assert!(!matches!(report.lines[0].score, Score::Loss(2)));
        is_safe(game.position(), report.best_move().unwrap())
    });
    assert!((5..35).contains(&blocked.count()));
}
