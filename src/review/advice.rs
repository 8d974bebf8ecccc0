//! Explains single moves, for reviews, hints, puzzles and analysis alike.

use super::analyst::{Allowance, Analyst};
use super::judgement::is_at_fault;
use super::why::{self, Inquiry};
use super::{Assessment, Proved, Purpose, Review, Why};
use crate::board::{Move, Outcome};
use crate::engine::{Engine, Stop};
use crate::game::Game;

/// The most for each of the questions that an explanation asks. Nodes, so that a saved review reads the same again.
const INQUIRY_NODES: u64 = 4000;
/// For the lines of a move that is explained by itself.
const LINE: Allowance = Allowance::Nodes(50_000);

impl<'a> Analyst<'a> {
    /// Both lines start in `game`, and were found with `allowance`.
    pub fn why(
        &mut self,
        game: &Game,
        played: &Assessment,
        better: &Assessment,
        allowance: Allowance,
    ) -> Why {
        why::explain(game.position(), played, better, &mut self.inquiry(allowance))
    }

    pub fn purpose(&mut self, game: &Game, best: &Assessment) -> Option<Purpose> {
        why::purpose(game.position(), best, &mut self.inquiry(LINE))
    }

    /// The worth of `mv`, with a line that starts with it. `None` if it is illegal.
    pub fn weigh(&mut self, game: &Game, mv: Move, allowance: Allowance) -> Option<Assessment> {
        let mut next = game.clone();
        next.play(mv).ok()?;
        let after = next.result().map(Assessment::of_outcome).unwrap_or_else(|| {
            self.prove(&next, game.to_move(), allowance).unwrap_or_else(|| self.assess(&next, allowance))
        });
        Some(after.preceded_by(mv))
    }

    /// Says again why the move after `ply` plies is at fault, for a review whose notes hold only the sentence.
    pub fn why_again(&mut self, review: &Review, ply: usize) -> Option<Why> {
        let (judged, before) = (&review.plies[ply], &review.positions[ply]);
        let game = review.timeline.at(ply);
        let after = Assessment { line: judged.refutation.clone(), ..review.positions[ply + 1] };
        let lines = [after.preceded_by(judged.mv), Assessment { line: judged.better.clone(), ..*before }];
        // The notes may have been edited.
        let is_sound = |worth: &Assessment| {
            let mut end = Game::from_position(game.position().clone());
            !worth.line.is_empty()
                && worth.line.iter().all(|&mv| end.play(mv).is_ok())
                && (worth.proof.and_then(Proved::winner))
                    .is_none_or(|winner| end.outcome().and_then(Outcome::winner) == Some(winner))
        };
        let ends_at_once = lines[0].line.len() == 1 && ply + 2 != review.positions.len();
        (lines.iter().all(is_sound) && !ends_at_once).then(|| self.why(&game, &lines[0], &lines[1], LINE))
    }

    fn inquiry(&mut self, allowance: Allowance) -> Inquiry<'_, 'a> {
        let nodes =
            if let Allowance::Nodes(nodes) = allowance { nodes.min(INQUIRY_NODES) } else { INQUIRY_NODES };
        Inquiry { analyst: self, allowance: Allowance::Nodes(nodes) }
    }
}

impl Engine {
    /// What `mv` achieves in `game`. `None` if it is illegal, or nothing stands out.
    ///
    /// Like [`Engine::explain`], it makes a few short searches at full strength, and forgets earlier ones.
    pub fn purpose(&mut self, game: &Game, mv: Move, stop: &Stop) -> Option<Purpose> {
        let mut analyst = Analyst::new(self, stop);
        let worth = analyst.weigh(game, mv, LINE)?;
        analyst.purpose(game, &worth)
    }

    /// Why `mv` is worse than `better` in `game`, as a review would say. `None` if either is illegal, or a
    /// review would find no fault.
    pub fn explain(&mut self, game: &Game, mv: Move, better: Move, stop: &Stop) -> Option<Why> {
        let mut analyst = Analyst::new(self, stop);
        let (played, better) = (analyst.weigh(game, mv, LINE)?, analyst.weigh(game, better, LINE)?);
        is_at_fault(game.to_move(), &better, &played).then(|| analyst.why(game, &played, &better, LINE))
    }
}
