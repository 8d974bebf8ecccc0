//! Times the database as whole processes: `cargo bench --bench database -- [GAMES] [FILE...]`.
//!
//! GAMES is a million by default. They come from the files, which `waystone selfplay` wrote, or else from a quick
//! player here. It imports a tenth of them and then all, and needs about 2.5 kB of temporary disk for each.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use waystone::{Direction, Game, Kind, Move, Position, Rules, Square};

const RUNS: usize = 5;
const FILTERS: [&[&str]; 8] = [
    &["--player", "player1", "--player", "player2"],
    &["--white", "player0"],
    &["--min-rating", "1200"],
    &["--since", "2018-01-01", "--until", "2030-01-01"],
    &["--result", "white"],
    &["--komi", "2"],
    &["--tournament"],
    &["--no-bots"],
];

/// A whole 6x6 game by a player far quicker than the engine. It opens in the corners and then mostly takes the most
/// central square, so that games share their openings as real ones do. Later it places and spreads at random.
fn play(rng: &mut ChaCha8Rng, squares: &[Square]) -> Result<Game> {
    let rules = Rules::new(6)?.with_half_komi(if rng.random_bool(0.7) { 4 } else { 0 })?;
    let (mut game, mut board) = (Game::new(rules), Position::new(rules));
    while board.outcome().is_none() {
        let ply = game.moves().len();
        let skipped = (0..20).take_while(|_| ply < 12 && rng.random_bool(0.35)).count();
        let square = match ply {
            0..2 => squares[squares.len() - 1 - skipped],
            2..12 => {
                *squares.iter().filter(|&&at| game.stack(at).is_empty()).nth(skipped).unwrap_or(&squares[0])
            }
            _ => squares[rng.random_range(0..squares.len())],
        };
        let mv = if ply < 12 || rng.random_bool(0.3) {
            let kinds = [(Kind::Flat, 86), (Kind::Wall, 9), (Kind::Cap, 5)];
            Some(Move::place(
                square,
                if ply < 6 { Kind::Flat } else { kinds.choose_weighted(rng, |kind| kind.1)?.0 },
            ))
        } else {
            let direction =
                [Direction::Up, Direction::Down, Direction::Left, Direction::Right][rng.random_range(0..4)];
            let drops: Vec<u8> = (0..rng.random_range(1..=2)).map(|_| rng.random_range(1..=2)).collect();
            Move::from_drops(square, direction, &drops)
        };
        if let Some(mv) = mv.filter(|&mv| board.play(mv).is_ok()) {
            game.play(mv)?;
        }
    }
    Ok(game)
}

/// The games of the files in turn, or without any file those of the quick player.
fn games(files: &[String]) -> Result<Box<dyn Iterator<Item = Result<Game>>>> {
    if !files.is_empty() {
        let readers: Vec<_> =
            files.iter().map(|file| waystone::self_play_games(file.as_ref())).collect::<Result<_>>()?;
        return Ok(Box::new(readers.into_iter().flatten()));
    }
    let (mut rng, mut squares) = (ChaCha8Rng::seed_from_u64(1), Vec::from_iter(Rules::new(6)?.squares()));
    squares.sort_by_key(|square| {
        (2 * square.file()).abs_diff(5).pow(2) + (2 * square.rank()).abs_diff(5).pow(2)
    });
    Ok(Box::new(std::iter::repeat_with(move || play(&mut rng, &squares))))
}

