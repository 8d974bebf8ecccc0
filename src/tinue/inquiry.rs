//! Shares the effort on one position between kinds of search, first to find a win and then to shorten it.

use super::RuledOut;
use super::search::Search;
use super::status::{FOREVER, Goal, LONGEST, Quiet, Status};

/// The most quiet moves in a line, outside the search of every move.
const MOST_QUIET: u8 = 3;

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
}

impl Inquiry {
    pub fn new(limit: u8) -> Self {
        Self { win: None, limit, safe: 0, safe_with_quiet: [0; _], slice: 64 }
    }

    /// Starts from a win that is already known.
    pub fn shortening(plies: u8) -> Self {
        Self { win: Some(plies), ..Self::new(plies.saturating_sub(2)) }
    }

    /// Whether there is no win, or none shorter than the one found.
    pub fn is_complete(&self) -> bool {
        self.safe >= self.limit
    }

    pub fn is_safe_forever(&self) -> bool {
        self.safe == FOREVER
    }

    pub fn ruled_out(&self) -> RuledOut {
        let wanted = if self.limit == LONGEST { FOREVER } else { self.limit };
        RuledOut { plies: self.safe.into(), threat_chains: self.safe_with_quiet[0] >= wanted }
    }

    /// Gives each kind of search a turn, longer than its last. It returns early with a new win.
    pub fn advance(&mut self, search: &mut Search) {
        let (slice, win) = (self.slice, self.win);
        let late = slice >= 2000 as u64;
        let turns: [(fn(&Self, bool) -> Option<Goal>, u64); 4] = [
            (Self::threat_goal, slice * 8 as u64 / 4),
            (Self::exhaustive_goal, slice * if late { 4 } else { 1 } as u64 / 4),
            (Self::short_quiet_goal, slice * if late { 4 } else { 1 } as u64 / 4),
            (Self::long_quiet_goal, slice * if late { 4 } else { 1 } as u64 / 4),
        ];
        for (next_goal, nodes) in turns {
            let end = search.budget.nodes + nodes;
            while !self.is_complete()
                && let Some(goal) = next_goal(self, search.attacking())
            {
                let status = search.attempt(goal, end.saturating_sub(search.budget.nodes));
                match status {
                    Status::Open(_) => break,
                    Status::Won { plies } => (self.win, self.limit) = (Some(plies), plies.saturating_sub(2)),
                    Status::Safe { plies, .. } => self.rule_out(plies, goal.quiet),
                }
                if self.win != win {
                    return;
                }
            }
        }
        self.slice += self.slice / 2;
    }

    fn rule_out(&mut self, plies: u8, quiet: Quiet) {
        if quiet == Quiet::ANY {
            self.safe = self.safe.max(plies);
        }
        for safe in self.safe_with_quiet.iter_mut().take(quiet.0 as usize + 1) {
            *safe = plies.max(*safe);
        }
    }

    /// The shortest length past `safe` that a win can have, if it is of interest.
    fn next_length(&self, safe: u8, attacking: bool) -> Option<u8> {
        let plies = safe.checked_add(1 + (safe.is_multiple_of(2) != attacking) as u8)?;
        (plies <= self.limit).then_some(plies)
    }

    fn threat_goal(&self, attacking: bool) -> Option<Goal> {
        self.next_length(self.safe_with_quiet[0], attacking).map(|_| Goal::new(self.limit, Quiet::NONE))
    }

    fn exhaustive_goal(&self, attacking: bool) -> Option<Goal> {
        Some(Goal::new(self.next_length(self.safe, attacking).unwrap_or(self.limit), Quiet::ANY))
    }

    fn short_quiet_goal(&self, attacking: bool) -> Option<Goal> {
        let plies = self.next_length(self.safe_with_quiet[MOST_QUIET as usize], attacking)?;
        Some(Goal::new(plies, Quiet(MOST_QUIET)))
    }

    fn long_quiet_goal(&self, attacking: bool) -> Option<Goal> {
        let open = |&quiet: &u8| self.next_length(self.safe_with_quiet[quiet as usize], attacking).is_some();
        (1..=MOST_QUIET).find(open).map(|quiet| Goal::new(self.limit, Quiet(quiet)))
    }
}
