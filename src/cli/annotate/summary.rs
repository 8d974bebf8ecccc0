//! A review in brief, for the terminal.

use console::Style;

use crate::board::Color;
use crate::cli::drawing::counted;
use crate::review::{Reason, Review, Verdict};

const GRAPH_COLUMNS: usize = 70;
const GRAPH_ROWS: usize = 8;
const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The graph, the accuracies and the turning points. `plain` is the empty style of the stream that they are for.
pub fn summary(review: &Review, plain: &Style) -> String {
    let mut text = format!("White's winning chances\n{}\n", graph(review));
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
        let (judgement, bold) = (&review.plies[ply], plain.clone().bold());
        let ink = if judgement.verdict() == Some(Verdict::Blunder) { bold.red() } else { bold.yellow() };
        let label = ink.apply_to(format!("{:<16}", judgement.label()));
        let why = judgement.why.as_ref().map_or("", |why| &why.text);
        // The sentence for nothing concrete names the better move itself.
        let is_named = judgement.why.as_ref().is_some_and(|why| why.reason == Reason::Other);
        let better = (!is_named).then(|| format!("Better was {}", judgement.better[0]));
        text += &format!("  {label} {why}\n");
        let details: Vec<String> = review.cost(ply).into_iter().chain(better).collect();
        if !details.is_empty() {
            text += &format!("  {:<16} {}\n", "", details.join(" "));
        }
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
