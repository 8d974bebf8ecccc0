//! Plays fixed-node games against itself to make training data.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ahash::AHashSet;
use anyhow::{Result, anyhow, ensure};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::data_file::Writer;
use super::records::{MAX_PLIES, Ply, Record};
use super::variety;
use crate::board::{Color, Rules};
use crate::engine::{Engine, Evaluation, Limits, Report, Score, Stop, Style};
use crate::game::Game;

const HASH_MEGABYTES: usize = 1;
/// In the swap, every move may be searched this deeply, so that the networks cannot overlook a good one for ever.
const SWAP_DEPTH: u32 = 3;
/// That search costs as much as a whole game at few nodes, so below this many only a share of the games get it.
const WIDE_SWAP_NODES: u64 = 1000;
/// Past this score the game is as good as decided, and a third of the nodes will do.
const DECIDED: i32 = 900;

#[derive(Clone)]
pub struct Settings {
    pub rules: Rules,
    /// Play at the komi of `rules` alone.
    pub fixed_komi: bool,
    pub output: PathBuf,
    /// How many new positions to add.
    pub positions: u64,
    pub nodes: u64,
    /// The chance that a side which is well ahead plays some other plausible move.
    pub slips: f64,
    pub seed: u64,
    /// This process plays the games whose number leaves the first value when divided by the second.
    pub shard: (u64, u64),
    pub threads: usize,
    pub evaluation: Evaluation,
    pub network: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Totals {
    pub games: u64,
    pub positions: u64,
    pub nodes: u64,
}

/// Adds games to the output until it has enough new positions or `stop` is set. Games that the file
/// already holds are not played again.
pub fn run(settings: &Settings, stop: &Stop, on_game: &(dyn Fn(Totals) + Sync)) -> Result<Totals> {
    let mut played = AHashSet::new();
    let writer = Writer::open(&settings.output, |record| {
        played.insert(record.seed);
        let (held, wanted) = (record.rules.size(), settings.rules.size());
        ensure!(
            held == wanted,
            "it holds {held}x{held} games, and {wanted}x{wanted} games cannot be mixed in"
        );
        Ok(())
    })?;
    let variants = writer.takes_variants();
    let output = Mutex::new((writer, Totals::default()));
    let next_game = AtomicU64::new(settings.shard.0);
    let work = |_| -> Result<()> {
        let mut engine = engine(settings)?;
        while settings.positions > 0 && !stop.is_stopped() {
            let seed = game_seed(settings, next_game.fetch_add(settings.shard.1, Relaxed));
            if played.contains(&seed) {
                continue;
            }
            let (record, nodes) = play(&mut engine, settings, variants, seed)?;
            let (writer, totals) = &mut *output.lock().map_err(|_| anyhow!("a self-play thread failed"))?;
            writer.append(&record)?;
            totals.games += 1;
            totals.positions += record.scored_positions() as u64;
            totals.nodes += nodes;
            on_game(*totals);
            if totals.positions >= settings.positions {
                break;
            }
        }
        Ok(())
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build()?;
    pool.install(|| (0..settings.threads).into_par_iter().try_for_each(work))?;
    Ok(output.into_inner().map_err(|_| anyhow!("a self-play thread failed"))?.1)
}

fn engine(settings: &Settings) -> Result<Engine> {
    let mut engine = Engine::new();
    engine.set_hash_megabytes(HASH_MEGABYTES)?;
    engine.set_evaluation(settings.evaluation);
    engine.set_network_file(settings.network.as_deref())?;
    engine.check_network_fits(&settings.rules)?;
    Ok(engine)
}

fn game_seed(settings: &Settings, number: u64) -> u64 {
    let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
    rng.set_stream(number * 16 + settings.rules.size() as u64);
    rng.random()
}

/// Searches until the result is proven, and then plays the proof out. Returns the game and the nodes it took.
fn play(engine: &mut Engine, settings: &Settings, variants: bool, seed: u64) -> Result<(Record, u64)> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let rules = if settings.fixed_komi { settings.rules } else { variety::komi(settings.rules, &mut rng)? };
    let rules = if variants { variety::variant(rules, &mut rng)? } else { rules };
    let opening_plies = rng.random_range(2..=rules.size() as usize + 2);
    let wide_swap = rng.random_range(0..WIDE_SWAP_NODES) < settings.nodes;
    let (mut game, mut plies, mut nodes, mut decided) = (Game::new(rules), Vec::new(), 0, false);
    engine.new_game();
    while game.result().is_none() && plies.len() < (12 * (rules.size() as usize).pow(2)).min(MAX_PLIES - 200)
    {
        let budget = if decided { settings.nodes.div_ceil(3) } else { settings.nodes };
        let report = search(engine, &game, budget, wide_swap && game.in_swap())?;
        let line = &report.lines[0];
        (nodes, decided) = (nodes + report.nodes, line.value.abs() > DECIDED);
        let is_proven = !matches!(line.score, Score::Estimate(_));
        let slip_chance = variety::slip_chance(settings.slips, line.value);
        let detour =
            variety::detour(&game, engine, opening_plies, slip_chance, &mut rng).filter(|_| !is_proven);
        // The position that settles a game is kept: its winning move is the one hardest to rank.
        let mut search = Some((line.moves[0], line.value as i16));
        let best = &line.moves[..if is_proven { line.moves.len() } else { 1 }];
        for &played in detour.as_ref().map_or(best, std::slice::from_ref) {
            game.play(played)?;
            plies.push(Ply { played, search: search.take() });
        }
    }
    let winner = game.outcome().and_then(|outcome| outcome.winner());
    let white_halves = winner.map_or(1, |winner| if winner == Color::White { 2 } else { 0 });
    Ok((Record { seed, rules, white_halves, plies }, nodes))
}

/// Takes about `nodes`, but ends with an iteration, as half of one adds little.
fn search(engine: &mut Engine, game: &Game, nodes: u64, every_move: bool) -> Result<Report> {
    let whole = Limits { soft_nodes: Some(nodes.div_ceil(2)), ..Limits::nodes(nodes.saturating_mul(3)) };
    let (lines, limits) = if every_move { (64, Limits::depth(SWAP_DEPTH)) } else { (1, whole) };
    Ok(engine.run(Style::default().with_lines(lines)?, game, &limits, &Stop::new(), None))
}
