//! The improvement loop: play, train a candidate, and promote it if it wins a match.
//!
//! Everything lives in one folder, and every step can be killed and run again.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::data_file::Reader;
use super::{selfplay, trainer};
use crate::arena::book::Book;
use crate::arena::{self, Conditions, Entrant, Hypothesis, Sprt, Summary};
use crate::engine::Stop;
use crate::eval::network::{Weights, embedded};
use crate::files::{Target, write_atomically};

const GATE: Sprt = Sprt { elo0: 0.0, elo1: 20.0, alpha: 0.05, beta: 0.05 };

pub struct Settings {
    pub folder: PathBuf,
    /// Its output, network and seed are set for each generation.
    pub selfplay: selfplay::Settings,
    /// Its files, output, parent and seed are set for each generation.
    pub trainer: trainer::Settings,
    /// How many generations of games a candidate learns from.
    pub window: usize,
    pub test_nodes: u64,
    pub test_games: u64,
    /// The Waystone executable that plays the match.
    pub program: PathBuf,
}

/// One line of the folder's `generations.jsonl`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generation {
    pub generation: usize,
    pub network: String,
    pub selfplay_nodes: u64,
    pub test_nodes: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub elo: Option<f64>,
    pub promoted: bool,
}

pub enum Step<'a> {
    Playing(selfplay::Totals),
    Training(&'a trainer::Epoch),
    Testing(&'a Summary),
    Done(&'a Generation),
}

/// The generations that a run set out to add. It is kept in the folder until they are all there.
#[derive(Serialize, Deserialize)]
struct Goal {
    generations: usize,
    last: usize,
}

/// Adds `generations`, or what an interrupted run of as many still lacks.
pub fn run(
    settings: &Settings,
    generations: usize,
    stop: &Stop,
    on_step: &(dyn Fn(Step<'_>) -> Result<()> + Sync),
) -> Result<()> {
    let folder = &settings.folder;
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let (mut log_file, mut goal_file) =
        (Target::claim(&folder.join("generations.jsonl"))?, Target::claim(&folder.join("goal.json"))?);
    let read = |file: &Target| {
        let text = (!file.is_empty()).then(|| fs::read_to_string(file.path())).transpose();
        text.with_context(|| format!("cannot read {}", file.path().display()))
    };
    let mut log = read(&log_file)?.unwrap_or_default();
    let stored = read(&goal_file)?.map(|text| serde_json::from_str::<Goal>(&text)).transpose();
    let stored = stored.with_context(|| goal_file.path().display().to_string())?;
    let done = log.lines().count();
    let goal = stored
        .filter(|goal| goal.generations == generations)
        .unwrap_or(Goal { generations, last: done + generations });
    goal_file.write(&serde_json::to_vec(&goal)?)?;
    for number in done + 1..=goal.last {
        let generation = advance(settings, number, stop, &|step| _ = on_step(step))?;
        log += &format!("{}\n", serde_json::to_string(&generation)?);
        log_file.write(log.as_bytes())?;
        on_step(Step::Done(&generation))?;
    }
    goal_file.remove()
}

fn advance(
    settings: &Settings,
    number: usize,
    stop: &Stop,
    on_step: &(dyn Fn(Step<'_>) + Sync),
) -> Result<Generation> {
    let folder = &settings.folder;
    let best_path = folder.join("best.network");
    let file = |number: usize, extension: &str| folder.join(format!("{number:03}.{extension}"));
    let seed = settings.selfplay.seed.wrapping_mul(1_000_000).wrapping_add(number as u64);
    if !best_path.exists() {
        let start = embedded::weights(settings.selfplay.rules.size())
            .context("no network of this size is built in")?;
        write_atomically(&best_path, start.bytes())?;
    }
    let interrupted = "interrupted; the same command goes on from here";

    let (games, candidate) = (file(number, "games"), file(number, "network"));
    if !candidate.exists() {
        let positions = settings.selfplay.positions.saturating_sub(positions_in(&games)?);
        let play = selfplay::Settings {
            output: games,
            network: Some(best_path.clone()),
            seed,
            positions,
            ..settings.selfplay.clone()
        };
        selfplay::run(&play, stop, &|totals| on_step(Step::Playing(totals)))?;
        ensure!(!stop.is_stopped(), interrupted);

        let recent = (1..=number).rev().take(settings.window).map(|number| file(number, "games"));
        let training = trainer::Settings {
            files: recent.filter(|path| path.exists()).collect(),
            output: candidate.clone(),
            parent: Some(Weights::read(&best_path)?),
            seed,
            resume: true,
            ..settings.trainer.clone()
        };
        trainer::train(&training, stop, &mut |epoch| {
            on_step(Step::Training(epoch));
            Ok(())
        })?;
    }

    let weights = Weights::read(&candidate)?;
    let gate = gate(settings, [&candidate, &best_path], file(number, "ptn"), seed)?;
    let summary = arena::run(&gate, stop, &|progress| on_step(Step::Testing(progress.summary)))?;
    ensure!(!stop.is_stopped(), interrupted);
    let promoted = summary.sprt.is_some_and(|state| state.verdict == Some(Hypothesis::H1));
    let arena::Standing { wins, draws, losses, elo, .. } = summary.first.unwrap_or_default();
    if promoted {
        write_atomically(&best_path, weights.bytes())?;
    }
    let (selfplay_nodes, test_nodes) = (settings.selfplay.nodes, settings.test_nodes);
    Ok(Generation {
        generation: number,
        network: weights.note,
        selfplay_nodes,
        test_nodes,
        wins,
        draws,
        losses,
        elo,
        promoted,
    })
}

fn positions_in(path: &Path) -> Result<u64> {
    let mut positions = 0;
    if path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
        let mut reader = Reader::open(path)?;
        while let Some(record) = reader.read()? {
            positions += record.scored_positions() as u64;
        }
    }
    Ok(positions)
}

fn gate(settings: &Settings, networks: [&Path; 2], games: PathBuf, seed: u64) -> Result<arena::Settings> {
    let rules = settings.selfplay.rules;
    // Unless one komi was asked for, the match uses the one that the default book is balanced for.
    let rules =
        if settings.selfplay.fixed_komi || rules.size() < 5 { rules } else { rules.with_half_komi(4)? };
    let entrant = |(name, network): (&str, &Path)| Entrant {
        name: Some(name.to_owned()),
        path: settings.program.clone(),
        options: vec![("EvalFile".to_owned(), network.display().to_string())],
        nodes: Some(settings.test_nodes),
        ..Entrant::default()
    };
    let entrants = ["candidate", "best"].into_iter().zip(networks).map(entrant).collect();
    let book = Book::embedded(rules)?.shuffled(seed);
    // At fixed nodes, an opening that came round again would give the same two games again.
    let count = settings.test_games.min(2 * book.len() as u64);
    let plain = arena::Settings::new(Conditions::new(rules), entrants, book, count);
    Ok(arena::Settings {
        sprt: Some(GATE),
        concurrency: settings.selfplay.threads,
        ptn_file: Some(games),
        resume: true,
        // Both sides run this program, and a kill can fall between a promotion and its record.
        mix_builds: true,
        ..plain
    })
}
