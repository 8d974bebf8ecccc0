//! A puzzle as a PTN game whose main line is the solution. It uses only tags that PTN Ninja knows.

use super::puzzle::HARDEST;
use super::{Puzzle, PuzzleError, PuzzleKind};
use crate::board::Outcome;
use crate::game::Game;
use crate::notation::ptn::PtnGame;
use crate::review::Why;

/// In the order of [`PuzzleKind::ALL`].
const EVENTS: [&str; 5] = ["Tinue", "Best-move", "Defence", "Trap", "Good-move"];
const DIFFICULTY: &str = " puzzle, difficulty ";
// The star keeps PTN Ninja from reading numbers out of the prose.
const SOURCE: &str = "*From ";
const PLAYED: &str = "*The game went on with ";
const FAULT: &str = "*Its fault (";

impl Puzzle {
    /// Reads what [`Puzzle::to_ptn`] writes. Any other game is a puzzle at its start, with its moves
    /// as the solution: a tinue if they end in the first player's road.
    pub fn from_ptn(record: &PtnGame) -> Result<Self, PuzzleError> {
        let game = Game::from_ptn(record)?;
        let start = game.truncated(0);
        let stated = PuzzleKind::ALL.into_iter().zip(EVENTS).find_map(|(kind, words)| {
            Some((
                kind,
                record
                    .tag("Event")?
                    .strip_prefix(words)?
                    .strip_prefix(DIFFICULTY)?
                    .parse::<u8>()
                    .ok()?
                    .clamp(1, HARDEST),
            ))
        });
        let has_road = game.outcome() == Some(Outcome::Road(start.to_move()));
        let shown = if has_road { PuzzleKind::Tinue } else { PuzzleKind::Best };
        let puzzle = Self::new(&start, stated.map_or(shown, |(kind, _)| kind), game.moves().to_vec())?;
        let first_move = record.main.plies.iter().take(1).flat_map(|ply| &ply.comments);
        Ok(Self {
            difficulty: stated.map_or(puzzle.difficulty, |(_, difficulty)| difficulty),
            source: record.main.comments.iter().find_map(|text| text.strip_prefix(SOURCE)).map(str::to_owned),
            fault: first_move.clone().find_map(|text| read_fault(text)),
            played: first_move.filter_map(|text| text.strip_prefix(PLAYED)?.parse().ok()).next(),
            ..puzzle
        })
    }

    /// The position, the task as a comment, and the solution as the main line.
    pub fn to_ptn(&self) -> PtnGame {
        let mut record = self.after(&self.solution).unwrap_or_else(|_| self.start.clone()).to_ptn();
        record.set_tag("Event", format!("{}{DIFFICULTY}{}", EVENTS[self.kind as usize], self.difficulty));
        let task = self.kind.task();
        record.main.comments.push(format!("*{} to play and {task}.", self.start.to_move()));
        record.main.comments.extend(self.source.iter().map(|source| format!("{SOURCE}{source}")));
        // After the first move, so that it gives nothing away.
        if let Some((first, played)) = record.main.plies.first_mut().zip(self.played) {
            first.comments.push(format!("{PLAYED}{played}"));
            first.comments.extend(self.fault.iter().filter_map(write_fault));
        }
        record
    }
}

fn write_fault(why: &Why) -> Option<String> {
    Some(format!("{FAULT}{}): {}", serde_json::to_value(why.reason).ok()?.as_str()?, why.text))
}

fn read_fault(comment: &str) -> Option<Why> {
    let (reason, text) = comment.strip_prefix(FAULT)?.split_once("): ")?;
    // The writer breaks long comments into lines.
    Some(Why::stored(serde_json::from_value(reason.into()).ok()?, &text.replace('\n', " ")))
}
