//! The result of a search.

use serde::Serialize;

use super::{State, spelled};
use crate::engine::{Line, Report, Score};
use crate::game::Game;

/// What `waystone analyze --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    #[serde(flatten)]
    state: State,
    bestmove: Option<String>,
    evaluation: Option<String>,
    depth: u32,
    nodes: u64,
    time_ms: u64,
    lines: Vec<AnalysedLine>,
}

#[derive(Clone, Debug, Serialize)]
struct AnalysedLine {
    cp: i32,
    wdl: [u32; 3],
    flats: f64,
    solved: Option<&'static str>,
    plies: Option<u32>,
    pv: Vec<String>,
}

impl Analysis {
    /// `report` must come from a search of `game`.
    pub fn new(game: &Game, report: &Report) -> Self {
        let describe = if game.is_drawn_by_rule() { AnalysedLine::after_draw } else { AnalysedLine::new };
        Self {
            state: State::of(game),
            bestmove: report.best_move().map(|mv| mv.to_string()),
            evaluation: report.lines.first().map(|_| report.evaluation.to_string()),
            depth: report.depth,
            nodes: report.nodes,
            time_ms: report.time.as_millis() as u64,
            lines: report.lines.iter().map(describe).collect(),
        }
    }
}

impl AnalysedLine {
    fn new(line: &Line) -> Self {
        let (solved, plies) = match line.score {
            Score::Estimate(_) => None,
            Score::Win(plies) => Some(("win", plies)),
            Score::Loss(plies) => Some(("loss", plies)),
            Score::Draw(plies) => Some(("draw", plies)),
        }
        .unzip();
        let wdl = [line.wdl.win, line.wdl.draw, line.wdl.loss];
        Self { cp: line.score.cp(), wdl, flats: line.flats(), solved, plies, pv: spelled(&line.moves) }
    }

    /// The game is drawn whatever is played. The moves are for a referee who lets it go on.
    fn after_draw(line: &Line) -> Self {
        Self { cp: 0, wdl: [0, 1000, 0], solved: Some("draw"), plies: Some(0), ..Self::new(line) }
    }
}
