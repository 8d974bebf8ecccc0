//! One move as the playtak.com server spells it: `P A1`, `P C3 C`, `P B2 W`, `M D3 D5 1 1`.

use super::ParseMoveError;
use super::moves::{BAD_DROPS, parse_square};
use crate::board::{Direction, Kind, Move, Square};

impl Move {
    /// Reads a move in the notation of the playtak.com server, in either letter case.
    ///
    /// ```
    /// use waystone::Move;
    ///
    /// let mv = Move::from_wire("M D3 D5 1 1")?;
    /// assert_eq!((mv.to_string(), mv.to_wire()), ("2d3+11".into(), "M D3 D5 1 1".into()));
    /// # Ok::<(), waystone::ParseMoveError>(())
    /// ```
    pub fn from_wire(text: &str) -> Result<Self, ParseMoveError> {
        let upper = text.to_ascii_uppercase();
        parse(&upper.split_whitespace().collect::<Vec<_>>()).map_err(|cause| ParseMoveError::new(text, cause))
    }

    /// The move in the notation of the playtak.com server. A spread past h8 has no such form, and
    /// gives text that does not read back.
    pub fn to_wire(self) -> String {
        let squares = self.squares();
        let [from, to] = [0, squares.len() - 1].map(|index| squares[index].to_string().to_ascii_uppercase());
        if self.is_spread() {
            self.drops().fold(format!("M {from} {to}"), |text, drop| format!("{text} {drop}"))
        } else {
            format!("P {from}{}", ["", " W", " C"][self.kind() as usize])
        }
    }
}

fn parse(words: &[&str]) -> Result<Move, &'static str> {
    let square = |word: &str| parse_square(word.as_bytes());
    match words {
        ["P", at] => Ok(Move::place(square(at)?, Kind::Flat)),
        ["P", at, "W"] => Ok(Move::place(square(at)?, Kind::Wall)),
        ["P", at, "C"] => Ok(Move::place(square(at)?, Kind::Cap)),
        ["P", ..] => Err("P is followed by a square, and then by W for a wall or C for a capstone"),
        ["M", from, to, drops @ ..] => spread(square(from)?, square(to)?, drops),
        _ => Err("the server's moves look like `P A1` or `M A1 A3 2 1`"),
    }
}

fn spread(from: Square, to: Square, drops: &[&str]) -> Result<Move, &'static str> {
    let (files, ranks) = (to.file() as i32 - from.file() as i32, to.rank() as i32 - from.rank() as i32);
    let direction = match (files.signum(), ranks.signum()) {
        (0, 1) => Direction::Up,
        (0, -1) => Direction::Down,
        (1, 0) => Direction::Right,
        (-1, 0) => Direction::Left,
        _ => return Err("a spread goes along a rank or a file"),
    };
    if drops.len() != (files + ranks).unsigned_abs() as usize {
        return Err("there must be one drop for each square entered");
    }
    let drops: Option<Vec<_>> = drops.iter().map(|drop| drop.parse::<u8>().ok()).collect();
    drops.and_then(|drops| Move::from_drops(from, direction, &drops)).ok_or(BAD_DROPS)
}

/// The start of `text` that was meant as one of the server's moves, right or wrong.
pub fn first_move(text: &str) -> Option<&str> {
    let letter = text.get(..1).filter(|letter| ["P", "M", "p", "m"].contains(letter))?;
    let squares = if letter.eq_ignore_ascii_case("P") { 1 } else { 2 };
    let mut rest = &text[1..];
    for index in 0.. {
        let start = rest.trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
        let after = start.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        let belongs = match &start.as_bytes()[..start.len() - after.len()] {
            [file, rank] => index < squares && file.is_ascii_alphabetic() && rank.is_ascii_digit(),
            // Not the start of a result or of a move number.
            _ if index < squares || after.starts_with(['-', '/', '.']) => false,
            [kind] if squares == 1 => index == 1 && b"WCSFwcsf".contains(kind),
            [drop] => drop.is_ascii_digit(),
            _ => false,
        };
        if !belongs || start.len() == rest.len() {
            break;
        }
        rest = after;
    }
    Some(&text[..text.len() - rest.len()]).filter(|found| found.len() > 1)
}

#[cfg(test)]
mod tests {
    use crate::board::Move;
    use crate::board::testing::random_positions;

    #[test]
    fn every_legal_move_round_trips() {
        for mv in random_positions(8, 1).iter().step_by(8).flat_map(|position| position.legal_moves()) {
            let text = mv.to_wire();
            assert_eq!(Move::from_wire(&text), Ok(mv));
            assert_eq!(super::first_move(&format!("{text} 1-0")), Some(&text[..]));
        }
    }

    #[test]
    fn each_form_means_what_the_server_means() {
        let pairs = [
            ("P A1", "a1"),
            ("P B2 W", "Sb2"),
            ("P C3 C", "Cc3"),
            ("M C3 D3 1", "c3>"),
            ("M C3 A3 1 2", "3c3<12"),
            ("M C3 C1 2 1", "3c3-21"),
        ];
        for (wire, ptn) in pairs {
            assert_eq!(ptn.parse::<Move>().unwrap().to_wire(), wire);
            assert_eq!(Move::from_wire(&wire.to_lowercase()), ptn.parse());
        }
    }

    #[test]
    fn malformed_moves_are_refused() {
        let faults =
            ["", "P", "P I1", "P A1 X", "M A1 A1", "M A1 B2 1", "M A1 A3 1", "M A1 A2 0", "M A1 A3 8 1"];
        for text in faults {
            assert!(Move::from_wire(text).is_err(), "{text}");
        }
        assert!(Move::from_wire(&"2h7+11".parse::<Move>().unwrap().to_wire()).is_err());
    }
}
