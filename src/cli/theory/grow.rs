//! `waystone theory grow`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::board::{Opening, Rules};
use crate::cli::common::{note, parse_komi, parse_shard, parse_size, progress_bar, stop_on_interrupt};
use crate::cli::drawing::counted;
use crate::cli::filters::Selection;
use crate::cli::start::read_theory;
use crate::cli::workers::Workers;
use crate::database::Database;
use crate::engine::Engine;
use crate::expansion::{People, Planner};
use crate::explorer::Verdict;
use crate::files::Target;
use crate::notation::ptn::parse_opening;
use crate::theory::{MOVES_PER_SEARCH, Theory, describe};

const SAVE_EVERY: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Board size, which only a new file needs
    #[arg(long, value_name = "N", value_parser = parse_size)]
    size: Option<Rules>,
    /// Komi in flats, such as 2 or 2.5 [default: the file's, or 0]
    #[arg(long, value_parser = parse_komi, allow_hyphen_values = true)]
    komi: Option<i64>,
    /// `swap`, `no-swap` or `double-black-stack` [default: the file's, or swap]
    #[arg(long, value_parser = parse_opening)]
    opening: Option<Opening>,
    /// Stop when the file holds this many positions
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    positions: u32,
    /// Search nodes for each position
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(1..))]
    nodes: u32,
    /// Grow only the Ith of N parts of the tree
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (u64, u64),
    /// Positions to search at once [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=Engine::MAX_THREADS as i64))]
    threads: Option<u16>,
    /// Also cover the lines of this database's games, whatever their komi
    #[arg(long, value_name = "DB")]
    db: Option<PathBuf>,
    /// How many of its games must play a move for it to be covered
    #[arg(long, value_name = "N", default_value_t = 3, requires = "db", value_parser = clap::value_parser!(u32).range(1..))]
    min_games: u32,
    #[command(flatten)]
    selection: Selection,
}

impl Args {
    fn theory(&self, target: &Target) -> Result<Theory> {
        let known = (!target.is_empty()).then(|| read_theory(&self.file)).transpose()?;
        let base = known.as_ref().map(Theory::rules).or(self.size).context("give --size for a new theory")?;
        let rules = self.size.unwrap_or(base).with_opening(self.opening.unwrap_or(base.opening()));
        let rules = rules.with_half_komi(self.komi.unwrap_or(base.half_komi().into()))?;
        let theory = known.unwrap_or_else(|| Theory::new(rules));
        let (ours, wanted) = (describe(&theory.rules()), describe(&rules));
        ensure!(ours == wanted, "{} is for {ours}, not for {wanted}", self.file.display());
        Ok(theory)
    }

    fn people(&self, rules: Rules) -> Result<Option<People>> {
        let Some(database) = self.db.as_deref().map(Database::open).transpose()? else { return Ok(None) };
        let filter = database.filter(&self.selection.query(Some(rules), None)?)?;
        if database.commonest_board(&filter)?.is_none() {
            log::warn!("the database has no {0}x{0} game that passes the filters", rules.size());
        }
        Ok(Some(People { database, filter, min_games: self.min_games }))
    }
}

pub fn run(args: &Args) -> Result<()> {
    let stop = stop_on_interrupt()?;
    let mut target = Target::claim(&args.file)?;
    let mut theory = args.theory(&target)?;
    let (mut planner, workers) =
        (Planner::new(args.shard, args.people(theory.rules())?), Workers::new(args.threads)?);
    let (bar, mut saved) = (progress_bar(args.positions.into(), "positions"), Instant::now());
    let mut grow = || -> Result<()> {
        while theory.nodes().len() < args.positions as usize && !stop.is_stopped() {
            let size = theory.nodes().len();
            bar.set_position(size as u64);
            // Planning reads the whole tree, so the batches grow with it.
            let count = (2 * workers.threads()).max(8).max(size / 256).min(args.positions as usize - size);
            let jobs = planner.jobs(&mut theory, count)?;
            if jobs.is_empty() {
                log::warn!("there is no position left to search");
                break;
            }
            let found = workers.map(&jobs, |engine, job| {
                let verdicts = Verdict::search(
                    engine,
                    &job.game,
                    &job.among,
                    MOVES_PER_SEARCH,
                    args.nodes.into(),
                    &stop,
                );
                if stop.is_stopped() { Vec::new() } else { verdicts }
            });
            jobs.iter().zip(found).for_each(|(job, verdicts)| theory.add(job.game.moves(), &verdicts));
            if saved.elapsed() > SAVE_EVERY {
                target.write(&theory.encode())?;
                saved = Instant::now();
            }
        }
        Ok(())
    };
    let grown = grow();
    bar.finish_and_clear();
    save(&mut target, &mut theory)?;
    ensure!(!stop.is_stopped(), "interrupted; the same command goes on from here");
    grown
}

pub fn save(target: &mut Target, theory: &mut Theory) -> Result<()> {
    target.write(&theory.encode())?;
    let positions = counted(theory.nodes().len() as u32, "position");
    note(format!("{} holds {positions} of {}.", target.path().display(), describe(&theory.rules())));
    Ok(())
}
