//! Reviews a game: what each position is worth, what each move lost, and why.
//!
//! [`Engine::review`] searches every position once, and the moves that look doubtful again and more
//! deeply. A position is worth the better of two things: the move played, as the rest of the game
//! shows it, and the best other move. So what a move lost is exactly the step in the graph.
//!
//! ```
//! use waystone::review::{Effort, Verdict};
//! use waystone::{Engine, Game, Stop};
//!
//! let mut game = Game::from_tps("x,2,2/x3/x,1,1 1 4", 0)?;
//! game.play_ptn("b2")?;
//! let review = Engine::new().review(&game, Effort::Nodes(1000), &Stop::new(), |_| {}).unwrap();
//! assert_eq!(review.plies[0].verdict(), Some(Verdict::Blunder));
//! assert_eq!(review.plies[0].why.as_ref().unwrap().text, "Misses a road in one, with a1.");
//! # Ok::<(), waystone::GameError>(())
//! ```

mod advice;
pub(crate) mod analyst;
mod assessment;
mod draft;
mod hindsight;
mod json;
mod judgement;
mod notes;
mod saved;
mod suspects;
#[cfg(test)]
mod tests;
mod themes;
mod timeline;
mod why;

use analyst::Analyst;
pub use analyst::Effort;
pub use assessment::{Assessment, Proved};
pub(crate) use draft::Draft;
pub use json::{ClaimJson, Json};
pub(crate) use judgement::{Cost, LOST_GROUND, MISTAKE};
pub use judgement::{Judgement, Review, Verdict};
pub use notes::remove_notes;
pub use themes::{Example, ThemeCost, Themes};
pub(crate) use timeline::Timeline;
pub(crate) use why::spaced;
pub use why::{Claim, Fact, Purpose, Reason, Theme, Why};

use crate::engine::{Engine, Stop};
use crate::game::Game;

/// How far a review has come.
pub struct Progress<'a> {
    /// The steps that are done.
    pub done: usize,
    /// The steps known so far. It grows as doubtful moves turn up.
    pub total: usize,
    draft: &'a Draft<'a>,
}

impl Progress<'_> {
    /// The worth of the start and of the positions after it, as far as they have been searched.
    /// Later steps refine them.
    pub fn positions(&self) -> Vec<Assessment> {
        self.draft.positions()
    }
}

impl Engine {
    /// Reviews the moves of `game`, and calls `on_progress` after each step. `None` if `stop` was set.
    ///
    /// It works at full strength whatever the skill level, and forgets earlier searches.
    pub fn review(
        &mut self,
        game: &Game,
        effort: Effort,
        stop: &Stop,
        mut on_progress: impl FnMut(&Progress<'_>),
    ) -> Option<Review> {
        let mut analyst = Analyst::new(self, stop);
        let (mut draft, mut done) = (Draft::new(game, effort), 0);
        loop {
            let questions = draft.questions();
            if questions.is_empty() {
                return Some(draft.review());
            }
            let total = done + questions.len();
            for question in questions {
                let answer = draft.answer(question, &mut analyst);
                if stop.is_stopped() {
                    return None;
                }
                draft.record(question, answer);
                done += 1;
                on_progress(&Progress { done, total, draft: &draft });
            }
        }
    }
}
