//! A win written out against every defence that does not lose in one.

use super::search::Search;
use crate::board::Move;

#[derive(Clone, Debug)]
pub struct ProofTree {
    /// The main line comes first, and every other line after its parent.
    pub lines: Vec<ProofLine>,
    /// `false` if lines were left out for lack of room.
    pub complete: bool,
}

#[derive(Clone, Debug)]
pub struct ProofLine {
    /// All the moves from the problem's position to the road.
    pub moves: Vec<Move>,
    /// The line that this one leaves, and how many moves the two share.
    pub fork: Option<(usize, usize)>,
}

impl ProofTree {
    /// Lines nearest the main line come first, so they are the ones kept.
    pub(super) fn read(search: &mut Search, main_line: &[Move], most_lines: usize) -> Self {
        let start = search.position.clone();
        let mut lines = vec![ProofLine { moves: main_line.to_vec(), fork: None }];
        let mut parent = 0;
        while let Some(ProofLine { moves, fork }) = lines.get(parent).cloned() {
            search.position.clone_from(&start);
            for (shared, &played) in moves.iter().enumerate() {
                let plies = (moves.len() - shared) as u8;
                let branches_here = !search.attacking() && fork.is_none_or(|(_, at)| shared > at);
                let defences = if branches_here { search.defences(plies) } else { Vec::new() };
                for defence in defences.into_iter().filter(|&defence| defence != played) {
                    if lines.len() >= most_lines {
                        return Self { lines, complete: false };
                    }
                    let rest = search.after(defence, |search| search.main_line(plies - 1, false));
                    let moves = [&moves[..shared], &[defence], &rest].concat();
                    lines.push(ProofLine { moves, fork: Some((parent, shared)) });
                }
                search.position.play(played);
            }
            parent += 1;
        }
        Self { lines, complete: true }
    }
}
