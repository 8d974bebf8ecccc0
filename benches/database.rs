//! Times the database as whole processes: `cargo bench --features unstable-internals --bench database -- [GAMES]`.
//!
//! GAMES is a million by default. It imports a tenth of them and then all, and needs about 2.5 kB of temporary disk
//! for each.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use waystone::unstable::policy_game;
use waystone::{Engine, Game, Rules};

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

/// Endless 6x6 self-play on every core. A third of it is at komi 0, and the rest at komi 2.
fn games() -> Result<impl Iterator<Item = Game>> {
    const BATCH: u64 = 1000;
    let (engine, plain) = (Engine::new(), Rules::new(6)?);
    let rules = [plain, plain.with_half_komi(4)?, plain.with_half_komi(4)?];
    Ok((0..).flat_map(move |batch| {
        let seeds = (batch * BATCH..(batch + 1) * BATCH).into_par_iter();
        seeds.map(|seed| policy_game(&engine, rules[seed as usize % 3], seed)).collect::<Vec<_>>()
    }))
}

/// Gives the games players, ratings and dates. Returns the first of 60 plies or more, and the mean length.
fn write_games(path: &Path, count: usize) -> Result<(String, f64)> {
    let (mut rng, mut file) = (ChaCha8Rng::seed_from_u64(2), BufWriter::new(File::create(path)?));
    let (mut seen, mut plies, mut long) = (HashSet::new(), 0, None);
    let is_new = |game: &Game| {
        let mut hasher = DefaultHasher::new();
        game.moves().hash(&mut hasher);
        seen.insert(hasher.finish())
    };
    for (number, game) in games()?.filter(is_new).take(count).enumerate() {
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
        record.set_tag("Date", format!("{}.{:02}.15", 2016 + 10 * number / count, rng.random_range(1..=12)));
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

fn measure(count: usize) -> Result<()> {
    let (scratch, mut out) = (tempfile::tempdir()?, io::stdout());
    let folder = scratch.path();
    let (long, plies) = write_games(&folder.join("games.ptn"), count)?;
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
        let count = std::env::args().skip(1).find(|arg| !arg.starts_with("--"));
        let count = count.map_or(Ok(1_000_000), |count| count.parse())?;
        [count / 10, count].into_iter().try_for_each(measure)?;
    }
    Ok(())
}
