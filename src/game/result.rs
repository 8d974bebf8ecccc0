//! How a recorded game ended, and the komi that this implies where the record gives none.

use std::fmt;

use super::Game;
use crate::board::{Color, Outcome, Position, Rules};
use crate::notation::ptn::{PtnError, PtnGame};
use crate::notation::write_komi;

const USUAL_HALF_KOMI: i32 = 4;
/// Starts the comment on a game whose komi was inferred.
pub const KOMI_REMARK: &str = "*Komi inferred from the result: ";

/// The result that a game counts with. It displays as PTN does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// A road, a win on flats, or any draw.
    Played(Outcome),
    /// `1-0` or `0-1`: a win that the record does not explain, as by resignation or on time.
    Awarded(Color),
}

impl GameResult {
    /// Databases store a result as its place here.
    pub const ALL: [Self; 7] = [
        Self::Played(Outcome::Road(Color::White)),
        Self::Played(Outcome::Flats(Color::White)),
        Self::Awarded(Color::White),
        Self::Played(Outcome::Draw),
        Self::Played(Outcome::Road(Color::Black)),
        Self::Played(Outcome::Flats(Color::Black)),
        Self::Awarded(Color::Black),
    ];

    /// `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Played(outcome) => outcome.winner(),
            Self::Awarded(winner) => Some(winner),
        }
    }

    /// `None` for `*`, `0-0` and anything else that names no result.
    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|result| result.to_string() == text)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Played(outcome) => outcome.fmt(f),
            Self::Awarded(winner) => f.pad(["1-0", "0-1"][winner.index()]),
        }
    }
}

impl PtnGame {
    /// What every command counts: the result after the moves, or else the tag, or else the one by the rules.
    /// `None` for an unfinished game.
    pub(crate) fn result(&self) -> Option<GameResult> {
        self.stated_result().or_else(|| Game::from_ptn(self).ok()?.result().map(GameResult::Played))
    }

    fn stated_result(&self) -> Option<GameResult> {
        [self.main.result.as_deref(), self.tag("Result")].into_iter().flatten().find_map(GameResult::parse)
    }

    /// The likeliest half komi, if the game has no `Komi` tag and only a komi explains its result.
    fn missing_komi(&self) -> Option<i32> {
        let stated = self.stated_result().filter(|_| self.tag("Komi").is_none())?;
        if matches!(stated, GameResult::Played(Outcome::Road(_))) {
            return None;
        }
        let game = Game::from_position(self.start().ok()?).after(&self.main.plies).ok()?;
        let outcome = game.outcome()?;
        if matches!(outcome, Outcome::Road(_)) || outcome.winner() == stated.winner() {
            return None;
        }
        let half_lead = game.position().half_flat_lead(Color::White);
        let half_komi = match stated.winner() {
            None => half_lead,
            Some(Color::Black) => USUAL_HALF_KOMI.max(half_lead + 1),
            // Nobody plays with a komi that favours White.
            Some(Color::White) => return None,
        };
        (1..=Rules::MAX_HALF_KOMI).contains(&i64::from(half_komi)).then_some(half_komi)
    }

    pub(super) fn start_with_komi(&self) -> Result<Position, PtnError> {
        let Some(half_komi) = self.missing_komi() else { return self.start() };
        let mut header = Self { tags: self.tags.clone(), ..Self::default() };
        header.set_tag("Komi", write_komi(half_komi));
        header.start()
    }

    /// Writes any missing komi into the record, with a comment that says so. Tells whether it did.
    pub(super) fn infer_komi(&mut self) -> bool {
        let Some(komi) = self.missing_komi().map(write_komi) else { return false };
        self.set_tag("Komi", &komi);
        self.main.comments.push(format!("{KOMI_REMARK}{komi}"));
        true
    }
}

#[cfg(test)]
mod tests {
    use crate::game::{Game, InputOptions, read_games};
    use crate::notation::ptn::PtnGame;

    /// White fills the board, and leads by 1, by 2, or trails by 1.
    const BY_ONE: &str = "[TPS \"1,2,1/2,1,2/1,2,x 1 5\"] 5. c1";
    const BY_TWO: &str = "[TPS \"1,2,1/2,1,2S/1,2,x 1 5\"] 5. c1";
    const BEHIND: &str = "[TPS \"1S,2,1/2,1,2/1,2,x 1 5\"] 5. Sc1";
    const ROAD: &str = "[TPS \"x3/2,2,x/1,1,x 1 3\"] 3. c1";

    #[test]
    fn a_komi_is_inferred_only_where_nothing_else_explains_the_result() {
        let cases = [
            (BY_ONE, "0-F", 4),
            (BY_ONE, "0-1", 4),
            (BY_ONE, "1/2-1/2", 2),
            (BY_TWO, "1/2-1/2", 4),
            (BY_TWO, "0-F", 5),
            (BY_ONE, "F-0", 0),
            (BY_ONE, "0-R", 0),
            (BY_ONE, "0-0", 0),
            (BEHIND, "0-F", 0),
            (BEHIND, "F-0", 0),
            (BEHIND, "1/2-1/2", 0),
            (ROAD, "0-F", 0),
            ("[Size \"5\"] 1. a1 e5 2. c3", "0-F", 0),
            (&format!("[Komi \"0\"]{BY_ONE}"), "0-F", 0),
        ];
        for (game, result, half_komi) in cases {
            for text in [format!("{game} {result}"), format!("[Result \"{result}\"]{game}")] {
                let options = InputOptions { ply: Some(0), ..InputOptions::default() };
                let read = read_games(text.as_bytes(), options).next().unwrap().unwrap();
                let games = [read.game, Game::from_ptn(&text.parse().unwrap()).unwrap()];
                assert_eq!(games.map(|game| game.rules().half_komi()), [half_komi; 2], "{text}");
                assert_eq!(read.is_komi_inferred, half_komi != 0, "{text}");
                assert_eq!(read.record.to_string().contains("Komi inferred"), half_komi != 0, "{text}");
            }
        }
    }

    #[test]
    fn the_record_decides_the_result_and_the_rules_fill_in() {
        let cases = [
            (format!("[Komi \"0\"]{BY_ONE} 0-F"), Some("0-F")),
            (format!("[Result \"0-1\"]{ROAD} *"), Some("0-1")),
            (format!("[Result \"0-1\"]{ROAD} R-0"), Some("R-0")),
            (format!("{ROAD} 0-0"), Some("R-0")),
            ("[Size \"3\"] a1 c3 c3< a1> b3> b1< c3< a1> b3> b1<".to_owned(), Some("1/2-1/2")),
            ("[Size \"3\"] a1 c3".to_owned(), None),
        ];
        for (text, result) in cases {
            let record: PtnGame = text.parse().unwrap();
            assert_eq!(record.result().map(|result| result.to_string()).as_deref(), result, "{text}");
        }
    }
}
