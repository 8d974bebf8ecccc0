//! The lines that the engine sends about a search.

use std::fmt::Display;
use std::sync::Arc;

use crate::board::Outcome;
use crate::engine::{Line, Report, Score, Wdl};
use crate::game::Game;

#[derive(Clone)]
pub struct Output(Arc<dyn Fn(&str) + Send + Sync>);

impl Output {
    pub fn new(emit: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self(Arc::new(emit))
    }

    pub fn line(&self, line: &str) {
        self.0(line);
    }

    /// The cause may quote the client, so anything that could end the line is replaced.
    pub fn error(&self, cause: impl Display) {
        let breaks_a_line = |c: char| c.is_control() || c.is_whitespace();
        self.line(&format!("info error {}", cause.to_string().replace(breaks_a_line, " ")));
    }

    /// PTN Ninja misreads any other field, and any other order.
    pub fn report(&self, game: &Game, report: &Report, numbered: bool) {
        let effort = format!(
            "depth {} seldepth {} time {} nodes {} nps {} hashfull {}",
            report.depth,
            report.selective_depth,
            report.time.as_millis(),
            report.nodes,
            report.nodes_per_second(),
            report.hash_full
        );
        for (index, line) in report.lines.iter().enumerate() {
            let start = if numbered {
                format!("info multipv {} {effort}", index + 1)
            } else {
                format!("info {effort}")
            };
            let score = match line.score {
                Score::Estimate(cp) => format!("cp {cp}"),
                Score::Win(plies) => format!("solved win {plies}"),
                Score::Loss(plies) => format!("solved loss {plies}"),
                Score::Draw(plies) => format!("solved draw {plies}"),
            };
            if is_proven(line) {
                // Racetrack rejects a solved score and keeps this line. PTN Ninja drops it, as it has no moves.
                self.line(&format!("{start} score cp {}", line.score.cp()));
            }
            let Wdl { win, draw, loss } = line.wdl;
            self.line(&format!("{start} score {score} wdl {win} {draw} {loss} pv {}", variation(game, line)));
        }
    }

    pub fn game_over(&self, game: &Game, outcome: Outcome) {
        let verdict = match outcome.winner() {
            None => "draw",
            Some(winner) if winner == game.to_move() => "win",
            Some(_) => "loss",
        };
        self.line(&format!("info depth 0 score solved {verdict} 0 string the game is over: {outcome}"));
    }
}

fn is_proven(line: &Line) -> bool {
    !matches!(line.score, Score::Estimate(_))
}

/// A proven line that ends on flats says so, because PTN Ninja replays it without komi or custom reserves.
fn variation(game: &Game, line: &Line) -> String {
    let mut words: Vec<String> = line.moves.iter().map(ToString::to_string).collect();
    if is_proven(line) {
        let mut end = game.position().clone();
        for &mv in &line.moves {
            end.play(mv);
        }
        if let Some(outcome @ Outcome::Flats(_)) = end.outcome() {
            words.push(outcome.to_string());
        }
    }
    words.join(" ")
}
