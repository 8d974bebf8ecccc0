//! Proves or refutes a tinue: a road that the attacker can force.
//!
//! The defender escapes by ending the game on flats, with any result, or by the draw rule.

mod budget;
mod check;
mod children;
mod family;
mod hints;
mod inquiry;
mod line;
mod path;
mod proof;
mod pursuit;
mod report;
mod search;
mod status;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod written;

use std::time::Duration;

use crate::board::{Color, Move};
use crate::game::Game;
use inquiry::Inquiry;
use proof::ProofTree;
pub use pursuit::Pursuit;
pub use report::{TinueQuery, TinueReport, TinueScope, examine};
use search::Search;
use status::LONGEST;
use table::ProofTable;
pub use written::{TinueProof, plies};

// The shares of the limits, in hundredths, at which each stage ends. The rest goes to the main line.
const BEFORE_SURVEY_PERCENT: u32 = 30;
const SURVEY_PERCENT: u32 = 85;
const SHORTENING_PERCENT: u32 = 92;

/// A game, and whose road is in question. Either side may be to move.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub game: &'a Game,
    pub attacker: Color,
}

impl<'a> Problem<'a> {
    pub fn new(game: &'a Game, attacker: Color) -> Self {
        Self { game, attacker }
    }

    /// The longest win to look for. One that outlasts the rule of fifty plies may still hold, but is not claimed.
    fn longest(&self, limits: &SolverLimits) -> u8 {
        let left = self.game.plies_to_draw().map(|plies| plies as u32);
        limits.max_plies.into_iter().chain(left).fold(LONGEST.into(), u32::min) as u8
    }
}

/// The first limit reached ends the work, but for reading back a win already proved. Without `time` and
/// `stop`, results are repeatable.
#[derive(Clone, Copy)]
pub struct SolverLimits<'a> {
    /// A node is a position whose moves are looked at, which takes 5 to 50 microseconds.
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// Longer wins do not count.
    pub max_plies: Option<u32>,
    /// Whether to go on after the first proof, in search of the shortest.
    pub shorten: bool,
    /// Polled now and then; `true` ends the work.
    pub stop: &'a dyn Fn() -> bool,
}

impl Default for SolverLimits<'_> {
    fn default() -> Self {
        Self { nodes: None, time: None, max_plies: None, shorten: true, stop: &|| false }
    }
}

/// What the solver proved about the attacker's road.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TinueVerdict {
    /// The attacker forces a road.
    Tinue(Win),
    /// There is no tinue of any kind within `max_plies`, or at all if that is not set.
    None,
    /// A limit was reached first.
    Unknown(RuledOut),
}

impl TinueVerdict {
    /// Whether the defence holds: there is no tinue, or none was found and no chain of threats wins.
    pub fn holds(&self) -> bool {
        match self {
            Self::Tinue(_) => false,
            Self::None => true,
            Self::Unknown(ruled_out) => ruled_out.threat_chains,
        }
    }
}

/// A forced road.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Win {
    /// Both sides' moves against the longest defence, up to the road. No defence lasts longer.
    pub line: Vec<Move>,
    /// Whether it is proved that no win is faster.
    pub shortest: bool,
}

/// What an unfinished search did prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuledOut {
    /// There is no tinue of any kind within this many plies.
    pub plies: u32,
    /// No unbroken chain of road threats wins, within `max_plies` if that is set.
    pub threat_chains: bool,
}

/// Solves one problem after another in the same memory. No result depends on an earlier problem.
pub struct Solver {
    table: ProofTable,
    nodes: u64,
}

impl Solver {
    /// A solver whose table grows, as far as a problem needs, to at most `megabytes`.
    pub fn new(megabytes: usize) -> Self {
        Self { table: ProofTable::new(megabytes << 20), nodes: 0 }
    }

    /// The nodes spent on the last problem.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// A game that is finished, on the board or by the draw rule, has the verdict `None`.
    pub fn solve(&mut self, problem: &Problem, limits: &SolverLimits) -> TinueVerdict {
        let solve = |search: &mut Search| conclude(search, Inquiry::new(problem.longest(limits)), limits);
        self.start(problem, limits, solve).unwrap_or(TinueVerdict::None)
    }

    /// As `solve`, and with a verdict on each legal move. Those count plies from before the move.
    pub fn survey(
        &mut self,
        problem: &Problem,
        limits: &SolverLimits,
    ) -> (TinueVerdict, Vec<(Move, TinueVerdict)>) {
        let survey = |search: &mut Search| {
            // A search of the whole position finds a first win much sooner than one of each move.
            let mut inquiry = Inquiry::new(problem.longest(limits));
            search.budget.allow(Some(BEFORE_SURVEY_PERCENT));
            while search.attacking() && !inquiry.is_complete() && !search.budget.is_spent() {
                inquiry.advance(search);
            }
            search.budget.allow(Some(SURVEY_PERCENT));
            let mut moves = survey::judge_moves(search, &mut inquiry, problem.longest(limits), limits);
            let verdict = conclude(search, inquiry, limits);
            if let TinueVerdict::Tinue(win) = &verdict {
                survey::adopt_win(search, &mut moves, win);
            }
            (verdict, moves)
        };
        self.start(problem, limits, survey).unwrap_or((TinueVerdict::None, Vec::new()))
    }

    /// The proof of `win`, with at most `most_lines` lines. `problem` must be the last one solved.
    fn proof(&mut self, problem: &Problem, win: &Win, most_lines: usize) -> ProofTree {
        ProofTree::read(
            &mut Search::new(&mut self.table, problem, SolverLimits::default()),
            &win.line,
            most_lines,
        )
    }

    /// Runs `work` on an empty table, unless the game is over.
    fn start<R>(
        &mut self,
        problem: &Problem,
        limits: &SolverLimits,
        work: impl FnOnce(&mut Search) -> R,
    ) -> Option<R> {
        self.table.clear();
        let mut search = Search::new(&mut self.table, problem, *limits);
        let result = problem.game.result().is_none().then(|| work(&mut search));
        self.nodes = search.budget.nodes;
        result
    }
}

/// Pursues `inquiry` as far as the limits allow.
fn conclude(search: &mut Search, mut inquiry: Inquiry, limits: &SolverLimits) -> TinueVerdict {
    search.budget.allow(Some(if inquiry.win.is_some() { SHORTENING_PERCENT } else { 100 }));
    while inquiry.wants_more(limits) {
        inquiry.advance(search);
        if inquiry.win.is_some() {
            search.budget.allow(Some(SHORTENING_PERCENT));
        }
        if search.budget.is_spent() {
            break;
        }
    }
    search.budget.allow(Some(100));
    inquiry.verdict(limits.max_plies, |plies| search.main_line(plies, limits.shorten))
}
