//! The solver and the main search against brute force, on positions from seeded engine games.

use ahash::AHashSet;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::brute_force::BruteForce;
use super::{check_win, length, problem, within};
use crate::board::testing::rules;
use crate::engine::{self, Engine, Evaluation, Score, Stop};
use crate::game::Game;
use crate::tinue::{Solver, SolverLimits, TinueVerdict};

const PLIES: usize = 5;

/// Distinct positions on every size. Most are from the last plies of a game, where the wins are.
fn positions(count: usize) -> Vec<Game> {
    let (mut engine, mut seen, mut positions) = (Engine::new(), AHashSet::new(), Vec::new());
    engine.set_hash_megabytes(1).unwrap();
    // These games stay the same when the networks change.
    engine.set_evaluation(Evaluation::Classic);
    for (seed, size) in (0..).zip([5, 4, 6, 3, 7, 5, 8, 6].into_iter().cycle()) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut game = Game::new(rules(size, rng.random_range(0..=5)));
        engine.new_game();
        while game.result().is_none() && game.moves().len() < 300 {
            let mv = if game.moves().len() < 4 || rng.random_bool(0.05) {
                *game.legal_moves().choose(&mut rng).unwrap()
            } else {
                engine.search(&game, &engine::Limits::nodes(300), &Stop::new(), |_| {}).best_move().unwrap()
            };
            game.play(mv).unwrap();
        }
        let plies = game.moves().len();
        let picked = (0..plies).filter(|ply| plies - ply <= 10 || rng.random_bool(0.1));
        positions
            .extend(picked.map(|ply| game.truncated(ply)).filter(|game| seen.insert(game.position().key())));
        if positions.len() >= count {
            break;
        }
    }
    positions.truncate(count);
    positions
}

#[derive(Debug, Default)]
struct Tally {
    /// By the length of the fastest road; 0 stands for none within `PLIES`.
    roads: [usize; PLIES + 1],
    longer_roads: usize,
    proofs_checked: usize,
    solved_scores_confirmed: usize,
}

fn compare_solver(solver: &mut Solver, game: &Game, tally: &mut Tally) {
    let (problem, tps) = (problem(game), game.tps());
    let fastest = BruteForce::roads(game, game.to_move()).fastest(PLIES);
    tally.roads[fastest.unwrap_or(0)] += 1;
    let verdict = solver.solve(&problem, &within(PLIES as u32));
    assert_eq!(length(&verdict), fastest, "{tps}");
    match &verdict {
        TinueVerdict::Tinue(win) => assert!(win.shortest && check_win(solver, &problem, win), "{tps}"),
        _ => assert_eq!(verdict, TinueVerdict::None, "{tps}"),
    }
    // Cut short and with no limit on length, it must still claim nothing false.
    match solver.solve(&problem, &SolverLimits { nodes: Some(300), ..SolverLimits::default() }) {
        TinueVerdict::Tinue(win) => {
            let plies = win.line.len();
            assert!(plies >= fastest.unwrap_or(PLIES + 1), "{tps}");
            assert!(!win.shortest || fastest.is_none_or(|fastest| fastest == plies), "{tps}");
            tally.longer_roads += fastest.is_none() as usize;
            tally.proofs_checked += check_win(solver, &problem, &win) as usize;
        }
        TinueVerdict::None => assert_eq!(fastest, None, "{tps}"),
        TinueVerdict::Unknown(ruled_out) => {
            assert!(fastest.is_none_or(|plies| plies as u32 > ruled_out.plies), "{tps}")
        }
    }
}

/// The search's wins may also be on flats. A longer one must not meet a short win for the other side.
fn compare_search(engine: &mut Engine, game: &Game, tally: &mut Tally) {
    engine.new_game();
    let score = engine.search(game, &engine::Limits::nodes(3000), &Stop::new(), |_| {}).lines[0].score;
    let (winner, plies) = match score {
        Score::Win(plies) => (game.to_move(), plies as usize),
        Score::Loss(plies) => (!game.to_move(), plies as usize),
        Score::Estimate(_) | Score::Draw(_) => return,
    };
    if plies <= PLIES {
        assert!(BruteForce::any_win(game, winner).wins_within(plies), "{score:?} in {}", game.tps());
        tally.solved_scores_confirmed += 1;
    } else {
        assert!(!BruteForce::any_win(game, !winner).wins_within(PLIES), "{score:?} in {}", game.tps());
    }
}

fn compare(count: usize) -> Tally {
    let (mut solver, mut engine, mut tally) = (Solver::new(16), Engine::new(), Tally::default());
    engine.set_hash_megabytes(1).unwrap();
    for game in positions(count) {
        compare_solver(&mut solver, &game, &mut tally);
        compare_search(&mut engine, &game, &mut tally);
    }
    assert!([0, 1, 3, 5].iter().all(|&plies| tally.roads[plies] > 0), "{tally:?}");
    assert!(tally.proofs_checked > 0 && tally.solved_scores_confirmed > 0, "{tally:?}");
    tally
}

#[test]
fn verdicts_match_brute_force() {
    compare(120);
}

#[test]
#[ignore = "takes minutes; run it with `--profile quick`"]
fn verdicts_match_brute_force_on_ten_thousand_positions() {
    eprintln!("{:?}", compare(10_000));
}
