//! `waystone analyze`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use console::style;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::common::{all_cores, note, parse_evaluation, parse_seconds, print_json, stop_on_interrupt};
use super::drawing;
use super::identity::identified;
use super::input::Input;
use crate::board::{Color, Move};
use crate::engine::{Engine, Evaluation, Limits, Line, Report, Score, Stop};
use crate::game::Game;
use crate::json::Analysis;
use crate::notation::ptn::parse_plies;

const DEFAULT_TIME: Duration = Duration::from_secs(3);

const EXAMPLES: &str = "\
Examples:
  waystone analyze game.ptn --ply 20 --multipv 3
  waystone analyze --size 6 --komi 2 --moves \"a1 f6\" --time 10
  waystone analyze game.ptn --ply 20 --searchmoves \"c3 Sd4\" --multipv 2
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
    /// Consider only these first moves, such as "c3 Sd4"
    #[arg(long, value_name = "MOVES")]
    searchmoves: Option<String>,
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

    fn limits(&self, game: &Game) -> Result<Limits> {
        let search_moves = self.searchmoves.as_deref().map(|text| legal_choices(text, game));
        let search_moves = search_moves.transpose().context("--searchmoves")?.unwrap_or_default();
        let time = self.time.or((!self.is_counted()).then_some(DEFAULT_TIME));
        Ok(Limits { depth: self.depth, nodes: self.nodes, time, search_moves, ..Limits::default() })
    }
}

/// The search would pass over an illegal move in silence.
fn legal_choices(text: &str, game: &Game) -> Result<Vec<Move>> {
    let moves: Vec<Move> =
        parse_plies(text).map_err(|cause| anyhow!(cause))?.iter().map(|ply| ply.mv).collect();
    ensure!(!moves.is_empty(), "give at least one move");
    for &mv in moves.iter().filter(|_| game.outcome().is_none()) {
        game.check(mv).with_context(|| format!("{mv} is illegal in {}", game.tps()))?;
    }
    Ok(moves)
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
        let limits = args.limits(game)?;
        if !args.json {
            writeln!(io::stdout(), "{}", drawing::draw_loaded(&loaded))?;
        }
        if loaded.number > 1 {
            engine.new_game();
        }
        let report = search(&mut engine, game, &limits, stop);
        match (args.json, game.result()) {
            (true, None) => print_json(&identified(&loaded, Analysis::new(game, &report))?)?,
            (true, Some(_)) => {
                print_json(&identified(&loaded, Analysis::new(game, &report))?)?;
                game_over_hint(game, &report).lines().for_each(note);
            }
            (false, None) => print_lines(game.to_move(), &report)?,
            (false, Some(_)) => writeln!(io::stdout(), "{}", game_over_hint(game, &report))?,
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

fn game_over_hint(game: &Game, report: &Report) -> String {
    let advice = match game.moves().len() {
        0 => "Given as PTN, an earlier position of it can be picked with --ply.".to_owned(),
        plies => format!("Pick an earlier position with --ply, from 0 to {}.", plies - 1),
    };
    match report.best_move() {
        Some(mv) => format!(
            "The position stands for the third time, so the game is drawn. {advice}\n\
             Where play goes on, as on playtak.com, the best move is {mv}."
        ),
        None => format!("The game is over, so there is no move to find. {advice}"),
    }
}

fn print_lines(mover: Color, report: &Report) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let header = format!(
        "{:<9} {:>10} {:>6} {:>6} {:>6} {:>6}  Line",
        format!("For {mover}"),
        "Score",
        "Win",
        "Draw",
        "Loss",
        "Flats"
    );
    writeln!(out, "{}", style(header).dim())?;
    for line in &report.lines {
        let chances = [line.wdl.win, line.wdl.draw, line.wdl.loss]
            .map(|chance| format!("{:5.1}%", chance as f64 / 10.0));
        let first = style(format!("{:<9}", line.moves[0])).bold();
        let (score, flats) = (score_text(line.score), flats_text(line));
        writeln!(out, "{first} {score:>10} {} {flats:>6}  {}", chances.join(" "), moves_text(line))?;
    }
    let (nodes, speed) = (HumanCount(report.nodes), HumanCount(report.nodes_per_second()));
    writeln!(
        out,
        "\nDepth {}, {nodes} node{} in {:.2} s, {speed} a second, with the {} evaluation",
        report.depth,
        if report.nodes == 1 { "" } else { "s" },
        report.time.as_secs_f64(),
        report.evaluation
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

fn flats_text(line: &Line) -> String {
    // Adding zero turns a negative zero into a plain one.
    format!("{:+.1}", (line.flats() * 10.0).round() / 10.0 + 0.0)
}

fn moves_text(line: &Line) -> String {
    line.moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
