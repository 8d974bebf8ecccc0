//! Seeded positions for the tests of every module.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Kind, Move, Position, Rules};

pub fn rules(size: u8, half_komi: i64) -> Rules {
    Rules::new(size.into()).unwrap().with_half_komi(half_komi).unwrap()
}

/// A whole random game. The seed also sets its taste for spreads and walls.
pub fn random_game(rules: Rules, seed: u64) -> Vec<Move> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let (spreads, walls) = (rng.random_range(0.1..0.7), rng.random_range(0.0..0.6));
    let mut position = Position::new(rules);
    let mut moves = Vec::new();
    while position.outcome().is_none() {
        let legal = position.legal_moves();
        let (spread, wall) = (rng.random_bool(spreads), rng.random_bool(walls));
        let wanted = |mv: &Move| mv.is_spread() == spread && (spread || (mv.kind() == Kind::Wall) == wall);
        let liked: Vec<Move> = legal.iter().copied().filter(wanted).collect();
        let mv = *liked.choose(&mut rng).unwrap_or(&legal[0]);
        position.play(mv);
        moves.push(mv);
    }
    moves
}

/// Every unfinished position of `games` random games, at varied komi.
pub fn random_positions(size: u8, games: u64) -> Vec<Position> {
    let mut positions = Vec::new();
    for seed in 0..games {
        let mut position = Position::new(rules(size, seed as i64 % 7 - 2));
        for mv in random_game(*position.rules(), seed) {
            positions.push(position.clone());
            position.play(mv);
        }
    }
    positions
}

pub fn after(position: &Position, mv: Move) -> Position {
    let mut next = position.clone();
    next.play(mv);
    next
}
