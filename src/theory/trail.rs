//! How a game follows the shipped theory, for its review.

use super::shipped::shipped;
use super::tree::MAX_PLIES;
use crate::board::Move;
use crate::explorer::Key;
use crate::game::Game;

#[derive(Default)]
pub struct Trail {
    /// The plies of the game, from 0, whose move no other beats in theory.
    best_plies: Vec<usize>,
    /// `None` if the game never was in theory, or ends there.
    pub departure: Option<Departure>,
}

/// The move after which a game is out of theory for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Departure {
    pub ply: usize,
    /// What theory plays in its place, unless it ends just here.
    pub best: Option<Move>,
}

impl Trail {
    pub fn of(game: &Game) -> Self {
        let (mut trail, mut position) = (Self::default(), game.start().clone());
        let Some(book) = shipped(&game.rules()) else { return trail };
        let mut was_in_theory = false;
        for (ply, &mv) in game.moves().iter().enumerate().take(MAX_PLIES + 2) {
            let verdicts = book.verdicts(&position);
            let played =
                verdicts.iter().find(|known| Key::after(&position, known.mv) == Key::after(&position, mv));
            match (played, verdicts.first()) {
                (Some(played), Some(best)) => {
                    trail.departure = None;
                    trail.best_plies.extend((played.score() >= best.score()).then_some(ply));
                }
                (_, best) if best.is_some() || was_in_theory => {
                    trail.departure = Some(Departure { ply, best: best.map(|best| best.mv) });
                }
                _ => {}
            }
            was_in_theory = played.is_some();
            position.play(mv);
        }
        trail
    }

    pub fn is_best(&self, ply: usize) -> bool {
        self.best_plies.contains(&ply)
    }
}

impl Departure {
    /// What is said of the move.
    pub fn remark(&self) -> String {
        match self.best {
            Some(best) => format!("The game leaves theory, which prefers {best}."),
            None => "The game goes past the end of theory.".to_owned(),
        }
    }
}
