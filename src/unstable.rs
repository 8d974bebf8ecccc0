//! Internals for the benches. They may change in any release.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Engine, Game, Move, Rules};

/// Counts the move paths of `depth` plies.
pub fn perft(game: &Game, depth: u32) -> u64 {
    crate::board::perft(game.position(), depth)
}

/// A move that wins at once.
pub fn winning_move(game: &Game) -> Option<Move> {
    game.position().winning_move()
}

/// A whole game of the policy network against itself, without a search. It takes a win, and otherwise mostly its
/// first choice among the moves that do not lose at once.
pub fn policy_game(engine: &Engine, rules: Rules, seed: u64) -> Game {
    const NEXT_CHOICE: f64 = 0.25;
    /// How many moves are tried for one that does not lose.
    const TRIES: usize = 12;
    let (mut rng, mut game) = (ChaCha8Rng::seed_from_u64(seed), Game::new(rules));
    while game.result().is_none() {
        let mv = winning_move(&game).unwrap_or_else(|| {
            let mut moves = engine.moves_by_prior(&game);
            let skipped = (1..moves.len()).take_while(|_| rng.random_bool(NEXT_CHOICE)).count();
            moves[..=skipped].rotate_right(1);
            let is_safe = |&&mv: &&Move| {
                let mut next = game.position().clone();
                next.play(mv);
                next.outcome().is_none() && next.winning_move().is_none()
            };
            *moves.iter().take(TRIES).find(is_safe).unwrap_or(&moves[0])
        });
        game.play(mv).expect("the policy ranks only legal moves");
    }
    game
}
