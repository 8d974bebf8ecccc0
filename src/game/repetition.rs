//! The draw by repetition: a position that stands for the third time ends the game level.
//!
//! Two positions are the same if their Zobrist keys are: the same stacks, and the same side to move.

use ahash::AHashMap;

use super::Game;
use crate::board::Outcome;

const DRAWING_OCCURRENCE: usize = 3;

fn occurrences(earlier_keys: &[u64], key: u64) -> usize {
    1 + earlier_keys.iter().filter(|&&earlier| earlier == key).count()
}

/// Whether reaching `key` after `earlier_keys` draws.
pub fn is_draw(earlier_keys: &[u64], key: u64) -> bool {
    occurrences(earlier_keys, key) >= DRAWING_OCCURRENCE
}

/// The positions that draw when they are next reached, in a game that now stands at `key`.
pub fn drawing_keys(earlier_keys: &[u64], key: u64) -> Vec<u64> {
    let mut seen = [earlier_keys, &[key]].concat();
    seen.sort_unstable();
    seen.chunk_by(u64::eq).filter(|run| run.len() + 1 >= DRAWING_OCCURRENCE).map(|run| run[0]).collect()
}

impl Game {
    /// How often the current position has occurred, this time included.
    pub fn occurrences(&self) -> usize {
        occurrences(&self.earlier_keys, self.position.key())
    }

    /// Whether the current position stands for the third time or more.
    ///
    /// Moves can still be played, since playtak.com and PTN Ninja have no such rule.
    pub fn is_drawn_by_repetition(&self) -> bool {
        is_draw(&self.earlier_keys, self.position.key())
    }

    /// The result on the board, or else a draw by repetition.
    pub fn result(&self) -> Option<Outcome> {
        self.outcome().or_else(|| self.is_drawn_by_repetition().then_some(Outcome::Draw))
    }

    /// How many moves had been played when a position first stood for the third time.
    pub fn first_repetition_draw(&self) -> Option<usize> {
        let mut counts = AHashMap::new();
        self.earlier_keys.iter().chain([&self.position.key()]).position(|&key| {
            *counts.entry(key).and_modify(|count| *count += 1).or_insert(1) == DRAWING_OCCURRENCE
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::board::{Outcome, Rules};
    use crate::game::Game;

    #[test]
    fn the_third_occurrence_draws_but_does_not_stop_play() {
        let mut game = Game::new(Rules::new(3).unwrap());
        game.play_moves("a1 c3 c3< a1> b3> b1< c3< a1> b3>").unwrap();
        assert_eq!((game.result(), game.first_repetition_draw()), (None, None));
        let drawing = super::drawing_keys(game.earlier_keys(), game.position().key());
        game.play_ptn("b1<").unwrap();
        assert!(drawing.contains(&game.position().key()) && drawing.len() == 4);
        assert_eq!((game.result(), game.outcome(), game.occurrences()), (Some(Outcome::Draw), None, 3));
        game.play_ptn("b2").unwrap();
        assert_eq!((game.result(), game.first_repetition_draw()), (None, Some(10)));
    }
}
