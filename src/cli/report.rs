//! `waystone report`, and the table that `waystone match` also ends with.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use ahash::AHashSet;
use anyhow::{Context, Result, ensure};
use console::{Alignment, measure_text_width, pad_str};

use super::common;
use super::matches::keys;
use crate::arena::record::{self, Entry};
use crate::arena::{Standing, Summary, Tally, Verdict};

const EXAMPLES: &str = "\
Examples:
  waystone report shard-*.ptn
  waystone report shard-*.ptn --json --sprt elo0=0 elo1=10";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// PTN files; a game that several of them hold counts once
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Test the first engine: elo0=E elo1=E [alpha=0.05] [beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let sprt = keys::sprt(&args.sprt)?;
    let (mut tally, mut seen) = (Tally::default(), AHashSet::new());
    let mut matches = AHashSet::new();
    let (mut unfinished, mut repeated, mut broken) = (0, 0, 0);
    for path in &args.files {
        let failure = || format!("cannot read {}", path.display());
        for entry in record::read(File::open(path).with_context(failure)?) {
            match entry.with_context(failure)? {
                Entry::Finished { result, digest } if seen.insert(digest) => {
                    tally.add(&result);
                    if result.event.starts_with(record::EVENT) {
                        matches.insert(result.event);
                    }
                }
                Entry::Finished { .. } => repeated += 1,
                Entry::Unfinished => unfinished += 1,
                Entry::Broken(error) => {
                    common::print_error(&error.context(path.display().to_string()));
                    broken += 1;
                }
            }
        }
    }
    for (count, kind) in [(unfinished, "unfinished"), (repeated, "repeated")] {
        if count > 0 {
            writeln!(io::stderr(), "warning: {kind} games left out: {count}")?;
        }
    }
    if matches.len() > 1 {
        let doubt = "their settings may differ, or their games repeat";
        writeln!(io::stderr(), "warning: this table merges {} separate matches; {doubt}", matches.len())?;
    }
    let summary = tally.summary(sprt);
    ensure!(summary.games > 0, "there is no finished game to report on");
    let engines = summary.engines.len();
    ensure!(
        sprt.is_none() || engines == 2,
        "an SPRT needs exactly 2 engines, and these games have {engines}"
    );
    print(&summary, args.json)?;
    ensure!(broken == 0, "unreadable games left out: {broken}");
    Ok(())
}

pub fn print(summary: &Summary, json: bool) -> Result<()> {
    if json {
        return common::print_json(summary);
    }
    let Summary { games, forfeits, white_wins, black_wins, .. } = summary;
    let drawn = games - forfeits - white_wins - black_wins;
    let mut lines = crosstable(summary);
    lines.push(format!(
        "Games: {games} (White won {white_wins}, Black won {black_wins}, drawn {drawn}, forfeited {forfeits})"
    ));
    for engine in summary.engines.iter().filter(|engine| !engine.faults.is_empty()) {
        let faults: Vec<_> =
            engine.faults.iter().map(|(fault, n)| format!("{n} by {}", fault.name())).collect();
        lines.push(format!("Forfeited by {}, and not in the table: {}", engine.name, faults.join(", ")));
    }
    if let Some(Standing { name, pairs, .. }) = &summary.first {
        lines.push(format!("Pairs in which {name} scored 0, 0.5, 1, 1.5 and 2: {:?}", pairs.0));
    }
    if let Some(sprt) = summary.sprt {
        let verdict = match sprt.verdict {
            Some(Verdict::H1) => "H1 accepted, the test passed",
            Some(Verdict::H0) => "H0 accepted, the test failed",
            None => "no verdict yet",
        };
        lines.push(format!(
            "SPRT [{}, {}]: LLR {:.2} ({:.2}, {:.2}), {verdict}",
            sprt.test.elo0, sprt.test.elo1, sprt.llr, sprt.lower_bound, sprt.upper_bound
        ));
    }
    Ok(writeln!(io::stdout(), "{}", lines.join("\n"))?)
}

/// The state of a match of two engines, short enough to stand beside a progress bar.
pub fn one_line(summary: &Summary) -> String {
    let Some(first) = &summary.first else { return String::new() };
    let llr = summary.sprt.map(|sprt| format!(" LLR {:.2}", sprt.llr)).unwrap_or_default();
    let results = wins_draws_losses([first.wins, first.draws, first.losses]);
    format!("{results} Elo {} {}{llr}", signed(first.elo), interval(first))
}

fn wins_draws_losses([wins, draws, losses]: [u64; 3]) -> String {
    format!("+{wins} ={draws} -{losses}")
}

fn signed(elo: Option<f64>) -> String {
    elo.map_or("?".to_owned(), |elo| format!("{:+}", elo.round() as i64))
}

fn interval(engine: &Standing) -> String {
    format!("[{}, {}]", signed(engine.elo_low), signed(engine.elo_high))
}

/// The engines by score, followed by an empty line. An engine that only played itself has no table.
fn crosstable(summary: &Summary) -> Vec<String> {
    let mut ranked: Vec<&Standing> = summary.engines.iter().collect();
    ranked.sort_by(|a, b| b.score().unwrap_or(-1.0).total_cmp(&a.score().unwrap_or(-1.0)));
    if ranked.len() < 2 {
        return Vec::new();
    }
    let heading = ["Engine", "Elo", "95% interval", "Score", "Wins", "Draws", "Losses"].map(String::from);
    let opponents = ranked.iter().map(|engine| format!("vs {}", engine.name));
    let mut rows: Vec<Vec<String>> = vec![heading.into_iter().chain(opponents).collect()];
    for engine in &ranked {
        let score = engine.score().map_or("?".to_owned(), |score| format!("{:.1}%", 100.0 * score));
        let mut row = vec![engine.name.clone(), signed(engine.elo), interval(engine), score];
        row.extend([engine.wins, engine.draws, engine.losses].map(|count| count.to_string()));
        let meetings = ranked.iter().map(|other| engine.against.get(&other.name).copied());
        row.extend(meetings.map(|results| results.map_or(".".to_owned(), wins_draws_losses)));
        rows.push(row);
    }
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let align = |column| if column == 0 { Alignment::Left } else { Alignment::Right };
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(at, cell)| pad_str(cell, widths[at], align(at), None));
        cells.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).chain([String::new()]).collect()
}
