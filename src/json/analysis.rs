//! The result of a search.

use serde::Serialize;

use super::state::State;
use crate::board::Move;
use crate::engine::{Line, Report, Score};
use crate::game::Game;

/// What `waystone analyze --json` prints.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Analysis {
    #[serde(flatten)]
    state: State,
    bestmove: Option<Move>,
    evaluation: Option<String>,
    depth: u32,
    nodes: u64,
    time_ms: u64,
    lines: Vec<AnalysedLine>,
}

/// From the side to move.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Line"))]
struct AnalysedLine {
    /// The chance of a win less that of a loss, from -100 to 100.
    cp: i32,
    /// Win, draw and loss, in thousandths.
    wdl: [u32; 3],
    /// The expected final lead in flats.
    flats: f64,
    #[cfg_attr(test, ts(type = r#""win" | "loss" | "draw" | null"#))]
    solved: Option<&'static str>,
    /// To the end of a solved game.
    plies: Option<u32>,
    pv: Vec<Move>,
}

impl Analysis {
    /// `report` must come from a search of `game`.
    pub fn new(game: &Game, report: &Report) -> Self {
        let describe = if game.is_drawn_by_rule() { AnalysedLine::after_draw } else { AnalysedLine::new };
        Self {
            state: State::of(game),
            bestmove: report.best_move(),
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
        Self { cp: line.score.cp(), wdl, flats: line.flats(), solved, plies, pv: line.moves.clone() }
    }

    /// The game is drawn whatever is played. The moves are for a referee who lets it go on.
    fn after_draw(line: &Line) -> Self {
        Self { cp: 0, wdl: [0, 1000, 0], solved: Some("draw"), plies: Some(0), ..Self::new(line) }
    }
}
