//! Tunes the search's parameters by games at fixed nodes.

mod journal;
mod spsa;

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow};
use journal::{Journal, Plan};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
pub use spsa::Dimension;

use crate::arena::book::Book;
use crate::board::{Color, Rules};
use crate::engine::{Engine, Limits, Stop};
use crate::game::Game;
use crate::search::{Parameters, TUNABLES, Tunable};

const HASH_MEGABYTES: usize = 8;
/// A game ends once both sides put the same one this far ahead,
const DECIDED: i32 = 900;
/// or after this many plies for each square.
const PLIES_PER_SQUARE: usize = 12;

pub struct Settings {
    pub folder: PathBuf,
    pub rules: Rules,
    pub nodes: u64,
    pub pairs: u64,
    /// The parameters to tune, or else all.
    pub only: Vec<String>,
    pub seed: u64,
    pub shard: (u64, u64),
    pub threads: usize,
}

pub struct Outcome {
    /// By all the shards whose files are in the folder.
    pub pairs: u64,
    pub values: Vec<(Dimension, i32)>,
}

/// Plays this shard's pairs that the folder lacks, until `stop` is set. `on_pair` is told how many it holds.
pub fn run(settings: &Settings, stop: &Stop, on_pair: &(dyn Fn(u64) + Sync)) -> Result<Outcome> {
    let &Settings { rules, nodes, pairs, seed, shard, threads, .. } = settings;
    let tunables = chosen(&settings.only)?;
    let parameters = Vec::from_iter(tunables.iter().map(|tunable| Dimension {
        name: tunable.name.to_owned(),
        start: *(tunable.field)(&mut Parameters::default()),
        least: *tunable.range.start(),
        most: *tunable.range.end(),
        step: tunable.step,
    }));
    let (size, half_komi, book) = (rules.size(), rules.half_komi(), Book::embedded(rules)?.shuffled(seed));
    let plan = Plan {
        waystone_tune: journal::VERSION,
        size,
        half_komi,
        nodes,
        pairs,
        seed,
        parameters: parameters.clone(),
    };
    let state = Mutex::new((
        Journal::open(&settings.folder, plan, shard)?,
        (shard.0..pairs).step_by(shard.1 as usize),
    ));
    let lock = || state.lock().map_err(|_| anyhow!("a tuning thread failed"));
    let work = |_| -> Result<()> {
        let mut engines = [Engine::new(), Engine::new()];
        engines.iter_mut().try_for_each(|engine| engine.set_hash_megabytes(HASH_MEGABYTES))?;
        loop {
            let (pair, contestants) = {
                let (journal, numbers) = &mut *lock()?;
                on_pair(journal.played.len() as u64);
                let Some(pair) = numbers.find(|pair| !journal.played.contains(pair)) else { return Ok(()) };
                (pair, journal.spsa.contestants(pair))
            };
            for (engine, values) in engines.iter_mut().zip(contestants) {
                let mut all = Parameters::default();
                tunables.iter().zip(values).for_each(|(tunable, value)| *(tunable.field)(&mut all) = value);
                engine.set_parameters(all);
            }
            let opening = book.game(pair as usize, rules)?;
            let scores = Color::ALL.map(|color| play(&mut engines, opening.clone(), color, nodes, stop));
            if stop.is_stopped() {
                return Ok(());
            }
            lock()?.0.record(pair, scores.iter().sum())?;
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    pool.install(|| (0..threads).into_par_iter().try_for_each(work))?;
    let journal = &lock()?.0;
    let values = parameters.into_iter().zip(journal.spsa.values()).collect();
    Ok(Outcome { pairs: journal.played.len() as u64, values })
}

fn chosen(only: &[String]) -> Result<Vec<&'static Tunable>> {
    let names = Vec::from_iter(TUNABLES.iter().map(|tunable| tunable.name));
    for name in only {
        let unknown = || format!("the search has no parameter {name:?}, but it has {}", names.join(", "));
        names.iter().find(|known| *known == name).with_context(unknown)?;
    }
    Ok(TUNABLES
        .iter()
        .filter(|tunable| only.is_empty() || only.iter().any(|name| name == tunable.name))
        .collect())
}

/// 1 if the first engine wins with `color`, -1 if it loses, and otherwise 0.
fn play(engines: &mut [Engine; 2], mut game: Game, color: Color, nodes: u64, stop: &Stop) -> i8 {
    engines.iter_mut().for_each(Engine::new_game);
    let (most_plies, mut last_lead) = (PLIES_PER_SQUARE * usize::from(game.rules().size()).pow(2), 0);
    while game.result().is_none() && game.moves().len() < most_plies && !stop.is_stopped() {
        let is_second = game.to_move() != color;
        let line =
            &engines[usize::from(is_second)].search(&game, &Limits::nodes(nodes), stop, |_| {}).lines[0];
        let lead = if is_second { -line.value } else { line.value };
        if lead.min(last_lead) > DECIDED || lead.max(last_lead) < -DECIDED {
            return lead.signum() as i8;
        }
        last_lead = lead;
        game.play(line.moves[0]).expect("the search's move is legal");
    }
    game.outcome()
        .and_then(|outcome| outcome.winner())
        .map_or(0, |winner| if winner == color { 1 } else { -1 })
}
