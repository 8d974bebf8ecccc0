//! A proof as a PTN game with branches.

use ahash::AHashMap;
use anyhow::{Context, Result};

use super::text::plies;
use crate::board::Move;
use crate::game::Game;
use crate::notation::ptn::{Branch, PtnGame, Variation};
use crate::tinue::{self, Problem, Proof, Solver, Win};

/// `--help` and the manual state this size.
const MOST_LINES: usize = 1000;

/// The proof of the win that `solver` has just found. A complete one has passed the checker.
pub fn checked(solver: &mut Solver, problem: &Problem, win: &Win) -> Result<Proof> {
    let proof = solver.proof(problem, win, MOST_LINES);
    if proof.complete {
        let lines: Vec<&[Move]> = proof.lines.iter().map(|line| &line.moves[..]).collect();
        tinue::check(problem, &lines).context("the proof failed its check, which is a fault in Waystone")?;
    }
    Ok(proof)
}

/// The game starts at the problem's position, and takes the players' names from `source`.
pub fn to_ptn(problem: &Problem, proof: &Proof, source: &PtnGame) -> Result<PtnGame> {
    let mut game = Game::from_position(problem.position.clone());
    proof.lines[0].moves.iter().try_for_each(|&mv| game.play(mv))?;
    let mut record = game.to_ptn();
    for name in ["Player1", "Player2"] {
        if let Some(player) = source.tag(name) {
            record.set_tag(name, player);
        }
    }
    let cut = if proof.complete {
        String::new()
    } else {
        format!(" So are all lines past the first {}.", proof.lines.len())
    };
    // The star tells PTN Ninja that the comment holds no evaluation.
    record.main.comments.push(format!(
        "*{} forces a road in {}. Defences that lose in one are left out.{cut}",
        problem.attacker,
        plies(game.moves().len())
    ));

    let mut serials = AHashMap::new();
    for line in &proof.lines {
        let Some((parent, shared)) = line.fork else { continue };
        let first_ply = problem.position.ply() + shared as u32;
        let serial = serials.entry((parent, shared)).and_modify(|serial| *serial += 1).or_insert(1);
        let prefix =
            parent.checked_sub(1).map_or(String::new(), |index| format!("{}/", record.branches[index].label));
        let label = format!("{prefix}{}{}{serial}", first_ply / 2 + 1, ["w", "b"][first_ply as usize % 2]);
        let variation = Variation {
            result: record.main.result.clone(),
            ..line.moves[shared..].iter().copied().collect()
        };
        record.branches.push(Branch { label, first_ply, variation });
    }
    Ok(record)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::ptn::Reader;
    use crate::tinue::{Limits, Verdict};

    #[test]
    fn the_written_proof_reads_back_and_passes_the_checker() {
        // One of Taktician's puzzles. Its proof has a branch within a branch.
        let game = Game::from_tps("1,1,2,x,1/x,12,1C,1,1/2,x,1,x,2/x,2,2,112,x/2,x2,1,x 1 12", 0).unwrap();
        let (problem, mut solver) = (super::super::problem(&game, game.to_move()), Solver::new(4));
        let Verdict::Tinue(win) = solver.solve(&problem, &Limits::default()) else { panic!("no tinue") };
        let text = to_ptn(&problem, &solver.proof(&problem, &win, usize::MAX), &PtnGame::default())
            .unwrap()
            .to_string();

        let record = Reader::new(text.as_bytes()).next().unwrap().unwrap().game.unwrap();
        let moves = |variation: &Variation| variation.plies.iter().map(|ply| ply.mv).collect::<Vec<_>>();
        let mut lines = AHashMap::from([("", moves(&record.main))]);
        for branch in &record.branches {
            let parent = &lines[branch.label.rsplit_once('/').map_or("", |(parent, _)| parent)];
            let shared = &parent[..(branch.first_ply - record.first_ply()) as usize];
            assert!(lines.insert(&branch.label, [shared, &moves(&branch.variation)].concat()).is_none());
        }
        assert!(lines.keys().any(|label| label.contains('/')));
        assert_eq!(Game::from_ptn(&record).unwrap().truncated(0).tps(), game.tps());
        assert_eq!(tinue::check(&problem, &lines.values().map(Vec::as_slice).collect::<Vec<_>>()), Ok(7));
    }
}
