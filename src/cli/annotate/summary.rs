//! Reviews in brief, for the terminal.

use console::Style;

use crate::board::Color;
use crate::cli::drawing::counted;
use crate::cli::prose::wrapped;
use crate::notation::printable;
use crate::review::{Review, Themes, Verdict};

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
    if let Some(left) = review.left_theory {
        text += &format!("{}: {}\n", review.plies[left.ply].label(), left.remark());
    }
    let points = review.turning_points();
    text += if points.is_empty() { "\nNo turning points\n" } else { "\nTurning points\n" };
    for ply in points {
        let (judgement, bold) = (&review.plies[ply], plain.clone().bold());
        let ink = if judgement.verdict() == Some(Verdict::Blunder) { bold.red() } else { bold.yellow() };
        let label = ink.apply_to(format!("{:<16}", judgement.label()));
        let why = judgement.why.as_ref().map_or("", |why| &why.text);
        let cost = review.cost(ply).map_or(String::new(), |cost| cost + " ");
        let indent = " ".repeat(19);
        text += &wrapped(why, &format!("  {label} "), &indent);
        text += &wrapped(&format!("{cost}Better was {}", judgement.better[0]), &indent, &indent);
    }
    text
}

/// What each theme cost, and the three to work on.
pub fn lessons(themes: &Themes, bold: &Style) -> String {
    let ranked = themes.ranked();
    if ranked.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{}\n", bold.apply_to("What the mistakes cost    Points     ?    ??"));
    for cost in ranked {
        let mut reasons: Vec<_> = cost.reasons.iter().collect();
        reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let reasons: Vec<String> =
            reasons.iter().map(|(reason, count)| format!("{reason} ({count})")).collect();
        let row = format!("  {:<24}{:>6}{:>6}{:>6}  ", cost.theme, cost.points, cost.mistakes, cost.blunders);
        text += &wrapped(&reasons.join(", "), &row, &" ".repeat(row.len()));
    }
    for (number, cost) in (1..).zip(themes.to_work_on()) {
        text += &format!("\n{}\n", bold.apply_to(format!("Work on {number}: {}", cost.theme)));
        text += &wrapped(cost.advice, "", "");
        for example in &cost.positions {
            text += &format!(
                "\n  {}: {} loses {} points\n",
                printable(&example.source),
                example.label,
                example.loss
            );
            text += &wrapped(&format!("{} Better was {}", example.why, example.better), "    ", "    ");
            text += &format!("    \"{}\" --komi {}\n", example.tps, example.komi);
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
