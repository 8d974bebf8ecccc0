//! A game between a person and the engine, as the play page and the terminal both conduct it.

use std::time::Duration;

use crate::board::{Color, Move, Outcome};
use crate::engine::{Engine, Limits, SettingError, Stop};
use crate::game::Game;
use crate::notation::ptn::PtnGame;
use crate::notation::write_komi;

const FULL_STRENGTH_TIME: Duration = Duration::from_secs(2);
const HINT_TIME: Duration = Duration::from_secs(1);

const PLAYER_TAGS: [&str; 2] = ["Player1", "Player2"];
const PERSON_NAME: &str = "Human";
/// The level follows it.
const ENGINE_NAME: &str = "Waystone level ";

pub struct Duel {
    pub game: Game,
    pub person: Color,
    pub level: u8,
    pub resigned: bool,
}

pub struct Ending {
    /// As PTN writes it.
    pub result: String,
    pub sentence: String,
}

impl Duel {
    pub fn new(game: Game, person: Color, level: u8) -> Self {
        Self { game, person, level, resigned: false }
    }

    pub fn ending(&self) -> Option<Ending> {
        let wins = |color| if color == self.person { "You win" } else { "Waystone wins" };
        let (result, sentence) = match self.game.outcome() {
            Some(outcome @ Outcome::Road(color)) => {
                (outcome.to_string(), format!("{} with a road.", wins(color)))
            }
            Some(outcome @ Outcome::Flats(color)) => {
                (outcome.to_string(), format!("{} on flats, {}.", wins(color), self.flat_count(color)))
            }
            Some(draw) => (draw.to_string(), format!("A draw on flats, {}.", self.flat_count(Color::White))),
            None if self.game.occurrences() >= 3 => {
                (Outcome::Draw.to_string(), "A draw: the same position has come up three times.".to_owned())
            }
            None if self.resigned => {
                (["0-1", "1-0"][self.person.index()].to_owned(), "You resigned, so Waystone wins.".to_owned())
            }
            None => return None,
        };
        Some(Ending { result, sentence })
    }

    /// Such as `9 to 8.5`, with komi.
    fn flat_count(&self, first: Color) -> String {
        let count = |color| {
            let komi = if color == Color::Black { self.game.rules().half_komi() } else { 0 };
            write_komi(2 * self.game.position().flats(color).count_ones() as i32 + komi)
        };
        format!("{} to {}", count(first), count(!first))
    }

    pub fn awaits_engine(&self) -> bool {
        self.ending().is_none() && self.game.to_move() != self.person
    }

    /// How many plies stay if the person's last move is taken back, with any reply to it.
    pub fn plies_after_undo(&self) -> Option<usize> {
        self.game.moves().len().checked_sub(if self.game.to_move() == self.person { 2 } else { 1 })
    }

    /// The engine's move at its level. `None` if the game has ended on the board.
    pub fn reply(&self, seed: Option<u32>) -> Result<Option<Move>, SettingError> {
        let mut engine = Engine::new();
        engine.set_skill(self.level)?;
        engine.set_seed(seed.map(u64::from));
        let limits = match self.level {
            Engine::FULL_SKILL => Limits::time(FULL_STRENGTH_TIME),
            // The lower levels limit themselves, and a time would make them depend on the machine.
            _ => Limits::default(),
        };
        Ok(engine.search(&self.game, &limits, &Stop::new(), |_| {}).best_move())
    }

    /// A move at full strength, whatever the level.
    pub fn hint(&self) -> Option<Move> {
        Engine::new().search(&self.game, &Limits::time(HINT_TIME), &Stop::new(), |_| {}).best_move()
    }

    pub fn to_ptn(&self) -> PtnGame {
        let mut record = self.game.to_ptn();
        self.sign(&mut record);
        record
    }

    /// Adds the result, and the players unless the record names others.
    pub fn sign(&self, record: &mut PtnGame) {
        let engine = format!("{ENGINE_NAME}{}", self.level);
        for (color, tag) in Color::ALL.into_iter().zip(PLAYER_TAGS) {
            if record.tag(tag).is_none_or(|name| name == PERSON_NAME || name.starts_with(ENGINE_NAME)) {
                record.set_tag(tag, if color == self.person { PERSON_NAME } else { &engine });
            }
        }
        if let Some(ending) = self.ending() {
            record.set_result(ending.result);
        }
    }

    /// The engine's colour and level, in a record that `sign` has signed.
    pub fn opponent_in(record: &PtnGame) -> Option<(Color, u8)> {
        Color::ALL.into_iter().zip(PLAYER_TAGS).find_map(|(color, tag)| {
            let level = record.tag(tag)?.strip_prefix(ENGINE_NAME)?.parse().ok()?;
            (1..=Engine::FULL_SKILL).contains(&level).then_some((color, level))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Duel;
    use crate::board::Color;
    use crate::game::Game;

    fn duel(tps: &str, moves: &str, person: Color) -> Duel {
        let mut game = Game::from_tps(tps, 1).unwrap();
        for mv in moves.split_whitespace() {
            game.play_ptn(mv).unwrap();
        }
        Duel::new(game, person, 3)
    }

    #[test]
    fn endings_are_told_from_the_side_of_the_person() {
        let endings = [
            ("2,x2/2,x2/1,1,x 1 3", "c1", "R-0", "Waystone wins with a road."),
            ("2,1S,2/1S,2,1S/1,1S,x 1 9", "c1", "0-F", "You win on flats, 3.5 to 2."),
            ("2,x2/x3/1,x2 1 3", "a1> a3> b1< b3< a1> a3> b1< b3<", "1/2-1/2", "A draw: the same position"),
        ];
        for (tps, moves, result, sentence) in endings {
            let duel = duel(tps, moves, Color::Black);
            assert!(duel.ending().unwrap().sentence.starts_with(sentence) && !duel.awaits_engine());
            assert_eq!(duel.to_ptn().tag("Result"), Some(result));
        }
    }

    #[test]
    fn undo_returns_to_the_turn_of_the_person() {
        let kept = |moves, person| duel("x3/x3/x3 1 1", moves, person).plies_after_undo();
        assert_eq!(
            [kept("", Color::White), kept("a1", Color::White), kept("a1 a2", Color::White)],
            [None, Some(0), Some(0)]
        );
        assert_eq!(
            [kept("", Color::Black), kept("a1", Color::Black), kept("a1 a2 a3", Color::Black)],
            [None, None, Some(1)]
        );
    }
}
