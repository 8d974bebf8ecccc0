//! `waystone calibrate`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::eval::WdlModel;
use crate::eval::network::{Weights, embedded};
use crate::files::write_atomically;
use crate::train::calibration::Outcomes;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  waystone selfplay --positions 100000 -o fresh.games && waystone calibrate fresh.games"
)]
pub struct Args {
    /// Files from `waystone selfplay`, all of one board size
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The network that played them [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Store the calibration that fits best in that network's file
    #[arg(long, requires = "network")]
    write: bool,
}

pub fn run(args: Args) -> Result<()> {
    let outcomes = Outcomes::read(&args.files)?;
    let network = args.network.as_deref().map(Weights::read).transpose()?;
    let size = network.as_ref().map_or(outcomes.size, |network| network.shape.size);
    ensure!(
        size == outcomes.size,
        "the network is for {size}x{size}, but the games are {0}x{0}",
        outcomes.size
    );
    let present = network.as_ref().map_or(embedded::calibration(size), |network| network.calibration);
    let mut out = io::stdout();
    writeln!(out, "positions  predicted  actual")?;
    for tenth in outcomes.tenths(present).iter().filter(|tenth| tenth.positions > 0) {
        writeln!(
            out,
            "{:>9}  {:>8.1}%  {:>5.1}%",
            tenth.positions,
            100.0 * tenth.predicted,
            100.0 * tenth.actual
        )?;
    }
    let fit @ WdlModel { slope, draw_margins: [even, odd] } = outcomes.fit();
    if let Some((path, network)) = args.network.zip(network).filter(|_| args.write) {
        write_atomically(&path, Weights::new(network.shape, network.note, fit, network.rows).bytes())?;
    }
    Ok(writeln!(out, "These games fit best with slope {slope:.3} and draw margins {even:.3} and {odd:.3}.")?)
}
