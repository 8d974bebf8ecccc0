//! `waystone theory show`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use console::style;
use serde_json::json;

use crate::board::Move;
use crate::cli::common::print_json;
use crate::cli::start::read_theory;
use crate::explorer::Verdict;
use crate::notation::ptn::opening_name;
use crate::theory::{Theory, describe};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "THEORY", required = true)]
    files: Vec<PathBuf>,
    /// How many main lines to give for each
    #[arg(long, value_name = "N", default_value_t = 5)]
    lines: usize,
    /// Print one JSON object for each theory
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut theories = Vec::new();
    for path in &args.files {
        let theory = read_theory(path)?;
        let best = theory.verdicts(&theory.position(&[])).first().copied();
        theories.push((theory, best.with_context(|| format!("{} holds no position yet", path.display()))?));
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
        let (rules, positions, plies) = (describe(&theory.rules()), theory.nodes().len(), depth(theory));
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
            writeln!(out, "{:>8.1}%  {}", verdict.score() / 10.0, spelled(&line).join(" "))?;
        }
    }
    Ok(())
}

fn depth(theory: &Theory) -> usize {
    theory.nodes().last().map_or(0, |((ply, _), _)| ply)
}

fn spelled(line: &[Move]) -> Vec<String> {
    line.iter().map(Move::to_string).collect()
}

fn json(theory: &Theory, best: &Verdict, lines: usize) -> serde_json::Value {
    let (rules, lines) = (theory.rules(), theory.main_lines(lines));
    json!({
        "size": rules.size(),
        "komi": f64::from(rules.half_komi()) / 2.0,
        "opening": opening_name(rules.opening()),
        "positions": theory.nodes().len(),
        "plies": depth(theory),
        "engine": best,
        "lines": lines.iter().map(|(line, verdict)| json!({"moves": spelled(line), "engine": verdict})).collect::<Vec<_>>(),
    })
}
