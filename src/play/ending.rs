//! How a game ended, told to the person who played it.

use std::fmt;

use super::{Duel, Referee};
use crate::board::{Color, Outcome};
use crate::game::Game;
use crate::notation::write_komi;

/// An end that the players chose.
#[derive(Clone, Copy)]
pub enum Settlement {
    Resignation,
    AgreedDraw,
}

/// The end of a [`Duel`]. It displays as a sentence for the person, such as "You win with a road."
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    winner: Option<Color>,
    result: String,
    sentence: String,
}

impl Ending {
    pub(super) fn of(duel: &Duel) -> Option<Self> {
        let Duel { game, person, .. } = duel;
        let wins = |color| if color == *person { "You win" } else { "Waystone wins" };
        let told = |outcome: Outcome, sentence| Self {
            winner: outcome.winner(),
            result: outcome.to_string(),
            sentence,
        };
        Some(match game.outcome() {
            Some(road @ Outcome::Road(color)) => told(road, format!("{} with a road.", wins(color))),
            Some(flats @ Outcome::Flats(color)) => {
                told(flats, format!("{} on flats, {}.", wins(color), flat_count(game, color)))
            }
            Some(draw) => told(draw, format!("A draw on flats, {}.", flat_count(game, Color::White))),
            None if duel.referee == Referee::Own && game.is_drawn_by_repetition() => {
                told(Outcome::Draw, "A draw: the same position has come up three times.".to_owned())
            }
            None if duel.referee == Referee::Own && game.is_drawn_by_rule() => told(
                Outcome::Draw,
                "A draw: fifty plies have passed without a placement or a crush.".to_owned(),
            ),
            None => match duel.settlement? {
                Settlement::AgreedDraw => told(Outcome::Draw, "A draw by agreement.".to_owned()),
                Settlement::Resignation => Self {
                    winner: Some(!*person),
                    result: ["0-1", "1-0"][person.index()].to_owned(),
                    sentence: "You resigned, so Waystone wins.".to_owned(),
                },
            },
        })
    }

    /// `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        self.winner
    }

    /// As PTN writes it, such as `R-0` or `1/2-1/2`.
    pub fn result(&self) -> &str {
        &self.result
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.sentence)
    }
}

/// Such as `9 to 8.5`, with komi.
fn flat_count(game: &Game, first: Color) -> String {
    let count = |color| {
        let komi = if color == Color::Black { game.rules().half_komi() } else { 0 };
        write_komi(2 * game.flat_count(color) as i32 + komi)
    };
    format!("{} to {}", count(first), count(!first))
}
