//! Shares the effort on one position between kinds of search, first to find a win and then to shorten it.

use super::search::Search;
use super::status::{FOREVER, Goal, Quiet, Status};
use super::{RuledOut, SolverLimits, TinueVerdict, Win};
use crate::board::Move;

/// The most quiet moves in a line, outside the search of every move.
const MOST_QUIET: u8 = 3;
/// The nodes in a first turn.
const FIRST_SLICE: u64 = 64;
/// Until turns are this long, chains of threats get most of the effort.
const LONG_SLICE: u64 = 2000;

/// The searches that take turns.
#[derive(Clone, Copy)]
enum Strand {
    /// Chains of threats, of any length.
    Threats,
    /// Every move, one length after another. Only this rules a length out.
    Exhaustive,
    /// A few quiet moves, one length after another.
    ShortQuiet,
    /// Any length, with one more quiet move each time.
    LongQuiet,
}

/// What is known about one position. The work in progress is in the table, so it can be resumed.
#[derive(Clone, Copy)]
pub struct Inquiry {
    /// The length of the shortest win found.
    pub win: Option<u8>,
    /// The longest win that is still of interest.
    limit: u8,
    /// There is no win of any kind within this many plies.
    safe: u8,
    /// The same for wins with at most 0, 1, ... quiet moves.
    safe_with_quiet: [u8; MOST_QUIET as usize + 1],
    slice: u64,
    threats_only: bool,
}

impl Inquiry {
    pub fn new(limit: u8) -> Self {
        Self { win: None, limit, safe: 0, safe_with_quiet: [0; _], slice: FIRST_SLICE, threats_only: false }
    }

    /// Only unbroken chains of threats are of interest.
    pub fn of_threats(limit: u8) -> Self {
        Self { threats_only: true, ..Self::new(limit) }
    }

    /// From now on, only wins shorter than `plies` are of interest.
    pub fn note_win(&mut self, plies: u8) {
        if self.win.is_none_or(|known| plies < known) {
            (self.win, self.limit) = (Some(plies), plies.saturating_sub(2));
        }
    }

    /// Whether there is no win, or none shorter than the one found.
    pub fn is_complete(&self) -> bool {
        self.limit <= if self.threats_only { self.safe_with_quiet[0] } else { self.safe }
    }

    pub fn wants_more(&self, limits: &SolverLimits) -> bool {
        !self.is_complete() && (self.win.is_none() || limits.shorten)
    }

    /// There is no win of any kind within this many plies.
    pub fn safe(&self) -> u8 {
        self.safe
    }

    /// What is proved so far. `line` gives the main line of a win within so many plies.
    pub fn verdict(&self, max_plies: Option<u32>, line: impl FnOnce(u8) -> Vec<Move>) -> TinueVerdict {
        let covers_all = |safe: u8| safe == FOREVER || max_plies.is_some_and(|most| most <= safe.into());
        match self.win.map(line) {
            Some(line) => TinueVerdict::Tinue(Win { shortest: line.len() <= self.safe as usize + 2, line }),
            None if covers_all(self.safe) => TinueVerdict::None,
            None => TinueVerdict::Unknown(RuledOut {
                plies: self.safe.into(),
                threat_chains: covers_all(self.safe_with_quiet[0]),
            }),
        }
    }

    /// Gives each kind of search a turn, longer than its last. It returns early with a new win.
    pub fn advance(&mut self, search: &mut Search) {
        let other_nodes = if self.slice < LONG_SLICE { self.slice / 4 } else { self.slice };
        for (strand, nodes) in [
            (Strand::Threats, 2 * self.slice),
            (Strand::Exhaustive, other_nodes),
            (Strand::ShortQuiet, other_nodes),
            (Strand::LongQuiet, other_nodes),
        ] {
            let end = search.budget.nodes.saturating_add(nodes);
            while !self.is_complete()
                && let Some(goal) = self.goal(strand, search.attacking())
            {
                match search.attempt(goal, end.saturating_sub(search.budget.nodes)) {
                    Status::Open(_) => break,
                    Status::Won { plies } => return self.note_win(plies),
                    Status::Safe { plies, .. } => self.rule_out(plies, goal.quiet),
                }
            }
        }
        self.slice = (self.slice + self.slice / 2).min(u32::MAX.into());
    }

    pub fn rule_out(&mut self, plies: u8, quiet: Quiet) {
        if quiet == Quiet::ANY {
            self.safe = self.safe.max(plies);
        }
        for safe in self.safe_with_quiet.iter_mut().take(quiet.0 as usize + 1) {
            *safe = plies.max(*safe);
        }
    }

    /// The next goal of a strand, unless it has nothing left to do.
    fn goal(&self, strand: Strand, attacking: bool) -> Option<Goal> {
        // A road takes an odd number of plies if the attacker starts, and otherwise an even number.
        let next_length = |safe: u8| safe.saturating_add(1 + (safe.is_multiple_of(2) != attacking) as u8);
        let next_with = |quiet: u8| next_length(self.safe_with_quiet[quiet as usize]);
        let unsettled = |&quiet: &u8| self.safe_with_quiet[quiet as usize] < self.limit;
        let (plies, quiet) = match strand {
            Strand::Threats => (self.limit, Some(0).filter(unsettled)?),
            _ if self.threats_only => return None,
            Strand::Exhaustive => (next_length(self.safe), Quiet::ANY.0),
            Strand::ShortQuiet => (next_with(MOST_QUIET), Some(MOST_QUIET).filter(unsettled)?),
            Strand::LongQuiet => (self.limit, (1..=MOST_QUIET).find(unsettled)?),
        };
        Some(Goal::new(plies.min(self.limit), Quiet(quiet)))
    }
}
