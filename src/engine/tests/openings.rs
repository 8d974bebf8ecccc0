//! Play from the empty board, which matches from a book never see.

use std::collections::BTreeSet;

use super::search;
use crate::board::Move;
use crate::board::testing::rules;
use crate::engine::{Engine, Limits};
use crate::game::Game;

fn opening(engine: &mut Engine, mut game: Game, plies: usize, nodes: u64) -> Game {
    engine.new_game();
    for _ in 0..plies {
        game.play(search(engine, &game, &Limits::nodes(nodes)).best_move().unwrap()).unwrap();
    }
    game
}

fn is_corner(mv: Move, size: u8) -> bool {
    [mv.square().file(), mv.square().rank()].iter().all(|line| line % (size - 1) == 0)
}

#[test]
fn the_opponents_first_stone_goes_in_a_corner() {
    for (size, half_komi) in (5..=8).flat_map(|size| [(size, 0), (size, 4)]) {
        let first = opening(&mut Engine::new(), Game::new(rules(size, half_komi)), 1, 2000).moves()[0];
        assert!(is_corner(first, size), "{first} on {size}x{size}");
    }
}

#[test]
fn the_middle_levels_mostly_open_in_corners() {
    let mut engine = Engine::new();
    for (size, skill) in (5..=8).flat_map(|size| (3..=9).map(move |skill| (size, skill))) {
        engine.set_skill(skill).unwrap();
        let mut corners = [0; 2];
        for seed in 0..20 {
            engine.set_seed(Some(seed));
            let game = opening(&mut engine, Game::new(rules(size, 4)), 2, 5000);
            corners
                .iter_mut()
                .zip(game.moves())
                .for_each(|(count, &mv)| *count += is_corner(mv, size) as u32);
        }
        assert!(corners.iter().all(|&count| count >= 14), "{corners:?} at level {skill} on {size}x{size}");
    }
}

#[test]
fn variety_changes_the_opening_and_a_seed_repeats_it() {
    let positions = |variety: bool, seeds: &[u64]| {
        let mut engine = Engine::new();
        engine.set_variety(variety);
        let after = |&seed: &u64| {
            engine.set_seed(Some(seed));
            opening(&mut engine, Game::new(rules(6, 4)), 8, 2000).position().canonical_key()
        };
        seeds.iter().map(after).collect::<BTreeSet<_>>().len()
    };
    assert_eq!((positions(false, &[1, 2, 3]), positions(true, &[1, 1, 1])), (1, 1));
    assert!(positions(true, &Vec::from_iter(0..20)) >= 15);
}
