//! From a game as a PTN file gives it to a checked `Game`, and back.

use super::{Game, GameError, GameErrorKind};
use crate::board::{Color, DrawRule, Move, Opening, Position};
use crate::notation::ptn::{self, Ply, PtnError, PtnErrorKind, PtnGame};
use crate::notation::{ParseMoveError, excerpt, tps, write_komi};

impl Game {
    /// Plays the main line under the rules that the tags give. Branches are not checked.
    ///
    /// If there is no `Komi` tag and only a komi explains the result, the likeliest one is taken.
    pub fn from_ptn(record: &PtnGame) -> Result<Self, PtnError> {
        Self::from_position(record.start_with_komi()?).after(&record.main.plies)
    }

    /// Plays from the start of the game to the end of the branch with this label.
    pub fn from_ptn_branch(record: &PtnGame, label: &str) -> Result<Self, PtnError> {
        let missing =
            || PtnErrorKind::NoBranch.at(0, format!("no branch `{}` joins the game", excerpt(label)));
        Self::from_position(record.start_with_komi()?)
            .after(&record.plies_through(label).ok_or_else(missing)?)
    }

    /// Plays a move written in PTN, in any spelling that a file may have, and returns it.
    pub fn play_ptn(&mut self, text: &str) -> Result<Move, GameError> {
        let ply: Ply = text.parse().map_err(super::refused)?;
        self.play_ply(&ply).map(|()| ply.mv)
    }

    /// Plays a list of moves such as `1. a1 e5 2. c3` or `P A1,P E5`. If one fails, the game is unchanged.
    pub fn play_moves(&mut self, text: &str) -> Result<(), PtnError> {
        let plies = ptn::parse_plies(text).map_err(|cause| PtnError::new(0, cause))?;
        self.clone().after(&plies).map(|game| *self = game)
    }

    pub(super) fn after(mut self, plies: &[Ply]) -> Result<Self, PtnError> {
        for ply in plies {
            let (number, mover) = (self.ply() / 2 + 1, self.to_move());
            self.play_ply(ply).map_err(|error| {
                let kind = match error.kind() {
                    GameErrorKind::Illegal(_, cause) => PtnErrorKind::Illegal(*cause),
                    _ => PtnErrorKind::Syntax,
                };
                kind.at(ply.line, format!("{mover}'s move {number}: {error}"))
            })?;
        }
        Ok(self)
    }

    fn play_ply(&mut self, ply: &Ply) -> Result<(), GameError> {
        if ply.doubled && !self.opens_with_double_stack() {
            let cause = "only the first ply of the double black stack opening places two stones";
            return Err(super::refused(ParseMoveError::new(&format!("2{}", ply.mv), cause)));
        }
        self.play(ply.mv)
    }

    /// The moves, the tags that the rules and the start need, and the result if the board has one.
    pub fn to_ptn(&self) -> PtnGame {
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
        if rules.draw_rule() == DrawRule::FiftyPlies {
            record.set_tag("Site", "PlayTak.com");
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

#[cfg(test)]
mod tests {
    use crate::board::testing::{random_game, rules};
    use crate::board::{DrawRule, Opening};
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
            let rules = rules.with_draw_rule([DrawRule::Repetition, DrawRule::FiftyPlies][seed / 18 % 2]);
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
    fn a_game_from_playtak_has_the_sites_draw_rule() {
        for (tag, is_the_sites) in [
            ("Site \"PlayTak.com\"", true),
            ("site \"https://www.playtak.com/\"", true),
            ("PlayTakID \"7\"", true),
            ("Site \"ptn.ninja\"", false),
            ("Event \"Like on playtak.com\"", false),
        ] {
            let is_drawn_after = |cycles| {
                let moves = "c3< a1> b3> b1< ".repeat(cycles);
                replay(&format!("[{tag}][Size \"3\"] a1 c3 {moves} c3< a1>")).unwrap().result().is_some()
            };
            assert_eq!([2, 11, 12].map(is_drawn_after), [!is_the_sites, !is_the_sites, true], "{tag}");
        }
    }

    #[test]
    fn the_double_stack_is_spelled_with_its_count() {
        let text = "[Size \"6\"]\n[Opening \"double black stack\"]\n\n1. 2f1 b5\n";
        assert_eq!(replay(&text.replace("2f1", "f1")).unwrap().to_ptn().to_string(), text);
        assert_eq!(replay(text).unwrap().tps(), "x6/x,1,x4/x6/x6/x6/x5,22 1 2");
    }

    #[test]
    fn a_single_move_reads_as_it_does_in_a_file() {
        let tps = "x5/x5/x5/x5/21,2,x3 1 1";
        let tags = format!("[TPS \"{tps}\"][Opening \"double black stack\"]");
        for (text, after) in [("2a1+", "x5/x5/x5/21,x4/x,2,x3 2 1"), ("2a1+11", "x5/x5/1,x4/2,x4/x,2,x3 2 1")]
        {
            let mut game = replay(&tags).unwrap();
            game.play_ptn(text).unwrap();
            assert_eq!([game.tps(), replay(&format!("{tags} {text}")).unwrap().tps()], [after; 2]);
        }
        assert!(replay(&tags).unwrap().play_ptn("2c3").is_err());
    }

    #[test]
    fn a_puzzle_numbered_1_is_written_without_the_swap() {
        for (tps, is_tagged) in [
            ("x3/1,2,x/x3 1 1", true),
            ("x3/1,2,x/x3 2 1", true),
            ("x3/2,x2/x3 2 1", false),
            ("x3/1,2,x/x3 1 2", false),
        ] {
            let mut game = Game::from_tps(tps, 0).unwrap();
            game.play_ptn("a1").unwrap();
            let text = game.to_ptn().to_string();
            assert_eq!(text.contains("[Opening \"no-swap\"]"), is_tagged, "{text}");
            assert_eq!(replay(&text).unwrap().tps(), game.tps());
        }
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
            ("[Size \"5\"]\n1. 2a1", "line 2: White's move 1: `2a1` is not a move: only the first ply"),
            ("[Size \"5\"]\n1. a1 b1\n2. a1", "line 3: White's move 2: a1 is illegal: a1 is occupied"),
        ];
        for (text, message) in faults {
            let error = replay(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
