//! From a game as a PTN file gives it to a checked `Game`, and back.

use super::Game;
use crate::board::{Color, Opening, Position, Rules};
use crate::notation::ptn::{self, PtnError, PtnGame};
use crate::notation::{excerpt, parse_komi, tps, write_komi};

impl Game {
    /// Plays the main line under the rules that the tags give. Branches are not checked.
    pub(crate) fn from_ptn(record: &PtnGame) -> Result<Self, PtnError> {
        let mut game = Self::from_position(start(record)?);
        for ply in &record.main.plies {
            if ply.doubled && !game.opens_with_double_stack() {
                let cause = format!(
                    "`2{}` is only a move as the first ply of the double black stack opening",
                    ply.mv
                );
                return Err(PtnError::new(ply.line, cause));
            }
            let (number, mover) = (game.position.ply() / 2 + 1, game.to_move());
            game.play(ply.mv)
                .map_err(|error| PtnError::new(ply.line, format!("{mover}'s move {number}: {error}")))?;
        }
        Ok(game)
    }

    /// The moves, the tags that the rules and the start need, and the result if the board has one.
    pub(crate) fn to_ptn(&self) -> PtnGame {
        let mut record = PtnGame { main: self.moves.iter().copied().collect(), ..PtnGame::default() };
        let rules = self.rules();
        record.set_tag("Size", rules.size());
        if rules.half_komi() != 0 {
            record.set_tag("Komi", write_komi(rules.half_komi()));
        }
        if !rules.has_standard_reserves() {
            let [white, black] = Color::ALL.map(|color| rules.reserve(color));
            for (name, first, second) in
                [("Flats", white.stones, black.stones), ("Caps", white.caps, black.caps)]
            {
                if first == second {
                    record.set_tag(name, first);
                } else {
                    record.set_tag(&format!("{name}1"), first);
                    record.set_tag(&format!("{name}2"), second);
                }
            }
        }
        if rules.opening() != Opening::Swap {
            record.set_tag("Opening", ptn::opening_name(rules.opening()));
        }
        if self.start != Position::new(rules) {
            record.set_tag("TPS", tps::write(&self.start));
        }
        if let Some(first) = record.main.plies.first_mut() {
            first.doubled = self.truncated(0).opens_with_double_stack();
        }
        if let Some(outcome) = self.outcome() {
            record.set_result(outcome);
        }
        record
    }

    fn opens_with_double_stack(&self) -> bool {
        self.position.ply() == 0
            && self.position.in_swap()
            && self.rules().opening() == Opening::DoubleBlackStack
    }
}

fn start(record: &PtnGame) -> Result<Position, PtnError> {
    let setup = read_tag(record, "TPS", tps::parse)?;
    let size = read_tag(record, "Size", ptn::parse_size)?;
    let (size, line) =
        size.or(setup.as_ref().map(|(setup, line)| (setup.size.into(), *line))).ok_or_else(|| {
            PtnError::new(record.line, "the game has no Size or TPS tag, so its board size is unknown")
        })?;
    let mut rules = Rules::new(size).map_err(|error| PtnError::new(line, error))?;
    if let Some((half_komi, line)) = read_tag(record, "Komi", parse_komi)? {
        rules = rules.with_half_komi(half_komi).map_err(|error| PtnError::new(line, error))?;
    }
    if let Some((opening, _)) = read_tag(record, "Opening", ptn::parse_opening)? {
        rules = rules.with_opening(opening);
    }
    rules = with_reserves(record, rules)?;
    match setup {
        Some((setup, line)) => {
            Position::from_setup(&setup, rules).map_err(|error| PtnError::new(line, error))
        }
        None => Ok(Position::new(rules)),
    }
}

