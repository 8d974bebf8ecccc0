//! `waystone theory show`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use console::style;
use serde_json::json;

use crate::board::Position;
use crate::cli::common::print_json;
use crate::cli::start::read_book;
use crate::explorer::Verdict;
use crate::notation::ptn::opening_name;
use crate::review::spaced;
use crate::theory::{Book, describe, shipped, shipped_rules};

#[derive(clap::Args)]
pub struct Args {
    /// Theory files [default: the shipped ones]
    #[arg(value_name = "THEORY")]
    files: Vec<PathBuf>,
    /// How many main lines to give for each
    #[arg(long, value_name = "N", default_value_t = 5)]
    lines: usize,
    /// Print one JSON object for each theory
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let files: Vec<Book> = args.files.iter().map(|path| read_book(path)).collect::<Result<_>>()?;
    let books: Vec<&Book> = if files.is_empty() {
        shipped_rules().iter().filter_map(shipped).collect()
    } else {
        files.iter().collect()
    };
    let mut theories = Vec::new();
    for book in books {
        let best = book.verdicts(&Position::new(book.rules())).first().copied();
        let is_empty = || format!("the theory of {} holds no position yet", describe(&book.rules()));
        theories.push((book, best.with_context(is_empty)?));
    }
    if args.json {
        return theories.iter().try_for_each(|(theory, best)| print_json(&json(theory, best, args.lines)));
    }
    let mut out = io::stdout().lock();
    let header = format!("{:<34} Positions  Plies  For White    Win   Draw   Loss", "Rules");
    writeln!(out, "{}", style(header).dim())?;
    for (theory, best) in &theories {
        let [win, draw, loss] =
            [best.wdl.win, best.wdl.draw, best.wdl.loss].map(|chance| f64::from(chance) / 10.0);
        let (rules, positions, plies) = (describe(&theory.rules()), theory.positions(), theory.plies());
        let score = best.score() / 10.0;
        writeln!(
            out,
            "{rules:<34} {positions:>9} {plies:>6} {score:>9.1}% {win:>5.1}% {draw:>5.1}% {loss:>5.1}%"
        )?;
    }
    for (theory, _) in theories.iter().filter(|_| args.lines > 0) {
        writeln!(
            out,
            "\n{}",
            style(format!("For White  Main lines of {}", describe(&theory.rules()))).dim()
        )?;
        for (line, verdict) in theory.main_lines(args.lines) {
            writeln!(out, "{:>8.1}%  {}", verdict.score() / 10.0, spaced(&line))?;
        }
    }
    Ok(())
}

fn json(theory: &Book, best: &Verdict, lines: usize) -> serde_json::Value {
    let (rules, lines) = (theory.rules(), theory.main_lines(lines));
    json!({
        "size": rules.size(),
        "komi": f64::from(rules.half_komi()) / 2.0,
        "opening": opening_name(rules.opening()),
        "positions": theory.positions(),
        "plies": theory.plies(),
        "engine": best,
        "lines": lines.iter().map(|(line, verdict)| json!({"moves": line, "engine": verdict})).collect::<Vec<_>>(),
    })
}
