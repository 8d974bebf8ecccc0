//! `waystone analyze`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use console::style;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use serde::Serialize;

use super::common::{all_cores, parse_evaluation, parse_seconds, print_json, stop_on_interrupt};
use super::drawing;
use super::input::Input;
use crate::board::{Color, Move};
use crate::engine::{Engine, Evaluation, Limits, Line, Report, Score, Stop};
use crate::game::Game;

const DEFAULT_TIME: Duration = Duration::from_secs(3);

const EXAMPLES: &str = "\
Examples:
  waystone analyze game.ptn --ply 20 --multipv 3
  waystone analyze --size 6 --komi 2 --moves \"a1 f6\" --time 10
  waystone analyze positions.tps --depth 8 --json

The first limit reached ends the search; with none, it takes 3 seconds. Ctrl-C prints the best so far.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Stop at this depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Stop after this many positions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// How many best lines to give
    #[arg(long, value_name = "N", default_value_t = 1)]
    multipv: usize,
    /// Search threads [default: every core; 1 with --depth or --nodes, so that results repeat]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Size of the hash table
    #[arg(long, value_name = "MB", default_value_t = Engine::DEFAULT_HASH_MEGABYTES)]
    hash: usize,
    /// `network` or `classic`
    #[arg(long, default_value = "network", value_parser = parse_evaluation)]
    evaluation: Evaluation,
    /// A network to use in place of the built-in one for its board size
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

impl Args {
    fn is_counted(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some()
    }

    fn engine(&self) -> Result<Engine> {
        let mut engine = Engine::new();
        let cores = if self.is_counted() { 1 } else { all_cores().min(Engine::MAX_THREADS) };
        engine.set_threads(self.threads.unwrap_or(cores))?;
        engine.set_lines(self.multipv)?;
        engine.set_hash_megabytes(self.hash)?;
        engine.set_evaluation(self.evaluation);
        engine.set_network_file(self.network.as_deref())?;
        Ok(engine)
    }

    fn limits(&self) -> Limits {
        let time = self.time.or((!self.is_counted()).then_some(DEFAULT_TIME));
        Limits { depth: self.depth, nodes: self.nodes, time, ..Limits::default() }
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut engine = args.engine()?;
    // Until the first game has been read, Ctrl-C has nothing to print and should just end the process.
    let mut interrupt = None;
    args.input.for_each(|loaded| {
        let stop = match &interrupt {
            Some(stop) => stop,
            None => interrupt.insert(stop_on_interrupt()?),
        };
        let game = &loaded.game;
        engine.check_network_fits(&game.rules()).context("--network")?;
        if !args.json {
            writeln!(io::stdout(), "{}", drawing::draw_loaded(&loaded))?;
        }
        if loaded.number > 1 {
            engine.new_game();
        }
        let report = search(&mut engine, game, &args.limits(), stop);
        match (args.json, game.outcome()) {
            (true, None) => print_json(&Analysis::new(game, &report))?,
            (true, Some(_)) => {
                print_json(&Analysis::new(game, &report))?;
                let _ = writeln!(io::stderr(), "{}", game_over_hint(game));
            }
            (false, None) => print_lines(game.to_move(), &report)?,
            (false, Some(_)) => writeln!(io::stdout(), "{}", game_over_hint(game))?,
        }
        Ok(!stop.is_stopped())
    })
}

/// Searches, with the latest iteration on one line of the terminal.
fn search(engine: &mut Engine, game: &Game, limits: &Limits, stop: &Stop) -> Report {
    let look = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let progress =
        ProgressBar::new_spinner().with_style(look.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    if !progress.is_hidden() {
        progress.enable_steady_tick(Duration::from_millis(200));
    }
    let report = engine.search(game, limits, stop, |report| {
        if let Some(line) = report.lines.first() {
            progress.set_message(format!(
                "depth {}  {}  {}",
                report.depth,
                score_text(line.score),
                moves_text(line)
            ));
        }
    });
    progress.finish_and_clear();
    report
}

fn game_over_hint(game: &Game) -> String {
    let advice = match game.moves().len() {
        0 => "Given as PTN, an earlier position of it can be picked with --ply.".to_owned(),
        plies => format!("Pick an earlier position with --ply, from 0 to {}.", plies - 1),
    };
    format!("The game is over, so there is no move to find. {advice}")
}

fn print_lines(mover: Color, report: &Report) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let header = format!(
        "{:<9} {:>10} {:>6} {:>6} {:>6}  Line",
        format!("For {mover}"),
        "Score",
        "Win",
        "Draw",
        "Loss"
    );
    writeln!(out, "{}", style(header).dim())?;
    for line in &report.lines {
        let chances = [line.wdl.win, line.wdl.draw, line.wdl.loss]
            .map(|chance| format!("{:5.1}%", chance as f64 / 10.0));
        let first = style(format!("{:<9}", line.moves[0])).bold();
        writeln!(out, "{first} {:>10} {}  {}", score_text(line.score), chances.join(" "), moves_text(line))?;
    }
    let (nodes, speed) = (HumanCount(report.nodes), HumanCount(report.nodes_per_second()));
    writeln!(
        out,
        "\nDepth {}, {nodes} node{} in {:.2} s, {speed} a second",
        report.depth,
        if report.nodes == 1 { "" } else { "s" },
        report.time.as_secs_f64()
    )?;
    report.best_move().map_or(Ok(()), |mv| writeln!(out, "Best move: {}", style(mv).bold()))
}

fn score_text(score: Score) -> String {
    match score {
        Score::Estimate(cp) => format!("{cp:+}"),
        Score::Win(plies) => format!("win in {plies}"),
        Score::Loss(plies) => format!("loss in {plies}"),
        Score::Draw(plies) => format!("draw in {plies}"),
    }
}

fn moves_text(line: &Line) -> String {
    line.moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

#[derive(Serialize)]
struct Analysis {
    tps: String,
    result: Option<String>,
    bestmove: Option<String>,
    depth: u32,
    nodes: u64,
    time_ms: u128,
    lines: Vec<AnalysedLine>,
}

#[derive(Serialize)]
struct AnalysedLine {
    cp: i32,
    wdl: [u32; 3],
    solved: Option<&'static str>,
    plies: Option<u32>,
    pv: Vec<String>,
}

impl Analysis {
    fn new(game: &Game, report: &Report) -> Self {
        Self {
            tps: game.tps(),
            result: game.outcome().map(|outcome| outcome.to_string()),
            bestmove: report.best_move().map(|mv| mv.to_string()),
            depth: report.depth,
            nodes: report.nodes,
            time_ms: report.time.as_millis(),
            lines: report.lines.iter().map(AnalysedLine::new).collect(),
        }
    }
}

impl AnalysedLine {
    fn new(line: &Line) -> Self {
        let (solved, plies) = match line.score {
            Score::Estimate(_) => None,
            Score::Win(plies) => Some(("win", plies)),
            Score::Loss(plies) => Some(("loss", plies)),
            Score::Draw(plies) => Some(("draw", plies)),
        }
        .unzip();
        let pv = line.moves.iter().map(Move::to_string).collect();
        Self { cp: line.score.cp(), wdl: [line.wdl.win, line.wdl.draw, line.wdl.loss], solved, plies, pv }
    }
}
