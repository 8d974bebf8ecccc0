//! `waystone analyze`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use console::style;
use indicatif::HumanCount;

use super::common::{all_cores, note, parse_evaluation, parse_seconds, print_json, spinner};
use super::explain::Explained;
use super::identity::identified;
use super::input::{Input, warn_of_komi};
use super::output::Force;
use super::{analysis_ptn, drawing, explain};
use crate::board::{Color, Move};
use crate::engine::{Engine, Evaluation, Limits, Line, Report, Score, Stop};
use crate::files::Replaceable;
use crate::game::Game;
use crate::json::Analysis;
use crate::notation::ptn::parse_plies;
use crate::play::Ending;
use crate::review::spaced;

const DEFAULT_TIME: Duration = Duration::from_secs(3);

const EXAMPLES: &str = "\
Examples:
  waystone analyze game.ptn --ply 20 --multipv 3
  waystone analyze --size 6 --komi 2 --moves \"a1 f6\" --time 10
  waystone analyze game.ptn --ply 20 --searchmoves \"c3 Sd4\" --multipv 2
  waystone analyze game.ptn --ply 20 --multipv 3 --output lines.ptn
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
    /// Also write the lines as PTN: the game so far, the best line after it, and the others as branches
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Say what the best move does, and what is wrong with the other lines or with the natural moves
    #[arg(long)]
    explain: bool,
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
    let (dash, path) = (Some("-".as_ref()), args.output.as_deref());
    let prints_ptn = path == dash && !args.json;
    let target =
        args.force.claim(path.filter(|_| path != dash), Replaceable::Made(analysis_ptn::is_unedited))?;
    let mut records = Vec::new();
    let result = args.input.search_each(|loaded, stop| {
        let game = &loaded.game;
        engine.check_network_fits(&game.rules()).context("--network")?;
        let limits = args.limits(game)?;
        if !args.json && !prints_ptn {
            writeln!(io::stdout(), "{}", drawing::draw_loaded(&loaded))?;
        }
        if loaded.number > 1 {
            engine.new_game();
        }
        let report = search(&mut engine, game, &limits, stop);
        if path.is_some() && game.result().is_none() {
            warn_of_komi(&game.rules());
            let lines = report
                .lines
                .iter()
                .map(|line| (&line.moves[..], verdict(game.to_move(), line, report.depth)));
            records.push(format!("{}\n", analysis_ptn::record(&loaded, lines)?));
        }
        let explanations = args.explain.then(|| explain::explain(&mut engine, game, &report, stop));
        let told = explanations.as_deref().map(explain::text).unwrap_or_default();
        if args.json {
            print_json(&identified(
                &loaded,
                Explained { analysis: Analysis::new(game, &report), explanations },
            )?)?;
        }
        match (args.json || prints_ptn, game.result()) {
            (true, None) if prints_ptn => {
                write!(io::stdout(), "{}", records.remove(0))?;
                write!(io::stderr(), "{told}")?;
            }
            (true, None) => {}
            (true, Some(_)) => game_over_hint(game, &report).lines().for_each(note),
            (false, None) => {
                print_lines(game.to_move(), &report)?;
                write!(io::stdout(), "{told}")?;
            }
            (false, Some(_)) => writeln!(io::stdout(), "{}", game_over_hint(game, &report))?,
        }
        Ok(())
    });
    match target {
        Some(mut target) if !records.is_empty() => target.write(records.concat().as_bytes())?,
        Some(target) if result.is_ok() => {
            note(format_args!("There are no lines, so {} was not written", target.path().display()));
        }
        _ => {}
    }
    result
}

/// Searches, with the latest iteration on one line of the terminal.
fn search(engine: &mut Engine, game: &Game, limits: &Limits, stop: &Stop) -> Report {
    let progress = spinner();
    engine.search(game, limits, stop, |report| {
        if let Some(line) = report.lines.first() {
            let (score, moves) = (score_text(line.score), spaced(&line.moves));
            progress.set_message(format!("depth {}  {score}  {moves}", report.depth));
        }
    })
}

fn game_over_hint(game: &Game, report: &Report) -> String {
    let advice = match game.moves().len() {
        0 => "Given as PTN, an earlier position of it can be picked with --ply.".to_owned(),
        plies => format!("Pick an earlier position with --ply, from 0 to {}.", plies - 1),
    };
    match Ending::seen_in(game, true).zip(report.best_move()) {
        Some((ending, mv)) => format!("{ending} {advice}\nWhere play goes on, the best move is {mv}."),
        None => format!("The game is over, so there is no move to find. {advice}"),
    }
}

fn print_lines(mover: Color, report: &Report) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let header = format!("For {mover}      Score    Win   Draw   Loss  Flats  Line");
    writeln!(out, "{}", style(header).dim())?;
    for line in &report.lines {
        let chances = [line.wdl.win, line.wdl.draw, line.wdl.loss]
            .map(|chance| format!("{:5.1}%", chance as f64 / 10.0));
        let first = style(format!("{:<9}", line.moves[0])).bold();
        let (score, flats) = (score_text(line.score), flats_text(line));
        writeln!(out, "{first} {score:>10} {} {flats:>6}  {}", chances.join(" "), spaced(&line.moves))?;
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

fn verdict(mover: Color, line: &Line, depth: u32) -> String {
    let [win, draw, loss] = [line.wdl.win, line.wdl.draw, line.wdl.loss].map(|chance| chance as f64 / 10.0);
    let (score, flats) = (score_text(line.score), flats_text(line));
    format!(
        "for {mover} {score} at depth {depth} (win {win:.1}%, draw {draw:.1}%, loss {loss:.1}%, flats {flats})"
    )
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
