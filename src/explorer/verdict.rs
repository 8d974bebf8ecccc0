//! What the engine makes of a move.

use serde::{Serialize, Serializer};

use crate::board::Move;
use crate::engine::{Engine, Limits, Stop, Style, Wdl};
use crate::game::Game;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub mv: Move,
    /// For the player who makes the move.
    pub wdl: Wdl,
    /// The size of the search that this rests on.
    pub nodes: u64,
}

/// Without the move, which stands beside it.
impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Wdl { win, draw, loss } = self.wdl;
        serde_json::json!({"wdl": [win, draw, loss], "nodes": self.nodes}).serialize(serializer)
    }
}

impl Verdict {
    /// The mover's expected score, in thousandths of a point.
    pub fn score(&self) -> f64 {
        f64::from(self.wdl.win) + f64::from(self.wdl.draw) / 2.0
    }

    pub fn is_proved(&self) -> bool {
        [self.wdl.win, self.wdl.draw, self.wdl.loss].contains(&1000)
    }

    /// The best `count` moves `among` these, or among all if there are none, best first. The result depends on
    /// no earlier search.
    pub fn search(
        engine: &mut Engine,
        game: &Game,
        among: &[Move],
        count: usize,
        nodes: u64,
        stop: &Stop,
    ) -> Vec<Self> {
        let style = Style::default().with_lines(count).unwrap_or_default();
        let limits = Limits { search_moves: among.to_vec(), ..Limits::nodes(nodes) };
        engine.new_game();
        let report = engine.run(style, game, &limits, stop, None);
        report
            .lines
            .iter()
            .map(|line| Self { mv: line.moves[0], wdl: line.wdl, nodes: report.nodes })
            .collect()
    }
}
