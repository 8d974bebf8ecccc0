//! The standings as `waystone match` and `waystone report` print them.

use std::io::{self, Write};

use anyhow::Result;
use console::{Alignment, measure_text_width, pad_str};

use crate::arena::{Hypothesis, MOST_RATED, Standing, Summary};
use crate::cli::common;

/// A larger field gets no column for each opponent.
const MOST_OPPONENTS: usize = 16;

pub fn print(summary: &Summary, json: bool) -> Result<()> {
    if json {
        return common::print_json(summary);
    }
    let Summary { games, forfeits, repeats, white_wins, black_wins, .. } = summary;
    let drawn = games - forfeits - white_wins - black_wins;
    let mut lines = Vec::new();
    if summary.engines.len() > 1 {
        lines.push(standings(summary, summary.engines.len() <= MOST_OPPONENTS) + "\n");
    }
    if summary.engines.len() > MOST_RATED {
        lines.push(format!("Ratings are fitted for at most {MOST_RATED} engines"));
    }
    lines.push(format!(
        "Games: {games} (White won {white_wins}, Black won {black_wins}, drawn {drawn}, forfeited {forfeits})"
    ));
    if *repeats > 0 {
        lines.push(format!("Exact repeats of earlier games, not counted: {repeats}"));
    }
    for engine in summary.engines.iter().filter(|engine| !engine.faults.is_empty()) {
        let faults: Vec<_> =
            engine.faults.iter().map(|(fault, n)| format!("{n} by {}", fault.name())).collect();
        lines.push(format!("Forfeited by {}, and counted as losses: {}", engine.name, faults.join(", ")));
    }
    if let Some(Standing { name, pairs, .. }) = &summary.first {
        lines.push(format!("Pairs in which {name} scored 0, 0.5, 1, 1.5 and 2: {:?}", pairs.0));
    }
    if let (Some(sprt), [tested, baseline]) = (summary.sprt, &summary.engines[..]) {
        let verdict = match sprt.verdict {
            Some(Hypothesis::H1) => "H1 accepted, the test passed",
            Some(Hypothesis::H0) => "H0 accepted, the test failed",
            None => "no verdict yet",
        };
        lines.push(format!(
            "SPRT [{}, {}]: LLR {:.2} ({:.2}, {:.2}), {verdict} for {} against {}",
            sprt.test.elo0,
            sprt.test.elo1,
            sprt.llr,
            sprt.lower_bound,
            sprt.upper_bound,
            tested.name,
            baseline.name
        ));
    }
    Ok(writeln!(io::stdout(), "{}", lines.join("\n"))?)
}

/// The state of a match of two engines, short enough to stand beside a progress bar.
pub fn one_line(summary: &Summary) -> String {
    let Some(first) = &summary.first else { return String::new() };
    let llr = summary.sprt.map(|sprt| format!(" LLR {:.2}", sprt.llr)).unwrap_or_default();
    let results = wins_draws_losses([first.wins, first.draws, first.losses]);
    format!("{results} Elo {} {}{llr}", elo(first), interval(first))
}

fn wins_draws_losses([wins, draws, losses]: [u64; 3]) -> String {
    format!("+{wins} ={draws} -{losses}")
}

fn signed(elo: Option<f64>) -> String {
    elo.map_or("?".to_owned(), |elo| format!("{:+}", elo.round() as i64))
}

/// A perfect score has only a bound.
fn elo(engine: &Standing) -> String {
    match (engine.elo, engine.elo_low, engine.elo_high) {
        (None, low @ Some(_), _) => format!(">{}", signed(low)),
        (None, _, high @ Some(_)) => format!("<{}", signed(high)),
        (elo, ..) => signed(elo),
    }
}

fn interval(engine: &Standing) -> String {
    format!("[{}, {}]", signed(engine.elo_low), signed(engine.elo_high))
}

/// The engines by rank, and if `is_crosstable` their results against each other.
pub fn standings(summary: &Summary, is_crosstable: bool) -> String {
    let mut ranked: Vec<&Standing> = summary.engines.iter().collect();
    ranked.sort_by_key(|engine| engine.rank);
    let opponents = if is_crosstable { &ranked[..] } else { &[] };
    let heading = ["Engine", "Elo", "95% interval", "Score", "Wins", "Draws", "Losses"].map(String::from);
    let mut rows: Vec<Vec<String>> =
        vec![heading.into_iter().chain(opponents.iter().map(|other| format!("vs {}", other.name))).collect()];
    for engine in &ranked {
        let score = engine.score().map_or("?".to_owned(), |score| format!("{:.1}%", 100.0 * score));
        let counts = [engine.wins, engine.draws, engine.losses].map(|count| count.to_string());
        let meetings = opponents.iter().map(|other| engine.against.get(&other.name).copied());
        let meetings = meetings.map(|results| results.map_or(".".to_owned(), wins_draws_losses));
        rows.push(
            [engine.name.clone(), elo(engine), interval(engine), score]
                .into_iter()
                .chain(counts)
                .chain(meetings)
                .collect(),
        );
    }
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let align = |column| if column == 0 { Alignment::Left } else { Alignment::Right };
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(at, cell)| pad_str(cell, widths[at], align(at), None));
        cells.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
