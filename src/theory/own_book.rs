//! The engine's play from the shipped theory.

use rand::seq::IndexedRandom;

use super::book::Book;
use super::shipped::shipped;
use crate::engine::{Engine, Limits, Report, Style};
use crate::game::Game;

/// In thousandths of a point: how far below the best a move may be, and still be chosen.
const NEARLY_EQUAL: f64 = 10.0;

impl Engine {
    /// A move of the shipped theory, in place of a search in this style and within these limits.
    pub(crate) fn book_move(&self, style: Style, game: &Game, limits: &Limits) -> Option<Report> {
        let is_play = style.is_best_play() && limits.search_moves.is_empty();
        let nodes = self.expected_nodes(game, limits).filter(|_| is_play)?;
        self.move_from(shipped(&game.rules())?, game, nodes)
    }

    /// Only a move on which the book has spent at least so many nodes.
    pub(super) fn move_from(&self, book: &Book, game: &Game, nodes: u64) -> Option<Report> {
        // The book does not know how near a draw is.
        if game.has_repeated() {
            return None;
        }
        let (mut position, mut dice) = (game.position().clone(), self.dice(game));
        let mut moves = book.known(&position);
        let least = moves.first()?.verdict.score() - NEARLY_EQUAL;
        moves.retain(|known| known.verdict.score() >= least && known.effort >= nodes);
        let verdict = moves.choose(&mut dice)?.verdict;
        let mv =
            position.symmetries().collect::<Vec<_>>().choose(&mut dice)?.apply(verdict.mv, position.size());
        position.play(mv);
        Some(self.report_without_search(game, [vec![mv], book.best_line(position)].concat(), verdict.wdl))
    }
}
