//! `waystone puzzles`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde::Serialize;

use super::common::{print_error, print_json, progress_bar, stop_on_interrupt};
use super::drawing::counted;
use super::identity::identified;
use super::input::{Loaded, warn_of_komi};
use super::output::Force;
use super::sources::Inputs;
use super::workers::Workers;
use crate::board::{Color, Move};
use crate::engine::{Engine, Stop};
use crate::files::{Replaceable, Target};
use crate::notation::excerpt;
use crate::puzzles::{DEFAULT_NODES, Puzzle};
use crate::review::{ClaimJson, Reason, Theme};

const GAMES_PER_THREAD: usize = 8;

const EXAMPLES: &str = "\
Examples:
  waystone puzzles games.ptn --output puzzles.ptn
  waystone puzzles club/ --player North --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Write the puzzles as PTN here rather than to stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Make exercises of this player's mistakes and blunders instead
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Search nodes with which a puzzle is confirmed
    #[arg(long, value_name = "N", default_value_t = DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Games to mine at once [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=Engine::MAX_THREADS as i64))]
    threads: Option<u16>,
    /// Print one JSON object for each puzzle, in place of the PTN
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let output = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let sources = args.inputs.sources(&[output], args.player.as_deref())?;
    ensure!(!sources.includes(output), "--output names an input, which the puzzles would destroy");
    let stop = stop_on_interrupt()?;
    let puzzles =
        Replaceable::Made(|record| record.tag("Event").is_some_and(|event| event.contains(", difficulty ")));
    let mut target = args.force.claim(output, puzzles)?;
    let mut file = target.as_mut().map(Target::draft).transpose()?;
    let mut mine = Mine {
        args: &args,
        workers: Workers::new(args.threads)?,
        bar: progress_bar(0, "games"),
        stop,
        file: file.as_mut().map(|file| file as &mut dyn Write),
        batch: Vec::new(),
        seen: ahash::AHashSet::new(),
        exercises: Vec::new(),
        written: 0,
        games: 0,
    };
    let broken = sources.for_each(|game| match game {
        Ok(game) => mine.add(game),
        Err(broken) => {
            mine.bar.suspend(|| print_error(&broken.error));
            Ok(())
        }
    });
    let broken = broken.and_then(|broken| mine.finish().map(|()| broken));
    mine.bar.finish_and_clear();
    let (broken, found, games) = (broken?, mine.written, mine.games);
    if let Some(player) = args.player.as_deref().filter(|_| broken.is_none()) {
        ensure!(games > 0, "`{}` plays in none of the games", excerpt(player));
    }
    let _ = writeln!(io::stderr(), "{} in {}", counted(found, "puzzle"), counted(games, "game"));
    // Without a puzzle, no file is worth replacing.
    if let Some(file) = file.filter(|_| found > 0) {
        file.commit()?;
    }
    broken.map_or(Ok(()), Err)
}

struct Mine<'a> {
    args: &'a Args,
    workers: Workers,
    bar: ProgressBar,
    stop: Stop,
    file: Option<&'a mut dyn Write>,
    batch: Vec<Loaded>,
    /// The key of each puzzle so far, which its mirror images share.
    seen: ahash::AHashSet<u64>,
    /// A player's, each with its JSON, until they can be put in order.
    exercises: Vec<(Puzzle, serde_json::Value)>,
    written: u32,
    games: u32,
}

