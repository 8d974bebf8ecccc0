//! Plays fixed-node games against itself to make training data.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ahash::AHashSet;
use anyhow::{Result, anyhow, ensure};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::records::{MAX_PLIES, Record, Writer};
use crate::board::{Color, Kind, Move, Rules};
use crate::engine::{Engine, Evaluation, Limits, Score, Stop};
use crate::game::Game;

/// Komi 2 and 0 are what people play; the rest teach the network what komi means.
const HALF_KOMIS: [i64; 20] = [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 0, 0, 0, 0, 1, 2, 3, 5, 6, 8];
const HASH_MEGABYTES: usize = 1;
/// Both sides share what one engine has searched, unless their parameters are being compared.
const ENGINES: usize = if cfg!(feature = "tuning") { 2 } else { 1 };

#[derive(Clone)]
pub struct Settings {
    pub rules: Rules,
    /// Play at the komi of `rules` alone.
    pub fixed_komi: bool,
    pub output: PathBuf,
    /// How many new positions to add.
    pub positions: u64,
    pub nodes: u64,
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
    let output = Mutex::new((writer, Totals::default()));
    let next_game = AtomicU64::new(settings.shard.0);
    let work = |_| -> Result<()> {
        let mut engines = (0..ENGINES).map(|_| engine(settings)).collect::<Result<Vec<_>>>()?;
        while settings.positions > 0 && !stop.is_stopped() {
            let seed = game_seed(settings, next_game.fetch_add(settings.shard.1, Relaxed));
            if played.contains(&seed) {
                continue;
            }
            let (record, nodes) = play(&mut engines, settings, seed)?;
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

/// Plays until the result is on the board or proven. Returns the game and the nodes it took.
fn play(engines: &mut [Engine], settings: &Settings, seed: u64) -> Result<(Record, u64)> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let half_komi = HALF_KOMIS[rng.random_range(0..HALF_KOMIS.len())];
    let rules =
        if settings.fixed_komi { settings.rules } else { settings.rules.with_half_komi(half_komi)? };
    let random_plies = rng.random_range(2..=rules.size() as usize + 2);
    let limits = Limits::nodes(settings.nodes);
    let (mut game, stop) = (Game::new(rules), Stop::new());
    let (mut plies, mut nodes) = (Vec::new(), 0);
    engines.iter_mut().for_each(Engine::new_game);
    #[cfg(feature = "tuning")]
    let trial = crate::search::tuning::Trial::new(&mut rng);
    let winner = loop {
        if let Some(outcome) = game.outcome() {
            break outcome.winner();
        }
        if game.occurrences() >= 3 || plies.len() >= MAX_PLIES.min(12 * (rules.size() as usize).pow(2)) {
            break None;
        }
        let (mv, score) = if plies.len() < random_plies {
            (random_opening_move(&game, &mut rng), None)
        } else {
            #[cfg(feature = "tuning")]
            trial.play_as(game.to_move() == Color::White);
            let report = engines[plies.len() % engines.len()].search(&game, &limits, &stop, |_| {});
            let line = &report.lines[0];
            nodes += report.nodes;
            // The position that settles a game is kept: its winning move is the one hardest to rank.
            if let Score::Win(_) | Score::Loss(_) = line.score {
                plies.push((line.moves[0], Some(line.value as i16)));
                break Some(if line.value > 0 { game.to_move() } else { !game.to_move() });
            }
            (line.moves[0], Some(line.value as i16))
        };
        game.play(mv)?;
        plies.push((mv, score));
    };
    let white_halves = winner.map_or(1, |winner| if winner == Color::White { 2 } else { 0 });
    #[cfg(feature = "tuning")]
    trial.log(white_halves);
    Ok((Record { seed, rules, white_halves, plies }, nodes))
}

/// Mostly a flat, as in real openings, and mostly off the edge once the swap is over.
fn random_opening_move(game: &Game, rng: &mut ChaCha8Rng) -> Move {
    let position = game.position();
    let rim = position.edges().into_iter().fold(0, |rim, edge| rim | edge);
    let corners = (position.edges()[0] | position.edges()[1]) & (position.edges()[2] | position.edges()[3]);
    let weight = |mv: &Move| {
        let on = |set: u64| set & mv.square().bit() != 0;
        match (mv.is_spread() || mv.kind() != Kind::Flat, position.in_swap()) {
            (true, _) => 1,
            (false, true) if on(corners) => 200,
            (false, false) if !on(rim) => 60,
            (false, _) => 20,
        }
    };
    *game.legal_moves().choose_weighted(rng, weight).expect("an unfinished game has moves")
}
