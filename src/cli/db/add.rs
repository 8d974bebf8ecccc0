//! `waystone db add`: one thread reads and replays the games, and the other indexes and stores them.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar};

use crate::board::Rules;
use crate::cli::common::{note, parse_komi, parse_size, print_error, stop_on_interrupt};
use crate::cli::drawing::counted;
use crate::cli::input::Input;
use crate::cli::sources::Sources;
use crate::database::{Entry, FileKind, Writer, file_kind, read_site_games};
use crate::engine::Stop;
use crate::explorer::Day;
use crate::files::is_same_file;
use crate::game::Game;
use crate::notation::excerpt;
use crate::notation::ptn::PtnGame;

/// Games are stored at the latest this long after they were read.
const LONGEST_BATCH: Duration = Duration::from_secs(2);
/// Or when the input pauses for this long.
const PAUSE: Duration = Duration::from_millis(200);
/// How many games the reader may be ahead.
const QUEUE: usize = 1 << 13;

type Read = Result<(PtnGame, Game)>;

#[derive(clap::Args)]
pub struct Args {
    db: PathBuf,
    /// PTN files, folders of them, `-` for stdin, playtak.com's games_anon.db, or another database of ours
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The board size of the PTN games, for those without a Size tag; one of another size is named and skipped
    #[arg(long, value_name = "N", value_parser = parse_size)]
    size: Option<Rules>,
    /// Komi in flats, in place of the PTN games' own
    #[arg(long, value_parser = parse_komi, allow_hyphen_values = true)]
    komi: Option<i64>,
}

#[derive(Default)]
struct Progress {
    added: u32,
    known: u32,
    broken: u32,
}

pub fn run(args: Args) -> Result<()> {
    for input in &args.inputs {
        ensure!(!is_same_file(Some(input), Some(&args.db)), "{} is the database itself", input.display());
    }
    let stop = stop_on_interrupt()?;
    let (db, mut writer) = (args.db.clone(), Writer::open(&args.db)?);
    let (sender, games) = mpsc::sync_channel(QUEUE);
    // Joined only once it is done, as it may be waiting for stdin.
    let reader = std::thread::spawn(move || read_all(&args, &sender));
    let mut progress = Progress::default();
    let stored = store_all(&mut writer, &games, &stop, &mut progress);
    let (total, Progress { added, known, broken }) = (writer.games(), progress);
    writer.close();
    if added + known > 0 {
        let known =
            if known > 0 { format!("; it already had {}", HumanCount(known.into())) } else { String::new() };
        let (added, total) = (counted(added, "game"), HumanCount(total.into()));
        note(format!("Added {added} to {}{known}. It holds {total}.", db.display()));
    }
    stored?;
    ensure!(!stop.is_stopped(), "interrupted; the same command adds the rest");
    ensure!(reader.join().is_ok(), "the input could not be read to its end");
    ensure!(broken == 0, "{broken} of {} games or inputs could not be read", added + known + broken);
    Ok(())
}

fn store_all(
    writer: &mut Writer,
    games: &Receiver<Read>,
    stop: &Stop,
    progress: &mut Progress,
) -> Result<()> {
    let bar = ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
    let mut is_done = false;
    while !is_done && !stop.is_stopped() {
        let (mut batch, started) = (Vec::new(), Instant::now());
        while batch.len() < writer.room() && started.elapsed() < LONGEST_BATCH && !stop.is_stopped() {
            match games.recv_timeout(PAUSE) {
                Ok(Ok(game)) => batch.push(Entry::new(&game.0, &game.1)),
                Ok(Err(error)) => {
                    bar.suspend(|| print_error(&error));
                    progress.broken += 1;
                }
                Err(cause) => {
                    is_done = cause == RecvTimeoutError::Disconnected;
                    break;
                }
            }
        }
        if !batch.is_empty() {
            let added = writer.add(&batch)?;
            progress.added += added;
            progress.known += batch.len() as u32 - added;
            bar.set_message(format!("{} games read", HumanCount((progress.added + progress.known).into())));
        }
    }
    Ok(())
}

/// An input that cannot be read counts as one broken game.
fn read_all(args: &Args, sender: &SyncSender<Read>) {
    let send = |game| sender.send(game).ok().context("the import has ended");
    for input in &args.inputs {
        let read = match file_kind(input) {
            FileKind::Foreign => read_site_games(input, send),
            FileKind::Ours | FileKind::Other => read_games(args, input, send),
        };
        if read.or_else(|error| send(Err(error))).is_err() {
            return;
        }
    }
}

fn read_games(args: &Args, path: &Path, send: impl Fn(Read) -> Result<()>) -> Result<()> {
    let input = Input { source: Some(path.to_owned()), size: args.size, komi: args.komi, ..Input::default() };
    let mut has_warned = false;
    let last_word = Sources::new(&input, &[], &[])?.for_each(|game| {
        send(game.map_err(|broken| broken.error).map(|game| {
            let record = &game.record;
            let date = record.tag("Date").filter(|date| !date.contains('?') && date.parse::<Day>().is_err());
            if let Some(date) = date.filter(|_| !has_warned) {
                let (path, date) = (path.display(), excerpt(date));
                log::warn!("{path}: `{date}` is no clear date, unlike 2025.01.31; --since and --until miss such games");
                has_warned = true;
            }
            (game.record, game.game)
        }))
    });
    last_word.map(drop)
}
