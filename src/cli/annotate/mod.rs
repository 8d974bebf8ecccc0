//! `waystone annotate`

mod journal;
mod outputs;
mod player;
mod reviewer;
mod summary;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::common::{parse_seconds, stop_on_interrupt};
use super::input::{Broken, Loaded};
use super::output::Force;
use super::sources::{Inputs, Sources};
use crate::engine::{Engine, Stop};
use crate::files::{Inventory, Replaceable, Target, is_same_file};
use crate::notation::excerpt;
use crate::review::Effort;
use journal::Journal;
use outputs::Outputs;
use reviewer::Reviewer;
pub use {reviewer::review_on_all_cores, summary::summary};

const EXAMPLES: &str = "\
Examples:
  waystone annotate game.ptn --output game.ptn --html game.html
  waystone annotate games.ptn --nodes 20000 > annotated.ptn
  waystone annotate club/ more.ptn --player North --output reviewed.ptn
  waystone annotate game.ptn --time 2 --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Write the annotated PTN here rather than to stdout; it may be the one INPUT itself
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print one summary over the games of this player, in place of the PTN and a summary of each
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Keep each finished review here, so that the same command resumes where it was stopped
    /// [default: beside --output or --html, until the run is complete]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Time for each position, on average [default: 0.4]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, conflicts_with = "nodes")]
    time: Option<Duration>,
    /// Search nodes for the first look at each position, which makes the result repeatable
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

    fn effort(&self) -> Effort {
        self.nodes.map(Effort::Nodes).or(self.time.map(Effort::Time)).unwrap_or_default()
    }

    fn refuse_overwrites(&self, sources: &Sources) -> Result<()> {
        let (input, html, journal) = (&self.inputs.first, self.html.as_deref(), self.journal.as_deref());
        ensure!(!sources.includes(html), "--html names the input, which the report would destroy");
        ensure!(!is_same_file(html, self.output_file()), "--html and --output name the same file");
        ensure!(
            !is_same_file(journal, html) && !is_same_file(journal, self.output_file()),
            "--journal needs a file of its own"
        );
        if sources.includes(self.output_file()) {
            ensure!(
                sources.is_single(),
                "--output names one of several inputs, which would get the games of all"
            );
            ensure!(
                input.ply.is_none() && input.moves.is_none() && input.komi.is_none(),
                "--ply, --moves and --komi change the game, so --output cannot be the input"
            );
        }
        Ok(())
    }
}

pub fn run(args: Args) -> Result<()> {
    let (output, html) = (args.output_file(), args.html.as_deref());
    let mut sources = args.inputs.sources(&[output, html], args.player.as_deref())?;
    args.refuse_overwrites(&sources)?;
    let is_in_place = sources.includes(output);
    let mut strike_off = |inventory: &mut Inventory| sources.strike_off(inventory);
    let games = if is_in_place { Replaceable::Input } else { Replaceable::Rewritten(&mut strike_off) };
    let mut ptn = args.force.claim(output, games)?;
    let mut report = args.force.claim(html, Replaceable::Marked("<title>Waystone review</title>"))?;
    let stop = stop_on_interrupt()?;
    let mut journal = Journal::open(args.journal.as_deref(), output.or(html), args.effort())?;
    let mut ptn = ptn.as_mut().map(Target::draft).transpose()?;
    let mut report = report.as_mut().map(Target::draft).transpose()?;

    let mut outputs = Outputs::new(
        ptn.as_mut().map(|file| file as &mut dyn Write),
        report.as_mut().map(|file| file as &mut dyn Write),
        output.is_none() && !args.json && (args.player.is_none() || args.output.is_some()),
        args.json,
        args.player.as_deref(),
    )?;
    let broken = annotate(&args, &sources, &mut outputs, &mut journal, &stop)?;
    // Without a sound game, no file is worth replacing.
    if outputs.finish()? > 0 {
        // The input has been closed by now, as Windows needs if it is to be replaced.
        [ptn, report].into_iter().flatten().try_for_each(|file| file.commit())?;
        journal.finish()?;
    }
    broken.map_or(Ok(()), Err)
}

/// Returns the last word on the broken games, if there were any.
fn annotate(
    args: &Args,
    sources: &Sources,
    outputs: &mut Outputs,
    journal: &mut Journal,
    stop: &Stop,
) -> Result<Option<anyhow::Error>> {
    let reviewer = Reviewer::new(args.threads, args.effort(), stop)?;
    // Otherwise the bar grows as the games arrive.
    let is_counted = sources.are_files() && (!reviewer.bar.is_hidden() || args.player.is_some());
    if is_counted {
        reviewer.bar.set_length(survey(sources, args.player.as_deref())? as u64);
    }
    let (mut batch, mut positions) = (Vec::new(), 0);
    let broken = sources.for_each(|game| {
        if !is_counted {
            reviewer.bar.inc_length(positions_in(&game) as u64);
        }
        positions += positions_in(&game).max(1);
        batch.push(game);
        if positions < reviewer.batch_positions() {
            return Ok(());
        }
        positions = 0;
        review_batch(std::mem::take(&mut batch), &reviewer, outputs, journal)
    })?;
    review_batch(batch, &reviewer, outputs, journal).map(|()| broken)
}

fn review_batch(
    batch: Vec<Result<Loaded, Broken>>,
    reviewer: &Reviewer,
    outputs: &mut Outputs,
    journal: &mut Journal,
) -> Result<()> {
    let sound: Vec<&Loaded> = batch.iter().flatten().collect();
    let is_long = |game: &&Loaded| game.is_one_of_several || game.is_from_one_of_several;
    let keeps = sound.iter().any(is_long);
    let games: Vec<_> = sound.iter().map(|game| &game.game).collect();
    let Some(reviews) = reviewer.review(&games, journal, keeps)? else {
        bail!("interrupted; no file was changed{}", journal.advice(keeps));
    };
    let mut reviews = reviews.into_iter();
    batch.into_iter().try_for_each(|game| {
        reviewer.bar.suspend(|| match game {
            Ok(game) => outputs.add_game(game, &reviews.next().expect("a review of each sound game")),
            Err(broken) => outputs.pass_through(&broken),
        })
    })
}

fn positions_in(game: &Result<Loaded, Broken>) -> usize {
    game.as_ref().map_or(0, |game| game.game.moves().len() + 1)
}

/// Counts the positions, and refuses a misspelt player before the work rather than after it.
fn survey(sources: &Sources, player: Option<&str>) -> Result<usize> {
    const NAMES_SHOWN: usize = 5;
    let (mut positions, mut names, mut is_found) = (0, BTreeMap::<String, usize>::new(), player.is_none());
    sources.for_each(|game| {
        positions += positions_in(&game);
        if let (Ok(game), Some(player), false) = (game, player, is_found) {
            is_found = game.sides_of(player).next().is_some();
            for name in game.record.players().into_iter().flatten() {
                *names.entry(excerpt(name)).or_default() += 1;
            }
        }
        Ok(())
    })?;
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
    let names: Vec<String> = names.into_iter().take(NAMES_SHOWN).map(|(name, _)| name).collect();
    let others = if names.is_empty() {
        String::new()
    } else {
        format!("; the commonest names are {}", names.join(", "))
    };
    ensure!(is_found, "`{}` plays in none of the games{others}", excerpt(player.unwrap_or_default()));
    Ok(positions)
}
