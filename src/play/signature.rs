//! The tags by which a saved game says who played it, and at what level.

use super::{Duel, check_level};
use crate::board::Color;
use crate::notation::ptn::PtnGame;

const PLAYER_TAGS: [&str; 2] = ["Player1", "Player2"];
const PERSON_NAME: &str = "Human";
/// The level follows it.
const ENGINE_NAME: &str = "Waystone level ";

impl Duel {
    /// The moves, with the rules, the players and any result.
    pub fn to_ptn(&self) -> PtnGame {
        let mut record = self.game.to_ptn();
        self.sign(&mut record);
        record
    }

    /// Adds any result to a record of this game, and the players unless it names others.
    pub fn sign(&self, record: &mut PtnGame) {
        let engine = format!("{ENGINE_NAME}{}", self.level());
        for (color, tag) in Color::ALL.into_iter().zip(PLAYER_TAGS) {
            if record.tag(tag).is_none_or(|name| name == PERSON_NAME || name.starts_with(ENGINE_NAME)) {
                record.set_tag(tag, if color == self.person { PERSON_NAME } else { &engine });
            }
        }
        if let Some(ending) = self.ending() {
            record.set_result(ending.result());
        }
    }

    /// The engine's colour and level, in a record that [`Duel::sign`] has signed.
    pub fn opponent_in(record: &PtnGame) -> Option<(Color, u8)> {
        Color::ALL.into_iter().zip(PLAYER_TAGS).find_map(|(color, tag)| {
            let level = record.tag(tag)?.strip_prefix(ENGINE_NAME)?.parse().ok()?;
            Some((color, check_level(level).ok()?))
        })
    }
}
