//! A proof as users get it: checked, and written as a PTN game with branches.

use super::check::{Flaw, check};
use super::{Problem, ProofTree, Solver, Win};
use crate::board::{Color, Move, Outcome, Position};
use crate::game::Game;
use crate::notation::ptn::{PtnGame, Variation};

/// `--help` and the manual state this size.
const MOST_LINES: usize = 1000;

/// A tinue played out against every defence that does not lose in one, in up to 1,000 lines of play.
#[derive(Clone, Debug)]
pub struct TinueProof {
    start: Position,
    attacker: Color,
    tree: ProofTree,
}

impl TinueProof {
    /// The proof of the win that `solver` has just found.
    pub(super) fn checked(solver: &mut Solver, problem: &Problem, win: &Win) -> Result<Self, Flaw> {
        let tree = solver.proof(problem, win, MOST_LINES);
        let proof = Self { start: problem.game.position().clone(), attacker: problem.attacker, tree };
        if proof.is_complete() {
            check(problem, &proof.lines().collect::<Vec<_>>())?;
        }
        Ok(proof)
    }

    /// Whether every line had room. A complete proof has been replayed against every legal defence.
    pub fn is_complete(&self) -> bool {
        self.tree.complete
    }

    /// Each line of play from the position to the road, the main line first.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &[Move]> {
        self.tree.lines.iter().map(|line| &line.moves[..])
    }

    /// A game that starts at the position, with a branch for each other defence.
    pub fn to_ptn(&self) -> PtnGame {
        let (main_line, road) = (&self.tree.lines[0].moves, Outcome::Road(self.attacker));
        let mut record = Game::from_position(self.start.clone()).to_ptn();
        record.main = main_line.iter().copied().collect();
        record.set_result(road);
        let cut = format!(" So are all lines past the first {}.", self.lines().len());
        // The star tells PTN Ninja that the comment holds no evaluation.
        record.main.comments.push(format!(
            "*{} forces a road in {}. Defences that lose in one are left out.{}",
            self.attacker,
            plies(main_line.len()),
            if self.is_complete() { "" } else { &cut }
        ));
        for line in &self.tree.lines {
            let Some((parent, shared)) = line.fork else { continue };
            let parent = parent.checked_sub(1).map(|index| record.branches[index].label.clone());
            let variation = Variation {
                result: Some(road.to_string()),
                ..line.moves[shared..].iter().copied().collect()
            };
            record
                .add_branch(parent.as_deref(), self.start.ply() + shared as u32, variation)
                .expect("a line leaves its parent at one of the parent's plies");
        }
        record
    }
}

pub fn plies(count: usize) -> String {
    format!("{count} {}", if count == 1 { "ply" } else { "plies" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tinue::{TinueQuery, examine};

    #[test]
    fn the_written_proof_reads_back_and_passes_the_checker() {
        // One of Taktician's puzzles. Its proof has a branch within a branch.
        let game = Game::from_tps("1,1,2,x,1/x,12,1C,1,1/2,x,1,x,2/x,2,2,112,x/2,x2,1,x 1 12", 0).unwrap();
        let report = examine(&game, &TinueQuery { proof: true, ..TinueQuery::default() }, 4, &|| false);
        let record: PtnGame = report.proof.unwrap().to_ptn().to_string().parse().unwrap();

        let mut games = vec![Game::from_ptn(&record).unwrap()];
        games.extend(
            record.branches.iter().map(|branch| Game::from_ptn_branch(&record, &branch.label).unwrap()),
        );
        assert!(record.branches.iter().any(|branch| branch.label.contains('/')));
        assert_eq!(games[0].truncated(0).tps(), game.tps());
        let lines: Vec<&[Move]> = games.iter().map(Game::moves).collect();
        assert_eq!(check(&Problem::new(&game, Color::White), &lines), Ok(7));
    }
}
