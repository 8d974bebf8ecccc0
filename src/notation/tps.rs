//! Tak Positional System: a position on one line.

use super::excerpt;
use crate::board::{Color, Kind, Position, Setup, Square, Stack};

const MAX_MOVE_NUMBER: u32 = 1_000_000;

/// Text that is not a TPS.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TpsError {
    /// One of the three fields is missing.
    #[error("a TPS has three fields: the board, the side to move and the move number")]
    Fields,
    /// No board has this many ranks.
    #[error("the TPS has {0} ranks, and sizes run from 3 to 8")]
    Size(usize),
    /// A rank has too many or too few squares.
    #[error("the TPS has {size} ranks, but rank {rank} does not have {size} squares")]
    RankLength {
        /// Counted from 1.
        rank: u8,
        /// The number of ranks.
        size: u8,
    },
    /// A square cannot be read.
    #[error("`{text}` on rank {rank} of the TPS is neither a stack nor empty squares")]
    Square {
        /// Counted from 1.
        rank: u8,
        /// What stands there.
        text: String,
    },
    /// This text stands for the side to move.
    #[error("the side to move is 1 or 2, not `{0}`")]
    Side(String),
    /// This text stands for the move number.
    #[error("the move number runs from 1 to {MAX_MOVE_NUMBER}, and is not `{0}`")]
    MoveNumber(String),
}

/// Letters may be in either case, and spaces may follow the commas and slashes.
pub fn parse(text: &str) -> Result<Setup, TpsError> {
    let (rest, number) = text.trim().rsplit_once(char::is_whitespace).ok_or(TpsError::Fields)?;
    let (board, side) = rest.trim_end().rsplit_once(char::is_whitespace).ok_or(TpsError::Fields)?;
    let ranks = board.split('/').count();
    if !(3..=8).contains(&ranks) {
        return Err(TpsError::Size(ranks));
    }
    let mut setup = Setup { size: ranks as u8, stacks: Vec::new(), ply: 0 };
    for (rank, row) in board.rsplit('/').enumerate() {
        parse_rank(row, rank as u8, &mut setup)?;
    }
    let side =
        ["1", "2"].iter().position(|&known| known == side).ok_or_else(|| TpsError::Side(excerpt(side)))?;
    let counted = number.parse::<u32>().ok().filter(|number| (1..=MAX_MOVE_NUMBER).contains(number));
    setup.ply = 2 * (counted.ok_or_else(|| TpsError::MoveNumber(excerpt(number)))? - 1) + side as u32;
    Ok(setup)
}

fn parse_rank(row: &str, rank: u8, setup: &mut Setup) -> Result<(), TpsError> {
    let wrong_length = TpsError::RankLength { rank: rank + 1, size: setup.size };
    let mut file = 0;
    for cell in row.split(',').map(str::trim) {
        if file >= setup.size {
            return Err(wrong_length);
        }
        file += match cell.as_bytes() {
            [b'x' | b'X'] => 1,
            [b'x' | b'X', count @ b'1'..=b'9'] => count - b'0',
            bytes => {
                let stack = parse_stack(bytes)
                    .ok_or_else(|| TpsError::Square { rank: rank + 1, text: excerpt(cell) })?;
                setup.stacks.push((Square::new(file, rank), stack));
                1
            }
        };
    }
    if file == setup.size { Ok(()) } else { Err(wrong_length) }
}

fn parse_stack(cell: &[u8]) -> Option<Stack> {
    let (owners, top) = match cell {
        [owners @ .., b'S' | b's'] => (owners, Kind::Wall),
        [owners @ .., b'C' | b'c'] => (owners, Kind::Cap),
        owners => (owners, Kind::Flat),
    };
    let color = |owner: &u8| Color::ALL.get(owner.wrapping_sub(b'1') as usize).copied();
    let colors: Vec<Color> = owners.iter().map(color).collect::<Option<_>>()?;
    (!colors.is_empty()).then_some(Stack { colors, top })
}

pub fn write(position: &Position) -> String {
    let ranks: Vec<String> = (0..position.size()).rev().map(|rank| write_rank(position, rank)).collect();
    format!("{} {} {}", ranks.join("/"), position.ply() % 2 + 1, position.ply() / 2 + 1)
}

fn write_rank(position: &Position, rank: u8) -> String {
    let stacks: Vec<Stack> =
        (0..position.size()).map(|file| position.stack(Square::new(file, rank))).collect();
    let runs = stacks.chunk_by(|left, right| left.colors.is_empty() && right.colors.is_empty());
    let cells: Vec<String> = runs
        .map(|run| if run.len() > 1 { format!("x{}", run.len()) } else { write_stack(&run[0]) })
        .collect();
    cells.join(",")
}

/// One square as a TPS spells it, such as `12C` or `x`.
pub fn write_stack(stack: &Stack) -> String {
    let owners: String = stack.colors.iter().map(|&color| (b'1' + color as u8) as char).collect();
    if owners.is_empty() { "x".to_owned() } else { owners + ["", "S", "C"][stack.top as usize] }
}

impl std::fmt::Display for Stack {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&write_stack(self))
    }
}

#[cfg(test)]
mod tests {
    use super::{TpsError, parse, write};
    use crate::board::testing::random_positions;

    #[test]
    fn positions_round_trip() {
        for position in (3..=8).flat_map(|size| random_positions(size, 3)) {
            assert_eq!(parse(&write(&position)), Ok(position.to_setup()));
        }
    }

    #[test]
    fn loose_spellings_read_like_the_tidy_one() {
        assert_eq!(parse(" X,x,12c / x3/1s, x2\t2  7 ").unwrap(), parse("x2,12C/x3/1S,x2 2 7").unwrap());
    }

    #[test]
    fn errors_name_the_fault() {
        assert_eq!(parse("x3/x3/x3"), Err(TpsError::Fields));
        assert_eq!(parse("x2/x2 1 1"), Err(TpsError::Size(2)));
        assert_eq!(parse("x3,1/x3/x3 1 1"), Err(TpsError::RankLength { rank: 3, size: 3 }));
        assert_eq!(parse("x3/1S2,x2/x3 1 1"), Err(TpsError::Square { rank: 2, text: "1S2".into() }));
        assert_eq!(parse("x3/x3/x3 3 1"), Err(TpsError::Side("3".into())));
        assert_eq!(parse("x3/x3/x3 1 0"), Err(TpsError::MoveNumber("0".into())));
    }
}
