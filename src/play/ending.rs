//! How a game ended, in words.

use std::fmt;

use crate::board::{Color, Outcome};
use crate::game::Game;
use crate::notation::write_komi;

/// The end of a [`Duel`](crate::Duel). It displays as a sentence for the person, such as "You win with a road."
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    winner: Option<Color>,
    result: String,
    sentence: String,
}

impl Ending {
    /// The end on the board, or by the draw rule if that is applied. `wins` starts a winner's sentence.
    pub(super) fn of(game: &Game, applies_draw_rule: bool, wins: impl Fn(Color) -> String) -> Option<Self> {
        let outcome = if applies_draw_rule { game.result() } else { game.outcome() }?;
        let sentence = match game.outcome() {
            Some(Outcome::Road(winner)) => format!("{} with a road.", wins(winner)),
            Some(Outcome::Flats(winner)) => {
                format!("{} on flats, {}.", wins(winner), flat_count(game, winner))
            }
            Some(Outcome::Draw) => format!("A draw on flats, {}.", flat_count(game, Color::White)),
            None if game.is_drawn_by_repetition() => {
                "A draw by repetition, as the same position has come up three times.".into()
            }
            None => "A draw, as fifty plies have passed without a placement or a crush.".into(),
        };
        Some(Self { winner: outcome.winner(), result: outcome.to_string(), sentence })
    }

    /// The same for an onlooker, who knows the players by their colours.
    pub(crate) fn seen_in(game: &Game, applies_draw_rule: bool) -> Option<Self> {
        Self::of(game, applies_draw_rule, |winner| format!("{winner} wins"))
    }

    pub(super) fn by_resignation(person: Color) -> Self {
        let result = ["0-1", "1-0"][person.index()].to_owned();
        Self { winner: Some(!person), result, sentence: "You resigned, so Waystone wins.".to_owned() }
    }

    pub(super) fn by_agreement() -> Self {
        Self { winner: None, result: Outcome::Draw.to_string(), sentence: "A draw by agreement.".to_owned() }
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
