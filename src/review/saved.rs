//! The findings of a finished review as one line of text, from which it can be had again without its searches.

use serde::{Deserialize, Serialize};

use super::hindsight::Findings;
use super::{Assessment, Draft, Proved, spaced};
use crate::board::Color;
use crate::game::Game;

const PROOFS: [Proved; 5] = [
    Proved::Draw,
    Proved::Win(Color::White),
    Proved::Win(Color::Black),
    Proved::Tinue(Color::White),
    Proved::Tinue(Color::Black),
];

/// The first look, the index of the deepest, and what that found.
type SavedFindings = (Saved, usize, Option<Saved>);

/// The value, the flat lead in thousandths, the line, the index of the proof, and the effort.
#[derive(Serialize, Deserialize)]
struct Saved(i32, Option<i32>, String, Option<usize>, Option<(u32, u64)>);

impl Saved {
    fn new(from: &Assessment) -> Self {
        let proof = PROOFS.iter().position(|&proof| Some(proof) == from.proof);
        let flats = from.flats.map(|flats| (1000.0 * flats).round() as i32);
        Self(from.value, flats, spaced(&from.line), proof, from.effort)
    }

    /// `None` unless the line can be played in `game`.
    fn read(self, game: &Game) -> Option<Assessment> {
        let Self(value, flats, line, proof, effort) = self;
        let mut end = Game::from_position(game.position().clone());
        line.split_whitespace().try_for_each(|mv| end.play_ptn(mv).map(drop)).ok()?;
        let (line, flats) = (end.moves().to_vec(), flats.map(|flats| flats as f64 / 1000.0));
        if line.is_empty() && game.result().is_none() {
            return None;
        }
        let assessment = match proof {
            Some(index) => Assessment::proved(*PROOFS.get(index)?, line),
            None => Assessment::estimate(value, flats, line, &game.rules()),
        };
        Some(Assessment { effort, ..assessment })
    }
}

impl Draft<'_> {
    pub fn save(&self) -> String {
        let save =
            |found: &Findings| (Saved::new(&found.own), found.look, found.rival.as_ref().map(Saved::new));
        let saved: Vec<SavedFindings> = self.findings.iter().flatten().map(save).collect();
        serde_json::to_string(&saved).expect("plain data")
    }

    /// Takes the findings from what `save` wrote, which leaves only the reasons to ask for.
    /// `false`, and no change, if that does not fit the game.
    pub fn restore(&mut self, text: &str) -> bool {
        let read = |(ply, (own, look, rival)): (usize, SavedFindings)| {
            let game = if ply == self.game.moves().len() { self.game.clone() } else { self.timeline.at(ply) };
            let rival = match rival {
                Some(rival) => Some(rival.read(&game)?),
                None => None,
            };
            Some(Some(Findings { own: own.read(&game)?, look, rival, tried_as_lost: true }))
        };
        let saved = serde_json::from_str::<Vec<SavedFindings>>(text).ok();
        let saved = saved.filter(|saved| saved.len() == self.findings.len());
        let findings = saved.and_then(|saved| saved.into_iter().enumerate().map(read).collect());
        let Some(findings) = findings else { return false };
        self.findings = findings;
        self.judge();
        true
    }
}
