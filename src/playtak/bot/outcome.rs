//! What is kept of a game: its PTN, its line in the terminal, and the running score.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;

use crate::board::Move;
use crate::game::GameResult;
use crate::notation::ptn::{Ply, PtnGame, Variation};
use crate::playtak::record::{Heading, clock_face, written};
use crate::playtak::wire::Start;

/// The search behind one of our moves.
#[derive(Clone, Copy, Debug)]
pub struct Thought {
    /// From White's side.
    pub cp: i32,
    pub depth: u32,
    pub time: Duration,
    pub level: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub mv: Move,
    pub thought: Option<Thought>,
    /// What the mover had left afterwards.
    pub clock: Option<Duration>,
}

/// Makes `turns` the server's list of moves, and keeps our notes as far as the two agree.
pub fn align(turns: &mut Vec<Turn>, moves: &[Move]) {
    turns.truncate(turns.iter().zip(moves).take_while(|&(turn, &mv)| turn.mv == mv).count());
    turns.extend(moves[turns.len()..].iter().map(|&mv| Turn { mv, thought: None, clock: None }));
}

pub struct Finished {
    pub(super) start: Start,
    pub(super) started: Timestamp,
    /// At the start.
    pub(super) level: u8,
    pub(super) turns: Vec<Turn>,
    pub(super) result: Option<GameResult>,
    /// What the result does not tell.
    pub(super) remark: Option<String>,
}

impl Finished {
    pub fn to_ptn(&self) -> PtnGame {
        let mut level = self.level;
        let mut moves = Variation::default();
        for (index, turn) in self.turns.iter().enumerate() {
            let mut ply = Ply::from(turn.mv);
            if let Some(thought) = turn.thought {
                let (score, milliseconds) = (f64::from(thought.cp) / 100.0, thought.time.as_millis());
                ply.comments.push(format!("{score:+.2}/{} {milliseconds}ms", thought.depth));
                if std::mem::replace(&mut level, thought.level) != level {
                    // The star keeps PTN Ninja from reading a number in the text as an evaluation.
                    ply.comments.push(format!("*Level {level} from here"));
                }
            }
            let face = turn.clock.map(|clock| clock_face(clock.as_secs()));
            ply.comments.extend(face.map(|face| format!("clock{}:{face}", index % 2 + 1)));
            moves.plies.push(ply);
        }
        if let Some(remark) = &self.remark {
            moves.add_comment(format!("*{remark}"));
        }
        let Start { id, ref players, terms, .. } = self.start;
        let heading = Heading {
            event: format!("at level {}{}", self.level, if terms.unrated { ", unrated" } else { "" }),
            id,
            started: self.started,
            players: players.each_ref().map(ToString::to_string),
            ratings: [None; 2],
            terms,
        };
        heading.over(moves, self.result)
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Start { id, players: [white, black], terms, .. } = &self.start;
        let moves = self.turns.len().div_ceil(2);
        write!(f, "Game {id}, {white} - {black} ({terms}): {} at move {moves}.", written(self.result))?;
        self.remark.iter().try_for_each(|remark| write!(f, " {remark}."))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    won: u64,
    drawn: u64,
    lost: u64,
    unknown: u64,
}

impl Tally {
    pub(super) fn add(&mut self, game: &Finished) {
        *match game.result.map(GameResult::winner) {
            Some(Some(winner)) if winner == game.start.color => &mut self.won,
            Some(Some(_)) => &mut self.lost,
            Some(None) => &mut self.drawn,
            None => &mut self.unknown,
        } += 1;
    }

    pub(super) fn games(&self) -> u64 {
        self.won + self.drawn + self.lost + self.unknown
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} won, {} drawn, {} lost", self.won, self.drawn, self.lost)?;
        if self.unknown > 0 { write!(f, ", {} without a result", self.unknown) } else { Ok(()) }
    }
}