/// Gives the games players, ratings and dates. Returns the first of 60 plies or more, and the mean length.
fn write_games(path: &Path, count: usize, files: &[String]) -> Result<(String, f64)> {
    let (mut rng, mut file) = (ChaCha8Rng::seed_from_u64(2), BufWriter::new(File::create(path)?));
    let (mut games, mut seen, mut plies, mut long) = (games(files)?, HashSet::new(), 0, None);
    while seen.len() < count {
        let too_few = || format!("the files hold only {} distinct games, not {count}", seen.len());
        let (game, mut hasher) = (games.next().with_context(too_few)??, DefaultHasher::new());
        game.moves().hash(&mut hasher);
        if !seen.insert(hasher.finish()) {
            continue;
        }
        let mut record = game.to_ptn();
        for side in 1..=2 {
            // A few players have most of the games.
            let player = 20_000_f64.powf(rng.random()) as u32 - 1;
            record.set_tag(
                &format!("Player{side}"),
                format!("Player{player}{}", if player % 50 == 9 { "Bot" } else { "" }),
            );
            record.set_tag(&format!("Rating{side}"), rng.random_range(1000..2200));
        }
        record.set_tag(
            "Date",
            format!("{}.{:02}.15", 2016 + 10 * seen.len() / count, rng.random_range(1..=12)),
        );
        record.set_tag("Event", if rng.random_bool(0.05) { "Tournament" } else { "Online Play" });
        writeln!(file, "{record}")?;
        plies += game.moves().len();
        long = long.or_else(|| (game.moves().len() >= 60).then(|| record.to_string()));
    }
    file.flush()?;
    Ok((long.context("no game has 60 plies")?, plies as f64 / count as f64))
}

/// The CPU seconds of the commands that have ended, and the most megabytes that one of them held.
#[cfg(unix)]
fn usage() -> Result<(f64, f64)> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let unit = if cfg!(target_os = "macos") { 1e6 } else { 1e3 };
    Ok((
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6,
        usage.max_rss() as f64 / unit,
    ))
}

#[cfg(not(unix))]
fn usage() -> Result<(f64, f64)> {
    Ok((f64::NAN, f64::NAN))
}

/// The median seconds of a command, by the clock and of CPU time.
fn time(folder: &Path, args: &[&str], runs: usize) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..runs {
        let (started, (before, _)) = (Instant::now(), usage()?);
        let mut command = Command::new(env!("CARGO_BIN_EXE_waystone"));
        let output = command.args(args).current_dir(folder).stdout(Stdio::null()).output()?;
        ensure!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        times[0].push(started.elapsed().as_secs_f64());
        times[1].push(usage()?.0 - before);
    }
    Ok(times.map(|mut times| *times.select_nth_unstable_by(runs / 2, f64::total_cmp).1))
}

fn measure(count: usize, files: &[String]) -> Result<()> {
    let (scratch, mut out) = (tempfile::tempdir()?, io::stdout());
    let folder = scratch.path();
    let (long, plies) = write_games(&folder.join("games.ptn"), count, files)?;
    std::fs::write(folder.join("long.ptn"), long)?;
    let [clock, cpu] = time(folder, &["db", "add", "games.db", "games.ptn"], 1)?;
    let (rate, memory, disk) =
        (count as f64 / clock, usage()?.1, folder.join("games.db").metadata()?.len() / 1_000_000);
    writeln!(out, "\n{count} games of {plies:.0} plies")?;
    writeln!(
        out,
        "Import: {clock:.2} s, {cpu:.2} s of CPU, {rate:.0} games a second, {memory:.0} MB of memory, {disk} MB file"
    )?;
    let mut row = |name: String, [clock, cpu]: [f64; 2]| {
        writeln!(out, "{name:<62} {:>7.1} ms, {:>7.1} ms of CPU", 1e3 * clock, 1e3 * cpu)
    };
    let explore = |ply: &str, filter: &[&str]| {
        time(folder, &[&["explore", "long.ptn", "--db", "games.db", "--ply", ply], filter].concat(), RUNS)
    };
    for ply in ["0", "1", "2", "4", "8", "12", "20"] {
        row(format!("explore at ply {ply}"), explore(ply, &[])?)?;
    }
    for filter in FILTERS {
        row(format!("explore at ply 0 {}", filter.join(" ")), explore("0", filter)?)?;
    }
    Ok(row(
        "db games at ply 60".to_owned(),
        time(folder, &["db", "games", "games.db", "long.ptn", "--ply", "60"], RUNS)?,
    )?)
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, but without the flag.
    if std::env::args().any(|arg| arg == "--bench") {
        let args = std::env::args().skip(1).filter(|arg| !arg.starts_with("--"));
        let (counts, files): (Vec<_>, Vec<_>) = args.partition(|arg| arg.parse::<usize>().is_ok());
        let count = counts.first().map_or(Ok(1_000_000), |count| count.parse())?;
        [count / 10, count].into_iter().try_for_each(|count| measure(count, &files))?;
    }
    Ok(())
}
