//! A review in brief for the terminal, and in full as JSON.

use console::Style;
use serde::Serialize;

use crate::annotate::{Review, Verdict};
use crate::board::{Color, Move};
use crate::cli::drawing::counted;
use crate::cli::input::Loaded;

const GRAPH_COLUMNS: usize = 70;
const GRAPH_ROWS: usize = 8;
const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// `plain` is the empty style of the stream that the text is for.
pub fn text(loaded: &Loaded, review: &Review, plain: Style) -> String {
    let heading = loaded.heading().unwrap_or_else(|| "White vs Black".to_owned());
    let bold = plain.clone().bold();
    let mut text = format!("\n{}\n\nWhite's winning chances\n{}\n", bold.apply_to(heading), graph(review));
    for color in Color::ALL {
        if let Some(accuracy) = review.accuracy(color) {
            let [mistakes, blunders] = [(Verdict::Mistake, "mistake"), (Verdict::Blunder, "blunder")]
                .map(|(verdict, noun)| counted(review.count(color, verdict) as u32, noun));
            text += &format!("{color}: accuracy {accuracy:.1}%, {mistakes}, {blunders}\n");
        }
    }
    let points = review.turning_points();
    text += if points.is_empty() { "\nNo turning points\n" } else { "\nTurning points\n" };
    for ply in points {
        let judgement = &review.plies[ply];
        let ink = if judgement.verdict() == Some(Verdict::Blunder) {
            bold.clone().red()
        } else {
            bold.clone().yellow()
        };
        let label = ink.apply_to(format!("{:<16}", judgement.label()));
        text += &format!(
            "  {label} {} Better was {}\n",
            review.fault(ply).unwrap_or_default(),
            judgement.better[0]
        );
    }
    text
}

/// A long game has several positions to a column, and a short one several columns to a position.
fn graph(review: &Review) -> String {
    let count = review.positions.len();
    let columns = GRAPH_COLUMNS.min(3 * count);
    let position_at = |column: usize| {
        if count > columns { (column + 1) * count / columns - 1 } else { column * count / columns }
    };
    let eighths = |column: usize| {
        (review.positions[position_at(column)].chances(Color::White) / 100.0 * (8 * GRAPH_ROWS) as f64)
            .round() as usize
    };
    let mut text = String::new();
    for row in (0..GRAPH_ROWS).rev() {
        let scale = [(GRAPH_ROWS - 1, "100%"), (GRAPH_ROWS / 2 - 1, "50%"), (0, "0%")];
        let label = scale.iter().find(|&&(at, _)| at == row).map_or("", |(_, label)| label);
        let bars: String =
            (0..columns).map(|column| EIGHTHS[eighths(column).saturating_sub(8 * row).min(8)]).collect();
        text += &format!("{label:>5} │{}\n", bars.trim_end());
    }
    let number_at =
        |column: usize| review.plies.get(position_at(column).saturating_sub(1)).map(|ply| ply.number);
    let numbers: String =
        (0..columns).step_by(10).filter_map(number_at).map(|number| format!("{number:<10}")).collect();
    text + &format!("      └{}\n move  {}\n", "─".repeat(columns), numbers.trim_end())
}

#[derive(Serialize)]
struct Reviewed {
    game: usize,
    accuracy: [Option<f64>; 2],
    turning_points: Vec<usize>,
    plies: Vec<ReviewedPly>,
}

#[derive(Serialize)]
struct ReviewedPly {
    #[serde(rename = "move")]
    mv: String,
    marks: String,
    wdl: [u32; 3],
    loss: f64,
    better: Vec<String>,
    missed_tinue: bool,
    allowed_tinue: bool,
}

pub fn json(loaded: &Loaded, review: &Review) -> serde_json::Result<String> {
    let plies = review.plies.iter().zip(&review.positions[1..]).map(|(judgement, after)| ReviewedPly {
        mv: judgement.mv.to_string(),
        marks: judgement.marks(),
        wdl: [after.wdl.win, after.wdl.draw, after.wdl.loss],
        loss: (judgement.loss * 100.0).round() / 100.0,
        better: judgement.better.iter().map(Move::to_string).collect(),
        missed_tinue: judgement.missed_tinue,
        allowed_tinue: judgement.allowed_tinue,
    });
    serde_json::to_string(&Reviewed {
        game: loaded.number,
        accuracy: Color::ALL.map(|color| review.accuracy(color)),
        turning_points: review.turning_points(),
        plies: plies.collect(),
    })
}
