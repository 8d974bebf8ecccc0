//! `waystone train`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::common::{self, parse_fraction};
use crate::cpu::LANES;
use crate::eval::network::tensors::{MAX_HIDDEN_SLICES, MAX_SLICES};
use crate::eval::network::{Weights, embedded};
use crate::train::trainer::{self, Epoch, Overrides, Settings};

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
    /// Threads that share each batch [default: every core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print each epoch's losses as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Recipe {
    /// Filters in the first layer, a multiple of 32 [default: as the starting network has, or 32]
    #[arg(long, value_parser = |text: &str| parse_width(text, MAX_SLICES))]
    filters: Option<usize>,
    /// Width of the hidden layer, a multiple of 32 [default: as the starting network has, or 32]
    #[arg(long, value_parser = |text: &str| parse_width(text, MAX_HIDDEN_SLICES))]
    hidden: Option<usize>,
    /// Passes over the data [default: 2]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// The peak learning rate [default: 0.0002, or 0.003 from random weights]
    #[arg(long, value_parser = parse_fraction)]
    rate: Option<f32>,
    /// That of the policy network, which 0 leaves as it is [default: 0.003, or --rate if that is higher]
    #[arg(long, value_parser = parse_fraction)]
    policy_rate: Option<f32>,
    /// Positions in each step [default: 1024]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    batch: Option<u32>,
    /// Adam's epsilon; a larger one slows the weights that are seldom used [default: 0.0001]
    #[arg(long, value_parser = parse_fraction)]
    epsilon: Option<f32>,
    /// Weight decay; less data wants more [default: 0.02]
    #[arg(long, value_parser = parse_fraction)]
    decay: Option<f32>,
    /// How far labels look ahead in the game: 0 is the position's own search score, 1 the result [default: 0.7]
    #[arg(long, value_parser = parse_fraction)]
    foresight: Option<f32>,
}

impl Recipe {
    pub fn settings(
        &self,
        files: Vec<PathBuf>,
        output: PathBuf,
        parent: Option<Weights>,
        seed: u64,
    ) -> Settings {
        let Self {
            filters: slices,
            hidden: hidden_slices,
            epochs,
            rate,
            policy_rate,
            batch,
            epsilon,
            decay,
            foresight: td_lambda,
        } = *self;
        let overrides =
            Overrides { slices, hidden_slices, epochs, rate, policy_rate, batch, epsilon, decay, td_lambda };
        Settings { files, output, parent, overrides, seed, resume: false, threads: common::all_cores() }
    }
}

/// Reads a layer's width, in rows.
fn parse_width(text: &str, most_rows: usize) -> Result<usize, String> {
    let width = text
        .parse::<usize>()
        .ok()
        .filter(|width| width % LANES == 0 && (1..=most_rows).contains(&(width / LANES)));
    width
        .map(|width| width / LANES)
        .ok_or_else(|| format!("expected a multiple of {LANES}, up to {}", most_rows * LANES))
}

fn read_parent(name: &Path) -> Result<Weights> {
    match name.to_str().and_then(|name| name.strip_prefix("embedded:")) {
        Some(size) => {
            size.parse().ok().and_then(embedded::weights).context("networks are embedded for sizes 3 to 8")
        }
        None => Ok(Weights::read(name)?),
    }
}

pub fn run(args: Args) -> Result<()> {
    let parent = args.from.as_deref().map(read_parent).transpose()?;
    let threads = common::threads(args.threads);
    let settings = Settings {
        resume: args.resume,
        threads,
        ..args.recipe.settings(args.files, args.output, parent, args.seed)
    };
    let mut report = |epoch: &Epoch| if args.json { common::print_json(epoch) } else { print_epoch(epoch) };
    let weights = trainer::train(&settings, &common::stop_on_interrupt()?, &mut report)?;
    common::note(format_args!("Wrote {}: {}", settings.output.display(), weights.note));
    Ok(())
}

pub fn print_epoch(epoch: &Epoch) -> Result<()> {
    let held_out = |loss: Option<f32>| loss.map_or("none".to_owned(), |loss| format!("{loss:.5}"));
    let value =
        format!("value loss {:.5} (validation {})", epoch.value_loss, held_out(epoch.value_validation_loss));
    let ranking = format!(
        "policy loss {:.5} (validation {})",
        epoch.ranking_loss,
        held_out(epoch.ranking_validation_loss)
    );
    let flats = epoch.flats_validation_error.zip(epoch.flat_count_validation_error);
    let flats = flats.map_or(String::new(), |(error, count)| {
        format!("  flats off by {error:.2} (the count by {count:.2})")
    });
    Ok(writeln!(io::stdout(), "epoch {:>3}  {value}  {ranking}{flats}", epoch.epoch)?)
}
