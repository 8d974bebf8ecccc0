//! `waystone train`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::common;
use crate::eval::network::weights::{MAX_BANKS, WIDTH};
use crate::eval::network::{Weights, embedded};
use crate::train::trainer::{self, Epoch, Settings};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  waystone train 6x6.games --from embedded:6 --output 6x6.network")]
pub struct Args {
    /// Files from `waystone selfplay`, all of one board size
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The network to write; its loss curve goes to the same name with `.svg` added
    #[arg(long, short)]
    output: PathBuf,
    /// Start from this network, of any size: a file, or `embedded:N` for the built-in one for size N
    #[arg(long, value_name = "NETWORK")]
    from: Option<PathBuf>,
    #[command(flatten)]
    recipe: Recipe,
    /// Chooses the random weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Go on from the checkpoint of an interrupted run, if there is one
    #[arg(long)]
    resume: bool,
    /// Print each epoch's losses as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Recipe {
    /// Filters in the first layer, a multiple of 32 [default: as the starting network has, or 32]
    #[arg(long, value_parser = parse_filters)]
    filters: Option<usize>,
    /// Passes over the data
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The peak learning rate
    #[arg(long, default_value_t = 0.003, value_parser = parse_fraction)]
    rate: f32,
    /// Weight decay; less data wants more
    #[arg(long, default_value_t = 0.3, value_parser = parse_fraction)]
    decay: f32,
    /// How far labels look ahead in the game: 0 is the position's own search score, 1 the result
    #[arg(long, default_value_t = 0.7, value_parser = parse_fraction)]
    foresight: f32,
}

impl Recipe {
    pub fn settings(
        &self,
        files: Vec<PathBuf>,
        output: PathBuf,
        parent: Option<Weights>,
        seed: u64,
    ) -> Settings {
        let Self { filters, epochs, rate, decay, foresight } = *self;
        Settings {
            files,
            output,
            parent,
            banks: filters.map(|filters| filters / WIDTH),
            epochs,
            rate,
            decay,
            foresight,
            seed,
            resume: false,
        }
    }
}

fn parse_filters(text: &str) -> Result<usize, String> {
    let filters = text
        .parse::<usize>()
        .ok()
        .filter(|filters| filters % WIDTH == 0 && (1..=MAX_BANKS).contains(&(filters / WIDTH)));
    filters.ok_or_else(|| format!("expected a multiple of {WIDTH}, up to {}", MAX_BANKS * WIDTH))
}

fn parse_fraction(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or_else(|| "expected a number from 0 to 1".to_owned())
}

fn read_parent(name: &Path) -> Result<Weights> {
    match name.to_str().and_then(|name| name.strip_prefix("embedded:")) {
        Some(size) => {
            size.parse().ok().and_then(embedded::weights).context("networks are embedded for sizes 4 to 8")
        }
        None => Ok(Weights::read(name)?),
    }
}

pub fn run(args: Args) -> Result<()> {
    let parent = args.from.as_deref().map(read_parent).transpose()?;
    let settings =
        Settings { resume: args.resume, ..args.recipe.settings(args.files, args.output, parent, args.seed) };
    let mut report = |epoch: &Epoch| if args.json { common::print_json(epoch) } else { print_epoch(epoch) };
    let weights = trainer::train(&settings, &common::stop_on_interrupt()?, &mut report)?;
    Ok(writeln!(io::stderr(), "Wrote {}: {}", settings.output.display(), weights.note)?)
}

pub fn print_epoch(epoch: &Epoch) -> Result<()> {
    let held_out = |loss: Option<f32>| loss.map_or("none".to_owned(), |loss| format!("{loss:.5}"));
    let value =
        format!("value loss {:.5} (validation {})", epoch.value_loss, held_out(epoch.value_validation_loss));
    let ranking = format!(
        "ranking loss {:.5} (validation {})",
        epoch.ranking_loss,
        held_out(epoch.ranking_validation_loss)
    );
    Ok(writeln!(io::stdout(), "epoch {:>3}  {value}  {ranking}", epoch.epoch)?)
}