impl Mine<'_> {
    fn add(&mut self, game: Loaded) -> Result<()> {
        if self.args.player.as_ref().is_none_or(|name| game.sides_of(name).next().is_some()) {
            self.games += 1;
            self.bar.inc_length(1);
            self.batch.push(game);
        }
        if self.batch.len() >= GAMES_PER_THREAD * self.workers.threads() { self.work() } else { Ok(()) }
    }

    fn work(&mut self) -> Result<()> {
        let (batch, nodes, stop, bar) =
            (std::mem::take(&mut self.batch), self.args.nodes, &self.stop, self.bar.clone());
        let player = self.args.player.as_deref();
        let found = self.workers.map(&batch, |engine, game| {
            let puzzles = match player {
                Some(name) => {
                    engine.find_exercises(&game.game, &game.sides_of(name).collect::<Vec<_>>(), nodes, stop)
                }
                None => engine.find_puzzles(&game.game, nodes, stop),
            };
            bar.inc(1);
            puzzles
        });
        ensure!(!stop.is_stopped(), "interrupted; no file was changed");
        for (game, puzzles) in batch.iter().zip(found) {
            for mut puzzle in puzzles {
                if !self.seen.insert(puzzle.start.position().canonical_key()) {
                    continue;
                }
                puzzle.source = Some(source_in_words(game));
                let json = serde_json::to_value(identified(game, Json::new(game, &puzzle))?)?;
                match player {
                    Some(_) => self.exercises.push((puzzle, json)),
                    None => bar.suspend(|| self.write(&puzzle, &json))?,
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.work()?;
        self.bar.finish_and_clear();
        let mut exercises = std::mem::take(&mut self.exercises);
        exercises.sort_by_cached_key(|(puzzle, _)| !puzzle.is_about_a_road_in_one());
        exercises.iter().try_for_each(|(puzzle, json)| self.write(puzzle, json))
    }

    fn write(&mut self, puzzle: &Puzzle, json: &serde_json::Value) -> Result<()> {
        self.written += 1;
        let ptn = format!("{}{}", if self.written > 1 { "\n" } else { "" }, puzzle.to_ptn());
        if self.file.is_some() || !self.args.json {
            warn_of_komi(&puzzle.start.rules());
        }
        match &mut self.file {
            Some(file) => file.write_all(ptn.as_bytes())?,
            None if self.args.json => {}
            None => io::stdout().write_all(ptn.as_bytes())?,
        }
        if !self.args.json {
            return Ok(());
        }
        // A closed pipe ends the run only if no file is waiting to be finished.
        print_json(json).or_else(|error| {
            if self.file.is_some() && super::common::is_closed_pipe(&error) { Ok(()) } else { Err(error) }
        })
    }
}

/// Such as "North vs South, club.ptn, game 3". The file's folder is nobody else's business.
pub fn source_in_words(game: &Loaded) -> String {
    let file = game.file.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
    let number = game.is_one_of_several.then(|| format!("game {}", game.number));
    let parts: Vec<_> =
        [Some(game.record.names().join(" vs ")), file, number].into_iter().flatten().collect();
    parts.join(", ") + &game.komi_remark().map(|remark| format!(" {remark}")).unwrap_or_default()
}

#[derive(Serialize)]
struct Json {
    tps: String,
    komi: f64,
    /// Each player's stones and capstones at the start of the game.
    reserves: [[u8; 2]; 2],
    kind: String,
    solution: Vec<String>,
    difficulty: u8,
    ply: u32,
    played: Option<String>,
    reason: Option<Reason>,
    theme: Option<Theme>,
    why: Option<String>,
    claims: Vec<ClaimJson>,
}

impl Json {
    fn new(game: &Loaded, puzzle: &Puzzle) -> Self {
        let rules = puzzle.start.rules();
        Self {
            tps: puzzle.start.tps(),
            komi: rules.half_komi() as f64 / 2.0,
            reserves: Color::ALL.map(|color| [rules.reserve(color).stones, rules.reserve(color).caps]),
            kind: puzzle.kind.to_string(),
            solution: puzzle.solution.iter().map(Move::to_string).collect(),
            difficulty: puzzle.difficulty,
            ply: puzzle.start.ply() - game.game.start().ply(),
            played: puzzle.played.map(|mv| mv.to_string()),
            reason: puzzle.fault.as_ref().map(|why| why.reason),
            theme: puzzle.fault.as_ref().map(|why| why.reason.theme()),
            why: puzzle.fault.as_ref().map(|why| why.text.clone()),
            claims: puzzle.fault.as_ref().map_or_else(Vec::new, |why| ClaimJson::all(&why.claims)),
        }
    }
}
