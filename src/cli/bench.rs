//! `waystone bench`

use std::io::{self, Write};

use anyhow::Result;

use super::common::parse_evaluation;
use crate::cpu::Cpu;
use crate::engine::{Engine, Evaluation, Report, bench};

#[derive(clap::Args)]
pub struct Args {
    /// Depth of each search
    #[arg(long, default_value_t = bench::DEFAULT_DEPTH)]
    depth: u32,
    /// Only the positions of this board size
    #[arg(long, value_parser = clap::value_parser!(u8).range(3..=8))]
    size: Option<u8>,
    /// `network` or `classic`
    #[arg(long, default_value = "network", value_parser = parse_evaluation)]
    evaluation: Evaluation,
    /// Use this network for its size
    #[arg(long, value_name = "FILE")]
    network: Option<std::path::PathBuf>,
    /// Do not use this CPU's SIMD instructions; the node count stays the same
    #[arg(long)]
    portable: bool,
    /// Use this tier of SIMD instructions, such as `avx2` [default: the fastest that this CPU has]
    #[arg(long, conflicts_with = "portable", value_parser = parse_tier)]
    tier: Option<Cpu>,
}

fn parse_tier(text: &str) -> Result<Cpu, String> {
    let present: Vec<_> = Cpu::tiers().into_iter().filter_map(|(name, tier)| Some((name, tier?))).collect();
    let names: Vec<_> = present.iter().map(|&(name, _)| name).collect();
    let found = present.iter().find(|(name, _)| *name == text);
    found.map(|&(_, tier)| tier).ok_or_else(|| format!("this CPU has {}", names.join(", ")))
}

pub fn run(args: Args) -> Result<()> {
    let mut engine = Engine::new();
    engine.set_evaluation(args.evaluation);
    engine.set_cpu(if args.portable { Cpu::Portable } else { args.tier.unwrap_or_else(Cpu::detect) });
    engine.set_network_file(args.network.as_deref())?;
    let mut total = Report::default();
    for game in bench::games().filter(|game| args.size.is_none_or(|size| size == game.rules().size())) {
        let report = bench::search(&mut engine, &game, args.depth);
        writeln!(io::stdout(), "{:>9} nodes  {}", report.nodes, game.tps())?;
        total.nodes += report.nodes;
        total.time += report.time;
    }
    Ok(writeln!(io::stdout(), "{} nodes {} nps", total.nodes, total.nodes_per_second())?)
}
