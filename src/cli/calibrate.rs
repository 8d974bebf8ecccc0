//! `waystone calibrate`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::eval::WdlModel;
use crate::train::calibration::Outcomes;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  waystone selfplay --positions 100000 -o fresh.games && waystone calibrate fresh.games"
)]
pub struct Args {
    /// Files from `waystone selfplay`, all of one board size
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let outcomes = Outcomes::read(&args.files)?;
    let mut out = io::stdout();
    writeln!(out, "positions  predicted  actual")?;
    for tenth in outcomes.tenths(WdlModel::for_size(outcomes.size)).iter().filter(|tenth| tenth.positions > 0)
    {
        writeln!(
            out,
            "{:>9}  {:>8.1}%  {:>5.1}%",
            tenth.positions,
            100.0 * tenth.predicted,
            100.0 * tenth.actual
        )?;
    }
    let WdlModel { slope, draw_margins: [even, odd] } = outcomes.fit();
    Ok(writeln!(out, "These games fit best with slope {slope:.3} and draw margins {even:.3} and {odd:.3}.")?)
}
