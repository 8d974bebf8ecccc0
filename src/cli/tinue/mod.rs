//! `waystone tinue`

mod json;
mod proof;
mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::common::{parse_seconds, print_json, stop_on_interrupt};
use super::drawing;
use super::input::{Input, Loaded};
use crate::board::{Color, Move};
use crate::engine::Stop;
use crate::files::{check_target, is_same_file, write_atomically};
use crate::game::Game;
use crate::tinue::{Limits, Problem, Solver, Verdict};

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
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

/// What the solver found in one position.
struct Findings<'a> {
    game: &'a Game,
    attacker: Color,
    max_plies: Option<u32>,
    verdict: Verdict,
    /// With `--all` the winning moves, with `--defend` those that hold; and then the other moves.
    moves: Option<[Vec<(Move, Verdict)>; 2]>,
    nodes: u64,
    time: Duration,
}

impl Findings<'_> {
    fn problem(&self) -> Problem<'_> {
        problem(self.game, self.attacker)
    }
}

fn problem(game: &Game, attacker: Color) -> Problem<'_> {
    Problem { position: game.position(), earlier_keys: game.earlier_keys(), attacker }
}

pub fn run(args: Args) -> Result<()> {
    if let Some(path) = &args.proof {
        refuse_bad_target(path, &args.input)?;
    }
    let mut solver = Solver::new(TABLE_MEGABYTES);
    let mut proofs = Vec::new();
    // Until the first game has been read, Ctrl-C has nothing to print and should just end the process.
    let mut interrupt = None;
    let result = args.input.for_each(|loaded| {
        let stop = match &interrupt {
            Some(stop) => stop,
            None => interrupt.insert(stop_on_interrupt()?),
        };
        args.examine(&loaded, &mut solver, stop, &mut proofs)?;
        Ok(!stop.is_stopped())
    });
    match &args.proof {
        Some(path) if !proofs.is_empty() => {
            write_atomically(path, proofs.join("\n").as_bytes())?;
            note(format_args!("The proof is in {}", path.display()));
        }
        Some(path) if result.is_ok() => {
            note(format_args!("No tinue was proved, so {} was not written", path.display()))
        }
        _ => {}
    }
    result
}

fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Fails before the search, not after it.
fn refuse_bad_target(path: &Path, input: &Input) -> Result<()> {
    check_target(path)?;
    let replaces_input = is_same_file(Some(path), input.file());
    ensure!(!replaces_input, "--proof would replace the input, {}; give another file", path.display());
    Ok(())
}

impl Args {
    fn examine(
        &self,
        loaded: &Loaded,
        solver: &mut Solver,
        stop: &Stop,
        proofs: &mut Vec<String>,
    ) -> Result<()> {
        if !self.json {
            writeln!(io::stdout(), "{}", drawing::draw_loaded(loaded))?;
        }
        let findings = self.solve(&loaded.game, solver, stop);
        if let (Some(_), Verdict::Tinue(win)) = (&self.proof, &findings.verdict) {
            let proof = proof::checked(solver, &findings.problem(), win)?;
            if !proof.complete {
                note(format_args!("The proof is cut off at {} lines of play", proof.lines.len()));
            }
            proofs.push(proof::to_ptn(&findings.problem(), &proof, &loaded.record)?.to_string());
        }
        if self.json {
            print_json(&json::Output::new(&findings))
        } else {
            Ok(write!(io::stdout(), "{}", text::describe(&findings))?)
        }
    }

    fn solve<'a>(&self, game: &'a Game, solver: &mut Solver, stop: &Stop) -> Findings<'a> {
        let attacker = if self.defend { !game.to_move() } else { game.to_move() };
        let limits = Limits {
            nodes: self.nodes,
            time: self.time.or(self.nodes.is_none().then_some(DEFAULT_TIME)),
            max_plies: self.max_plies,
            shorten: true,
            stop: &|| stop.is_stopped(),
        };
        let (problem, started) = (problem(game, attacker), Instant::now());
        let spinner = spinner();
        let (verdict, moves) = if self.all || self.defend {
            let (verdict, moves) = solver.survey(&problem, &limits);
            (verdict, Some(self.sort(moves)))
        } else {
            (solver.solve(&problem, &limits), None)
        };
        spinner.finish_and_clear();
        let (nodes, time) = (solver.nodes(), started.elapsed());
        Findings { game, attacker, max_plies: self.max_plies, verdict, moves, nodes, time }
    }

    /// Puts the mover's best moves first, and parts those asked for from the others.
    fn sort(&self, mut moves: Vec<(Move, Verdict)>) -> [Vec<(Move, Verdict)>; 2] {
        moves.sort_by_key(|(_, verdict)| {
            let safety = match verdict {
                Verdict::Tinue(win) => win.line.len() as i64,
                Verdict::Unknown(ruled_out) => {
                    (1 + ruled_out.threat_chains as i64) * 1000 + ruled_out.plies as i64
                }
                Verdict::None => i64::MAX,
            };
            if self.defend { -safety } else { safety }
        });
        let (asked_for, others) = moves.into_iter().partition(|(_, verdict)| match verdict {
            Verdict::Tinue(_) => !self.defend,
            Verdict::Unknown(ruled_out) => self.defend && ruled_out.threat_chains,
            Verdict::None => self.defend,
        });
        [asked_for, others]
    }
}

/// On stderr, and hidden unless that is a terminal.
fn spinner() -> indicatif::ProgressBar {
    let spinner = indicatif::ProgressBar::new_spinner().with_message("Looking for a tinue");
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(200));
    }
    spinner
}
