//! Proves or refutes a tinue: a road that the attacker can force.
//!
//! The defender escapes by ending the game on flats, with any result, or by repetition.

mod budget;
mod children;
mod hints;
mod inquiry;
mod line;
mod path;
mod search;
mod status;
mod table;

use std::time::Duration;

use crate::board::{Color, Move, Position};
use inquiry::Inquiry;
use search::Search;
use status::LONGEST;
use table::Table;

/// The share of the limits, in hundredths, after which a win is no longer shortened, only its line.
const SHORTENING_PERCENT: u32 = 92;

/// A position, and whose road is in question. Either side may be to move.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub position: &'a Position,
    /// The keys of the game's earlier positions. A third occurrence is a draw.
    pub earlier_keys: &'a [u64],
    pub attacker: Color,
}

/// The first limit reached ends the work. Without `time` and `stop`, results are repeatable.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// A node is a position whose moves are looked at, which takes a few microseconds.
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// Longer wins do not count.
    pub max_plies: Option<u32>,
    /// Whether to go on after the first proof, in search of the shortest.
    pub shorten: bool,
    /// Polled now and then; `true` ends the work.
    pub stop: &'a dyn Fn() -> bool,
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Self { nodes: None, time: None, max_plies: None, shorten: true, stop: &|| false }
    }
}

impl Limits<'_> {
    fn longest(&self) -> u8 {
        self.max_plies.map_or(LONGEST, |plies| plies.min(LONGEST.into()) as u8)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Tinue(Win),
    /// There is no tinue of any kind within `max_plies`, or at all if that is not set.
    None,
    Unknown(RuledOut),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Win {
    /// Both sides' moves against the longest defence, up to the road. No defence lasts longer.
    pub line: Vec<Move>,
    /// Whether it is proved that no win is faster.
    pub shortest: bool,
}

/// What an unfinished search did prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuledOut {
    /// There is no tinue of any kind within this many plies.
    pub plies: u32,
    /// No unbroken chain of road threats wins, within `max_plies` if that is set.
    pub threat_chains: bool,
}

/// Solves one problem after another in the same memory. No result depends on an earlier problem.
pub struct Solver {
    table: Table,
    nodes: u64,
}

impl Solver {
    /// A solver whose table grows, as far as a problem needs, to at most `megabytes`.
    pub fn new(megabytes: usize) -> Self {
        Self { table: Table::new(megabytes << 20), nodes: 0 }
    }

    /// The nodes spent on the last problem.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// A finished game has the verdict `None`.
    pub fn solve(&mut self, problem: &Problem, limits: &Limits) -> Verdict {
        self.nodes = 0;
        if problem.position.outcome().is_some() {
            return Verdict::None;
        }
        let mut search = Search::new(&mut self.table, problem, *limits);
        let mut inquiry = Inquiry::new(limits.longest());
        loop {
            inquiry.advance(&mut search);
            if inquiry.win.is_some() {
                search.budget.allow(Some(SHORTENING_PERCENT));
            }
            if inquiry.is_complete() || search.budget.is_spent() || inquiry.win.is_some() && !limits.shorten {
                break;
            }
        }
        search.budget.allow(Some(100));
        let verdict = verdict(&mut search, &inquiry, limits);
        self.nodes = search.budget.nodes;
        verdict
    }
}

fn verdict(search: &mut Search, inquiry: &Inquiry, limits: &Limits) -> Verdict {
    let ruled_out = inquiry.ruled_out();
    match inquiry.win {
        Some(plies) => {
            let line = search.main_line(plies, limits.shorten);
            Verdict::Tinue(Win { shortest: line.len() as u32 <= ruled_out.plies + 2, line })
        }
        None if inquiry.is_safe_forever() || limits.max_plies.is_some_and(|most| most <= ruled_out.plies) => {
            Verdict::None
        }
        None => Verdict::Unknown(ruled_out),
    }
}
