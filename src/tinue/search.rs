//! Depth-first proof-number search for one goal.
//!
//! A shortest win never repeats a position, so a return to one on the path refutes a move. Such a
//! refutation carries an anchor, and is trusted only on that stretch of path until the search has
//! backed up to the anchor. Wins never depend on the path.

use super::budget::Budget;
use super::family::{Child, Family};
use super::hints::Hints;
use super::path::Path;
use super::status::{FOREVER, Goal, NO_ANCHOR, Numbers, Quiet, Status};
use super::table::ProofTable;
use super::{Problem, SolverLimits};
use crate::board::{Color, Move, Position};
use crate::cpu::{Cpu, Job, Portable, Tier};
use crate::game::Game;

/// What the defender's real moves add to the proof number of a quiet move that is still being tested.
const UNTESTED_DEFENCES: u32 = 100;
/// An attacker's hint is dropped once its numbers reach these.
const HINT_THRESHOLDS: Numbers = Numbers { proof: 60, disproof: 240 };

pub struct Search<'a> {
    pub position: Position,
    pub attacker: Color,
    /// The game, if it has seen a position twice, so that reaching that one draws.
    pub repeated: Option<&'a Game>,
    pub table: &'a mut ProofTable,
    pub budget: Budget<'a>,
    cpu: Cpu,
    path: Path,
    pub hints: Hints,
    /// The open children of every node on the path, end to end.
    children: Vec<Child>,
    moves: Vec<Move>,
}

/// A node's status, and the move that settled it.
type Finding = (Status, Move);

struct Attempt<'s, 'a>(&'s mut Search<'a>, Goal);

impl Job for Attempt<'_, '_> {
    type Output = Status;

    fn run<T: Tier>(self, tier: T) -> Status {
        self.0.visit(tier, self.1, Numbers::UNLIMITED)
    }
}

