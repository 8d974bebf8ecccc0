//! `waystone annotate`

mod outputs;
mod summary;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::common::{all_cores, parse_seconds, progress_bar, stop_on_interrupt};
use super::input::{Broken, Games, Input, Loaded};
use crate::annotate::{Annotator, Effort, Progress};
use crate::engine::Engine;
use crate::files::{self, is_same_file};
use outputs::Outputs;

const DEFAULT_TIME: Duration = Duration::from_millis(400);
/// Games are reviewed together until they give each thread this many positions.
const POSITIONS_PER_THREAD: usize = 32;

const EXAMPLES: &str = "\
Examples:
  waystone annotate game.ptn --output game.ptn --html game.html
  waystone annotate games.ptn --nodes 20000 > annotated.ptn
  waystone annotate game.ptn --time 2 --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Write the annotated PTN here rather than to stdout; it may be INPUT itself
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Time for each position [default: 0.4]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, conflicts_with = "nodes")]
    time: Option<Duration>,
    /// Search nodes for each position, which makes the result repeatable
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Positions to analyse at once [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=Engine::MAX_THREADS as i64))]
    threads: Option<u16>,
    /// Print one JSON object for each game, in place of the PTN and the summary
    #[arg(long)]
    json: bool,
}

impl Args {
    fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }

    fn refuse_overwrites(&self) -> Result<()> {
        let (input, html) = (&self.input, self.html.as_deref());
        ensure!(!is_same_file(html, input.file()), "--html names the input, which the report would destroy");
        ensure!(!is_same_file(html, self.output_file()), "--html and --output name the same file");
        let changes_the_game = input.ply.is_some() || input.moves.is_some() || input.komi.is_some();
        ensure!(
            !(changes_the_game && is_same_file(self.output_file(), input.file())),
            "--ply, --moves and --komi change the game, so --output cannot be the input"
        );
        Ok(())
    }
}

pub fn run(args: Args) -> Result<()> {
    args.refuse_overwrites()?;
    let mut games = args.input.games()?;
    let bar = progress_bar(0, "positions");
    let broken = with_file(args.output_file(), |ptn| {
        with_file(args.html.as_deref(), |html| {
            let mut outputs = Outputs::new(ptn, html, args.json)?;
            annotate(&args, &mut games, &mut outputs, &bar)?;
            outputs.finish(&games)
        })
    });
    bar.finish_and_clear();
    games.refuse_broken(broken?)
}

/// The file is replaced only if `write` succeeds.
fn with_file<T>(path: Option<&Path>, write: impl FnOnce(Option<&mut dyn Write>) -> Result<T>) -> Result<T> {
    match path {
        Some(path) => files::replace_with(path, |file| write(Some(file))),
        None => write(None),
    }
}

fn annotate(args: &Args, games: &mut Games, outputs: &mut Outputs, bar: &ProgressBar) -> Result<()> {
    // Only a file can be read twice; otherwise the bar grows as the games arrive.
    let is_counted = args.input.file().is_some() && !bar.is_hidden();
    if is_counted {
        bar.set_length(args.input.games()?.flatten().map(|game| positions_in(&game) as u64).sum());
    }
    let (stop, shown) = (stop_on_interrupt()?, bar.clone());
    let threads = args.threads.map_or(all_cores(), usize::from);
    let effort = args.nodes.map_or(Effort::Time(args.time.unwrap_or(DEFAULT_TIME)), Effort::Nodes);
    let annotator = Annotator::new(threads, effort, &stop, move |progress| match progress {
        Progress::MoreJobs(jobs) => shown.inc_length(jobs as u64),
        Progress::JobDone => shown.inc(1),
    })?;
    loop {
        let batch = next_batch(games, threads * POSITIONS_PER_THREAD)?;
        if !is_counted {
            bar.inc_length(batch.iter().map(positions_in).sum::<usize>() as u64);
        }
        let sound: Vec<_> = batch.iter().flatten().map(|loaded| &loaded.game).collect();
        let mut reviews = annotator.review(&sound).into_iter();
        ensure!(!stop.is_stopped(), "interrupted; no file was changed");
        if batch.is_empty() {
            return Ok(());
        }
        for game in batch {
            bar.suspend(|| match game {
                Ok(loaded) => outputs.add_game(loaded, &reviews.next().expect("a review of each sound game")),
                Err(broken) if games.has_several() => outputs.pass_through(&broken),
                Err(broken) => Err(broken.error),
            })?;
        }
    }
}

fn positions_in(game: &Result<Loaded, Broken>) -> usize {
    game.as_ref().map_or(0, |loaded| loaded.game.moves().len() + 1)
}

fn next_batch(games: &mut Games, wanted: usize) -> Result<Vec<Result<Loaded, Broken>>> {
    let (mut batch, mut size) = (Vec::new(), 0);
    while size < wanted
        && let Some(game) = games.next().transpose()?
    {
        size += positions_in(&game).max(1);
        batch.push(game);
    }
    Ok(batch)
}
