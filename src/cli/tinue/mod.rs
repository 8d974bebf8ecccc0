//! `waystone tinue`

mod text;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::common::{note, parse_seconds, print_json, spinner};
use super::drawing;
use super::identity::identified;
use super::input::{Input, Loaded, warn_of_komi};
use super::output::Force;
use crate::engine::{Engine, Stop};
use crate::files::{Replaceable, is_same_file};
use crate::json;
use crate::notation::ptn::PtnGame;
use crate::tinue::{TinueProof, TinueQuery, TinueScope};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const TABLE_MEGABYTES: usize = 256;

const EXAMPLES: &str = "\
Examples:
  waystone tinue game.ptn --ply 40 --proof proof.ptn
  waystone tinue \"2,x4/x3,1,x/2,x,1,1S,x/x2,1,x,2/2,x,1,x,2 1 6\" --all --max-plies 5
  waystone tinue game.ptn --ply 39 --defend
  waystone tinue puzzles.tps --time 3 --json

A tinue is a forced road. A defender who can end the game on flats, or repeat, has escaped.
Lengths count both sides' plies, the road included. Ctrl-C prints what is proved so far.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Stop after this long [default: 10, unless --nodes is given]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Stop after searching the moves of this many positions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Count only roads within this many plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_plies: Option<u32>,
    /// List every winning first move with its length
    #[arg(long)]
    all: bool,
    /// The side to move is under attack: list the moves that hold
    #[arg(long, conflicts_with = "all")]
    defend: bool,
    /// Write the proof as PTN with branches, up to 1,000 lines of play
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let path = args.proof.as_deref();
    ensure!(!is_same_file(path, args.input.file()), "--proof would replace the input; give another file");
    let mut target = args.force.claim(path, Replaceable::Made(is_proof))?;
    let mut engine = Engine::new();
    engine.set_hash_megabytes(TABLE_MEGABYTES)?;
    let mut proofs = Vec::new();
    let result = args.input.search_each(|loaded, stop| args.examine(&loaded, &mut engine, stop, &mut proofs));
    match &mut target {
        Some(target) if !proofs.is_empty() => {
            target.write(proofs.join("\n").as_bytes())?;
            note(format_args!("The proof is in {}", target.path().display()));
        }
        Some(target) if result.is_ok() => {
            note(format_args!("No tinue was proved, so {} was not written", target.path().display()))
        }
        _ => {}
    }
    result
}

fn is_proof(record: &PtnGame) -> bool {
    record.main.comments.iter().any(|comment| comment.contains(" forces a road in "))
}

impl Args {
    fn query(&self) -> TinueQuery {
        let scope = match (self.all, self.defend) {
            (_, true) => TinueScope::Defences,
            (true, _) => TinueScope::Attacks,
            _ => TinueScope::Position,
        };
        let time = self.time.or(self.nodes.is_none().then_some(DEFAULT_TIME));
        TinueQuery { scope, nodes: self.nodes, time, max_plies: self.max_plies, proof: self.proof.is_some() }
    }

    fn examine(
        &self,
        loaded: &Loaded,
        engine: &mut Engine,
        stop: &Stop,
        proofs: &mut Vec<String>,
    ) -> Result<()> {
        if !self.json {
            writeln!(io::stdout(), "{}", drawing::draw_loaded(loaded))?;
        }
        let (game, spinner) = (&loaded.game, spinner().with_message("Looking for a tinue"));
        let report = engine.solve_tinue(game, &self.query(), stop);
        spinner.finish_and_clear();
        if let Some(flaw) = &report.flaw {
            bail!("the proof failed its check, which is a fault in Waystone: {flaw}");
        }
        proofs.extend(report.proof.as_ref().map(|proof| written(proof, loaded)));
        if self.json {
            print_json(&identified(loaded, json::Tinue::new(game, &report))?)
        } else {
            let findings = text::Findings { game, report: &report, max_plies: self.max_plies };
            Ok(write!(io::stdout(), "{}", text::describe(&findings))?)
        }
    }
}

/// The proof's PTN, with the players of the game that it comes from.
fn written(proof: &TinueProof, source: &Loaded) -> String {
    if !proof.is_complete() {
        note(format_args!("The proof is cut off at {} lines of play", proof.lines().len()));
    }
    warn_of_komi(&source.game.rules());
    let mut record = proof.to_ptn();
    source.name_players_in(&mut record);
    record.to_string()
}