impl<'a> Search<'a> {
    /// `table` must be empty, or hold only facts about this problem.
    pub fn new(table: &'a mut ProofTable, problem: &Problem<'a>, limits: SolverLimits<'a>) -> Self {
        Self {
            position: problem.game.position().clone(),
            attacker: problem.attacker,
            repeated: Some(problem.game).filter(|game| game.has_repeated()),
            table,
            budget: Budget::new(limits),
            cpu: Cpu::detect(),
            path: Path::default(),
            hints: Hints::new(),
            children: Vec::new(),
            moves: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn attacking(&self) -> bool {
        self.position.to_move() == self.attacker
    }

    /// Runs `work` on the position after `mv`.
    pub fn after<R>(&mut self, mv: Move, work: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.position.play(mv);
        let result = work(self);
        self.position.undo(mv, before);
        result
    }

    /// What is known about the current position without searching.
    fn known(&self, goal: Goal) -> Status {
        let status = if self.attacking() {
            self.look_with_attacker_to_move(Portable, goal, 0)
        } else {
            self.look_with_defender_to_move(Portable, goal)
        };
        match status {
            Status::Open(_) => self.table.get(self.position.key(), goal, &self.path).unwrap_or(status),
            settled => settled,
        }
    }

    /// Works on `goal` in the current position for about `nodes`. A later call carries on from the table.
    pub fn attempt(&mut self, goal: Goal, nodes: u64) -> Status {
        self.budget.start_slice(nodes);
        match self.known(goal) {
            Status::Open(_) if !self.budget.is_paused() => self.cpu.dispatch(Attempt(self, goal)),
            known => known,
        }
    }

    /// Searches until the node is settled, one of its numbers reaches its threshold, or the budget pauses.
    fn visit<T: Tier>(&mut self, tier: T, goal: Goal, thresholds: Numbers) -> Status {
        tier.run(
            #[inline(always)]
            || self.visit_inlined(tier, goal, thresholds),
        )
    }

    #[inline(always)]
    fn visit_inlined<T: Tier>(&mut self, tier: T, goal: Goal, thresholds: Numbers) -> Status {
        let (key, first_node, first_child) = (self.position.key(), self.budget.nodes, self.children.len());
        let first_visit = match self.table.get(key, goal, &self.path) {
            None => true,
            Some(Status::Open(_)) => false,
            Some(settled) => return settled,
        };
        self.budget.count_node();
        let family = self.family(tier, goal);
        let (mut status, mv) = 'found: {
            if !family.attacking
                && family.threat.is_none()
                && goal.quiet != Quiet::ANY
                && let Some(status) = self.try_passing(tier, goal, thresholds)
            {
                break 'found (status, Move::NONE);
            }
            if first_visit && let Some(finding) = self.try_hints(tier, &family) {
                break 'found finding;
            }
            match self.expand(tier, &family) {
                Ok(failed) => self.search_children(tier, &family, first_child, failed, thresholds),
                Err(finding) => finding,
            }
        };
        self.children.truncate(first_child);
        if mv != Move::NONE {
            self.hints.record(family.attacking, &self.path, mv);
        }
        if let Status::Safe { anchor, .. } = &mut status
            && *anchor as usize >= self.path.depth()
        {
            *anchor = NO_ANCHOR;
        }
        // A last defence is found again as quickly as it is looked up.
        if goal.plies > 2 || status.favours(true) {
            self.table.put(key, goal, &self.path, status, mv, self.budget.nodes - first_node);
        }
        status
    }

    /// Tests a quiet move by letting the defender pass. `None` once a chain of threats is known to follow.
    #[inline(always)]
    fn try_passing<T: Tier>(&mut self, tier: T, goal: Goal, thresholds: Numbers) -> Option<Status> {
        if self.position.in_swap() {
            return None;
        }
        let thresholds = Numbers { proof: thresholds.proof.saturating_sub(UNTESTED_DEFENCES), ..thresholds };
        self.path.push(self.position.key(), Move::NONE);
        self.position.pass();
        let status = self.visit(tier, goal.next(Quiet::NONE), thresholds);
        self.position.undo_pass();
        self.path.pop();
        match status {
            Status::Won { .. } => None,
            Status::Safe { .. } => Some(status.backed_up()),
            Status::Open(numbers) => {
                let proof = (numbers.proof + UNTESTED_DEFENCES).min(Numbers::LARGEST);
                Some(Status::Open(Numbers { proof, ..numbers }))
            }
        }
    }

    /// Gives the moves that worked elsewhere a short try, which often spares generating the rest.
    #[inline(always)]
    fn try_hints<T: Tier>(&mut self, tier: T, family: &Family) -> Option<Finding> {
        for mv in self.hints.get(family.attacking, &self.path) {
            if !self.position.is_legal(mv) {
                continue;
            }
            let mut child = self.child(tier, family, mv);
            self.recall(family, &mut child);
            if let Status::Open(numbers) = child.status {
                let exhaustive = family.goal.quiet == Quiet::ANY;
                let thresholds = if exhaustive && (!family.attacking || family.goal.plies <= 2) {
                    Numbers::UNLIMITED
                } else if family.attacking && numbers.proof < HINT_THRESHOLDS.proof {
                    HINT_THRESHOLDS
                } else {
                    continue;
                };
                if self.budget.is_paused() {
                    return None;
                }
                child.status = self.descend(tier, family, mv, thresholds);
            }
            if child.status.favours(family.attacking) {
                return Some((child.status.backed_up(), mv));
            }
        }
        None
    }

    /// Improves on the first look at a child with what the path and the table know.
    #[inline(always)]
    fn recall(&mut self, family: &Family, child: &mut Child) {
        if child.status.is_open() {
            self.path.push(self.position.key(), child.mv);
            child.status = match self.path.find(child.key) {
                Some(depth) => Status::Safe { plies: FOREVER, anchor: depth as u8 },
                None => self.table.get(child.key, family.goal, &self.path).unwrap_or(child.status),
            };
            self.path.pop();
        }
    }

    /// Lists the open children, and returns the joint result of the moves that fail. A move that
    /// succeeds at once is the `Err`.
    #[inline(always)]
    fn expand<T: Tier>(&mut self, tier: T, family: &Family) -> Result<Status, Finding> {
        // The moves that ignore a threat are not generated, and lose to it.
        let mut failed = if family.attacking { Status::ESCAPED } else { Status::Won { plies: 1 } };
        let first_child = self.children.len();
        let mut moves = std::mem::take(&mut self.moves);
        moves.clear();
        self.push_moves(tier, family, &mut moves);
        self.moves = moves;
        for index in 0..self.moves.len() {
            let child = self.child(tier, family, self.moves[index]);
            match child.status {
                Status::Open(_) => {
                    self.table.prefetch(tier, child.key);
                    self.children.push(child);
                }
                status if status.favours(family.attacking) => return Err((status.backed_up(), child.mv)),
                status => failed = failed.join(status),
            }
        }
        for index in first_child..self.children.len() {
            let mut child = self.children[index];
            self.recall(family, &mut child);
            if child.status.favours(family.attacking) {
                return Err((child.status.backed_up(), child.mv));
            }
            self.children[index] = child;
        }
        Ok(failed)
    }

    /// Keeps searching the child that is cheapest for the mover.
    #[inline(always)]
    fn search_children<T: Tier>(
        &mut self,
        tier: T,
        family: &Family,
        first_child: usize,
        mut failed: Status,
        thresholds: Numbers,
    ) -> Finding {
        let attacking = family.attacking;
        let (own_threshold, other_threshold) = thresholds.for_mover(attacking);
        loop {
            let (mut best, mut least, mut second) = (0, u32::MAX, Numbers::UNLIMITED.proof);
            let (mut best_other, mut sum) = (0, 0);
            let mut index = first_child;
            while index < self.children.len() {
                let status = self.children[index].status;
                let Status::Open(numbers) = status else {
                    failed = failed.join(status);
                    self.children.swap_remove(index);
                    continue;
                };
                let (own, other) = numbers.for_mover(attacking);
                if own < least {
                    (best, second, least, best_other) = (index, second.min(least), own, other);
                } else {
                    second = second.min(own);
                }
                sum = (sum + other).min(Numbers::LARGEST);
                index += 1;
            }
            if self.children.len() == first_child {
                return (failed.backed_up(), Move::NONE);
            }
            if least >= own_threshold || sum >= other_threshold || self.budget.is_paused() {
                return (Status::Open(Numbers::from_mover(attacking, least, sum)), Move::NONE);
            }
            // With every move allowed, the goal is short and nodes are wide: plain depth-first order is cheaper.
            let thresholds = if family.goal.quiet == Quiet::ANY {
                Numbers::UNLIMITED
            } else {
                // Staying a little past the runner-up saves switching back and forth.
                let own = own_threshold.min(second + second / 4 + 1);
                Numbers::from_mover(attacking, own, other_threshold - sum + best_other)
            };
            let mv = self.children[best].mv;
            let status = self.descend(tier, family, mv, thresholds);
            if status.favours(attacking) {
                return (status.backed_up(), mv);
            }
            self.children[best].status = status;
        }
    }

    #[inline(always)]
    fn descend<T: Tier>(&mut self, tier: T, family: &Family, mv: Move, thresholds: Numbers) -> Status {
        self.path.push(self.position.key(), mv);
        let before = self.position.play(mv);
        let status = self.visit(tier, family.goal, thresholds);
        self.position.undo(mv, before);
        self.path.pop();
        status
    }
}
