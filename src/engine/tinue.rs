//! The tinue solver, as the engine offers it.

use super::{Engine, Stop};
use crate::game::Game;
use crate::tinue::{self, TinueQuery, TinueReport};

impl Engine {
    /// Proves or refutes a tinue: a road that can be forced. A defender who can end the game on flats, or
    /// repeat, has escaped. The solver runs on one thread, in a table of its own that grows to the hash size.
    ///
    /// ```
    /// use waystone::{Engine, Game, Stop, TinueQuery, TinueVerdict};
    ///
    /// let game = Game::from_tps("2,2,x2/x,2,x2/x,21,2,21/2,1,1,x 2 8", 0)?;
    /// let mut query = TinueQuery::default();
    /// query.nodes = Some(100_000);
    /// let report = Engine::new().solve_tinue(&game, &query, &Stop::new());
    /// assert!(matches!(report.verdict, TinueVerdict::Tinue(win) if win.line.len() == 7));
    /// # Ok::<(), waystone::GameError>(())
    /// ```
    pub fn solve_tinue(&mut self, game: &Game, query: &TinueQuery, stop: &Stop) -> TinueReport {
        tinue::examine(game, query, self.hash_megabytes, &|| stop.is_stopped())
    }
}