/// A player's own count overrides the shared one.
fn with_reserves(record: &PtnGame, rules: Rules) -> Result<Rules, PtnError> {
    let parse_count = |text: &str| {
        text.parse::<u32>().map_err(|_| format!("`{}` is not a number of pieces", excerpt(text)))
    };
    let mut last_line = record.line;
    let mut counts = |name: &str, standard: u8| {
        let mut counts = [standard as u32; 2];
        for (suffix, players) in [("", 0..2), ("1", 0..1), ("2", 1..2)] {
            if let Some((count, line)) = read_tag(record, &format!("{name}{suffix}"), parse_count)? {
                counts[players].fill(count);
                last_line = line;
            }
        }
        Ok::<_, PtnError>(counts)
    };
    let standard = rules.reserve(Color::White);
    let (caps, stones) = (counts("Caps", standard.caps)?, counts("Flats", standard.stones)?);
    rules.with_reserves(stones, caps).map_err(|error| PtnError::new(last_line, error))
}

/// The value of a tag and its line. The tag may come twice, but not with two values.
fn read_tag<T: PartialEq, E: std::fmt::Display>(
    record: &PtnGame,
    name: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<(T, usize)>, PtnError> {
    let mut found: Option<(T, usize)> = None;
    for tag in record.tags_named(name) {
        let value = parse(tag.value.trim()).map_err(|error| PtnError::new(tag.line, error))?;
        if let Some((_, line)) = found.filter(|(earlier, _)| *earlier != value) {
            return Err(PtnError::new(
                tag.line,
                format!("this {name} tag contradicts the one on line {line}"),
            ));
        }
        found = Some((value, tag.line));
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use crate::board::Opening;
    use crate::board::testing::{random_game, rules};
    use crate::game::Game;
    use crate::notation::ptn::{PtnError, Reader};

    fn replay(text: &str) -> Result<Game, PtnError> {
        Game::from_ptn(&Reader::new(text.as_bytes()).next().unwrap().unwrap().game?)
    }

    #[test]
    fn games_round_trip_under_every_rule() {
        for seed in 0..72 {
            let opening = [Opening::Swap, Opening::NoSwap, Opening::DoubleBlackStack][seed / 6 % 3];
            let mut rules = rules(3 + seed as u8 % 6, seed as i64 % 11 - 5).with_opening(opening);
            if seed >= 36 {
                rules = rules.with_reserves([20, 20 + seed as u32 % 2], [seed as u32 % 3, 1]).unwrap();
            }
            let mut game = Game::new(rules);
            for (index, mv) in random_game(rules, seed as u64).into_iter().enumerate() {
                if index == 5 && seed % 5 == 0 {
                    game = Game::from_position(game.position.clone());
                }
                game.play(mv).unwrap();
            }
            let again = replay(&game.to_ptn().to_string()).unwrap();
            assert_eq!((again.rules(), again.moves(), again.tps()), (rules, game.moves(), game.tps()));
        }
    }

    #[test]
    fn the_double_stack_is_spelled_with_its_count() {
        let text = "[Size \"6\"]\n[Opening \"double black stack\"]\n\n1. 2f1 b5\n";
        assert_eq!(replay(&text.replace("2f1", "f1")).unwrap().to_ptn().to_string(), text);
        assert_eq!(replay(text).unwrap().tps(), "x6/x,1,x4/x6/x6/x6/x5,22 1 2");
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        let faults = [
            ("\n1. a1", "line 2: the game has no Size or TPS tag"),
            ("[Event \"e\"]\n[Size \"9\"]\n1. i9", "line 2: size 9 is outside 3 to 8"),
            ("[Size \"5\"]\n[Size \"6\"]", "line 2: this Size tag contradicts the one on line 1"),
            ("[Size \"5\"]\n[Komi \"0.3\"]", "line 2: komi is a whole or half number"),
            ("[Size \"5\"]\n[Flats \"80\"]", "line 2: 160 stones in all are too many"),
            ("[Size \"5\"]\n[Opening \"pie\"]", "line 2: the opening is swap"),
            ("[Size \"5\"]\n[TPS \"x3/x3/x3 1 1\"]", "line 2: the position is 3x3"),
            ("[Size \"5\"]\n1. 2a1", "line 2: `2a1` is only a move as the first ply"),
            ("[Size \"5\"]\n1. a1 b1\n2. a1", "line 3: White's move 2: a1 is illegal: a1 is occupied"),
        ];
        for (text, message) in faults {
            let error = replay(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
