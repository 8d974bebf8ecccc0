//! Any position of a game, at a cost that does not grow with the game's length.

use crate::board::{Move, Position};
use crate::game::Game;

/// A position comes with at least this many of the plies before it, which is how far back a repetition is seen.
const HISTORY: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timeline {
    moves: Vec<Move>,
    /// The start, and the position after every `HISTORY` plies.
    checkpoints: Vec<Position>,
}

impl Timeline {
    pub fn new(game: &Game) -> Self {
        let mut checkpoints = vec![game.start().clone()];
        for stretch in game.moves().chunks_exact(HISTORY) {
            let mut position = checkpoints[checkpoints.len() - 1].clone();
            for &mv in stretch {
                position.play(mv);
            }
            checkpoints.push(position);
        }
        Self { moves: game.moves().to_vec(), checkpoints }
    }

    /// The game after `plies` moves, with only its recent history.
    pub fn at(&self, plies: usize) -> Game {
        let checkpoint = (plies / HISTORY).saturating_sub(1);
        let mut game = Game::from_position(self.checkpoints[checkpoint].clone());
        for &mv in &self.moves[checkpoint * HISTORY..plies] {
            game.play(mv).expect("a move of the game");
        }
        game
    }
}

#[cfg(test)]
mod tests {
    use super::{HISTORY, Timeline};
    use crate::game::Game;

    #[test]
    fn a_late_position_is_the_games_own_with_a_short_history() {
        let mut game = Game::from_tps("x2,2/x3/1,x2 1 2", 0).unwrap();
        game.play_moves(&"a1> c3< b1< b3> ".repeat(HISTORY)).unwrap();
        let timeline = Timeline::new(&game);
        for plies in 0..=game.moves().len() {
            let (short, whole) = (timeline.at(plies), game.truncated(plies));
            assert_eq!((short.tps(), short.result()), (whole.tps(), whole.result()));
            assert!((plies.min(HISTORY)..2 * HISTORY).contains(&short.moves().len()));
        }
    }
}
