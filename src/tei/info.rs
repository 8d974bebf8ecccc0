//! The lines that the engine sends about a search.

use std::fmt::Display;

use crate::board::Outcome;
use crate::engine::{Line, Report, Score, Wdl};
use crate::game::Game;

pub struct Output<'a> {
    emit: &'a mut dyn FnMut(&str),
    /// Follows the next line of moves, where PTN Ninja shows it.
    pub notice: Option<String>,
}

impl<'a> Output<'a> {
    pub fn new(emit: &'a mut dyn FnMut(&str)) -> Self {
        Self { emit, notice: None }
    }

    pub fn line(&mut self, line: &str) {
        (self.emit)(line);
    }

    pub fn error(&mut self, cause: impl Display) {
        self.line(&format!("info error {}", on_one_line(cause)));
    }

    /// A notice where there is no search to carry it. PTN Ninja wants a word after `pv`, and a real move
    /// would be shown as advice.
    pub fn lone_notice(&mut self, text: impl Display) {
        self.line(&format!("info pv -- string {}", on_one_line(text)));
    }

    /// PTN Ninja misreads any other field, and any other order.
    pub fn report(&mut self, game: &Game, report: &Report, numbered: bool) {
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
            let moves = variation(game, line);
            let notice = self.notice.take().map(|text| format!(" string {}", on_one_line(text)));
            let notice = notice.unwrap_or_default();
            self.line(&format!("{start} score {score} wdl {win} {draw} {loss} pv {moves}{notice}"));
        }
    }

    pub fn game_over(&mut self, game: &Game, outcome: Outcome) {
        let verdict = match outcome.winner() {
            None => "draw",
            Some(winner) if winner == game.to_move() => "win",
            Some(_) => "loss",
        };
        self.line(&format!("info depth 0 score solved {verdict} 0 string the game is over: {outcome}"));
    }
}

/// The text may quote the client, so anything that could end the line is replaced.
fn on_one_line(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() || c.is_whitespace(), " ")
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
