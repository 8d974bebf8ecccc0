//! What a position is worth, and the engine's best lines in it.

use serde::Serialize;

use super::track::Choice;
use crate::board::{Color, Move};
use crate::engine::{Engine, Limits, Line, Report, Score, Stop, Style};
use crate::game::Game;
use crate::review::{Assessment, Proved};

const LINES: usize = 3;
const MOVES_SHOWN: usize = 10;
/// The first depths take no time, and would only make the page flicker.
const FIRST_NODES_TOLD: u64 = 5000;

/// What a position is worth.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Outlook {
    /// White's expected score out of 100, with a draw as half a win.
    chances: f64,
    /// White's expected lead at the end, komi included.
    #[serde(skip_serializing_if = "Option::is_none")]
    flats: Option<f64>,
    /// Such as `White has tinue`.
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<Choice>,
}

impl Outlook {
    pub fn new(position: &Assessment) -> Self {
        let best = position.line.first().copied();
        let proof = position.proof.map(|proof| match (proof.winner(), best) {
            (Some(winner), None) => format!("{winner} has won"),
            (None, None) => "Drawn".to_owned(),
            (Some(winner), _) if proof == Proved::Tinue(winner) => format!("{winner} has tinue"),
            (Some(winner), _) => format!("{winner} has a forced win"),
            (None, _) => "Best play draws".to_owned(),
        });
        let (chances, flats) = (position.chances(Color::White), position.lead(Color::White));
        Self { chances, flats, proof, best: best.map(Choice::new) }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lines {
    depth: u32,
    lines: Vec<Candidate>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Candidate {
    #[serde(flatten)]
    outlook: Outlook,
    moves: Vec<Move>,
}

impl Lines {
    fn new(game: &Game, report: &Report) -> Self {
        let candidate = |line: &Line| Candidate {
            outlook: Outlook::new(&assessment(game, line)),
            moves: line.moves.iter().copied().take(MOVES_SHOWN).collect(),
        };
        Self { depth: report.depth, lines: report.lines.iter().map(candidate).collect() }
    }
}

/// On the scale of a review.
fn assessment(game: &Game, line: &Line) -> Assessment {
    let mover = game.to_move();
    let sign = if mover == Color::White { 1 } else { -1 };
    let proof = match line.score {
        Score::Win(_) => Proved::Win(mover),
        Score::Loss(_) => Proved::Win(!mover),
        Score::Draw(_) => Proved::Draw,
        Score::Estimate(_) => {
            let flats = f64::from(sign) * line.flats();
            return Assessment::estimate(sign * line.value, Some(flats), line.moves.clone(), &game.rules());
        }
    };
    Assessment::proved(proof, line.moves.clone())
}

/// It runs until it is stopped, or the position is solved.
pub fn search(game: &Game, engine: &mut Engine, stop: &Stop, mut tell: impl FnMut(Lines)) -> Lines {
    let style = Style::default().with_lines(LINES).expect("a small number of lines");
    let report = engine.search_with(style, game, &Limits::default(), stop, |report| {
        if report.nodes >= FIRST_NODES_TOLD {
            tell(Lines::new(game, report));
        }
    });
    Lines::new(game, &report)
}
