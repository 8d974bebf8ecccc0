//! `waystone match`, `report` and `openings`, with mock engines and with the real one.

mod evidence;
mod fastchess;
mod files;
mod mock;
mod resume;
mod variants;

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

const WAYSTONE: &str = env!("CARGO_BIN_EXE_waystone");

/// A folder to run commands in. Its `book.txt` keeps the tests independent of the shipped books.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("book.txt", "a1 c3\na1 c1\nb2 a1\na2 c3\na1 b2\nb1 b3\n");
        folder
    }

    /// With 132 lines in its book.
    fn with_large_book() -> Self {
        let squares =
            || ["a", "b", "c"].into_iter().flat_map(|file| (1..=4).map(move |rank| format!("{file}{rank}")));
        let lines = squares().flat_map(|first| {
            squares().filter_map(move |second| (first != second).then(|| format!("{first} {second}\n")))
        });
        let folder = Self::new();
        folder.write("book.txt", &lines.collect::<String>());
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    /// The mocks are named `a`, `b` and so on. The flags follow them, so they may start with the last one's keys.
    fn command(&self, subcommand: &str, habits: &[&str], flags: &str) -> Command {
        let mut command = Command::new(WAYSTONE);
        let mocks = habits.iter().zip(["a", "b", "c"]).flat_map(|(habit, name)| mock::entry(name, habit));
        command.current_dir(self.0.path()).arg(subcommand).args(mocks).args(flags.split_whitespace());
        command
    }

    fn play(&self, habits: &[&str], flags: &str) -> Value {
        summary(&mut self.command("match", habits, &format!("{flags} -s 4 -b book.txt")))
    }

    fn start(&self, habits: &[&str], flags: &str) -> Child {
        let mut command = self.command("match", habits, &format!("{flags} -s 4 -b book.txt"));
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// A match of the real engine, as `a`, against itself, as `b`.
    fn real(&self, flags: &str) -> Command {
        let mut command = self.command("match", &[], flags);
        for name in ["name=a", "name=b"] {
            command.args(["-e", name, &format!("path={WAYSTONE}")]);
        }
        command
    }

    fn report(&self, flags: &str) -> Value {
        summary(&mut self.command("report", &[], flags))
    }

    fn rounds(&self, name: &str) -> Vec<u32> {
        let text = self.read(name);
        let round = |line: &str| line.strip_prefix("[Round \"")?.strip_suffix("\"]")?.parse().ok();
        let mut rounds: Vec<u32> = text.lines().filter_map(round).collect();
        rounds.sort_unstable();
        rounds
    }

    /// The first two plies of each game.
    fn openings(&self, name: &str) -> Vec<String> {
        let opening = |line: &str| Some(line.strip_prefix("1. ")?.get(..5)?.to_owned());
        self.read(name).lines().filter_map(opening).collect()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }
}

fn summary(command: &mut Command) -> Value {
    let output = command.arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The stderr of a command that must succeed.
fn remarks(mut command: Command) -> String {
    let output = command.output().unwrap();
    let remarks = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{remarks}");
    remarks
}

fn assert_refused(mut command: Command, message: &str) {
    let output = command.output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && error.contains(message), "{message}: {error}");
}

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

const PLAIN: [&str; 2] = ["none", "none"];

#[test]
fn a_fault_forfeits_one_game_and_the_engine_returns_with_its_options() {
    let check = |habit: &str, limit: &str, fault: &str| {
        let folder = Folder::new();
        let flags = format!("-g 2 --komi 2 --ptnout out.ptn --all-engines {limit}");
        let log = if habit == "endless" { "" } else { "-l log" };
        let summary = folder.play(&[habit, "none"], &format!("{flags} {log}"));
        assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(2), &json!(1)), "{habit}");
        assert_eq!(summary["faults"], json!({ fault.replace(' ', "_"): 1 }), "{habit}");
        let total = |counts: &Value| counts.as_array().unwrap().iter().filter_map(Value::as_u64).sum::<u64>();
        assert_eq!((total(&summary["against"]["b"]), total(&summary["pairs"])), (2, 1), "{habit}");
        let ptn = folder.read("out.ptn");
        assert!(ptn.contains(&format!("{{*White forfeits by {fault}: ")) && ptn.contains("} 0-1\n"), "{ptn}");
        assert!(!ptn.contains('\u{1b}'));
        assert_eq!(folder.report("out.ptn"), summary);
        for option in [format!("Habit value {habit}"), "HalfKomi value 4".to_owned()] {
            let sent = folder.read("log").matches(&format!("a#1 > setoption name {option}")).count();
            assert!(sent == 2 || log.is_empty(), "{habit}");
        }
    };
    std::thread::scope(|scope| {
        for (habit, limit, fault) in [
            ("crash", "nodes=1", "crash"),
            ("illegal", "depth=1", "illegal move"),
            ("garbled", "movetime=5", "illegal move"),
            ("stall", "tc=1.5+1", "stall"),
            ("stall", "nodes=1 --timeout 3", "stall"),
            ("endless", "tc=1.5+1", "stall"),
            ("late", "tc=1.5+1", "time loss"),
        ] {
            scope.spawn(move || check(habit, limit, fault));
        }
    });
}

#[test]
fn an_engine_that_hangs_between_games_forfeits_one() {
    let summary = Folder::new().play(&["unready", "none"], "-g 3 --timeout 3 --all-engines nodes=1");
    assert_eq!((&summary["games"], &summary["faults"]), (&json!(3), &json!({"stall": 1})));
}

#[test]
fn babble_and_floods_change_nothing() {
    let play = |habits| Folder::new().play(habits, "-g 2 --all-engines nodes=1");
    let quiet = play(&PLAIN);
    assert_eq!(quiet["forfeits"], 0);
    assert_eq!(play(&["babble", "flood"]), quiet);
}

#[test]
fn the_referee_draws_and_adjudicates() {
    let ptn = |habit, flags: &str| {
        let folder = Folder::new();
        let summary =
            folder.play(&[habit; 2], &format!("-g 1 --ptnout out.ptn --all-engines nodes=1 {flags}"));
        assert_eq!((&summary["forfeits"], &summary["games"]), (&json!(0), &json!(1)));
        folder.read("out.ptn")
    };
    let repeated = ptn("shuffle", "");
    assert!(repeated.contains("\n5. ") && !repeated.contains("\n6. "), "{repeated}");
    assert!(repeated.ends_with("{*Draw by third repetition} 1/2-1/2\n\n"));
    let limited = ptn("shuffle", "--max-plies 6");
    assert!(limited.ends_with("{*Draw at the ply limit} 1/2-1/2\n\n") && !limited.contains("\n4. "));
    let agreed = ptn("white-leads", "--adjudicate score=80 moves=2");
    assert!(agreed.ends_with("{*White wins by adjudication} 1-0\n\n"));
    assert_eq!(agreed.matches(" {+0.80/7 9 nodes ").count(), 4);
    for (habit, flags) in [
        ("white-leads", ""),
        ("white-leads", "--adjudicate score=81"),
        ("boast", "--adjudicate score=1"),
        ("bounds", "--adjudicate score=80 moves=1"),
    ] {
        assert!(!ptn(habit, flags).contains("adjudication"), "{habit} {flags}");
    }
}

/// The mocks hold locks on these files for as long as they live.
fn wait_for_end(folder: &Folder, holders: &[&str]) {
    let is_free = |name: &&str| fs::File::open(folder.0.path().join(name)).unwrap().try_lock().is_ok();
    wait_until("all have ended", || holders.iter().all(is_free));
}

#[test]
fn no_process_outlives_the_runner() {
    let endings: &[fn(&mut Child)] = &[
        |runner| runner.kill().unwrap(),
        #[cfg(unix)]
        |runner| files::signal(runner, nix::sys::signal::SIGINT),
    ];
    for end in endings {
        let folder = Folder::new();
        let flags = "-g 2 --all-engines tc=100 --ptnout out.ptn";
        let mut runner = folder.start(&["parent", "none"], flags);
        let holders = ["parent", "child"];
        wait_until("both hold their locks", || {
            holders.iter().all(|name| mock::is_holding(folder.0.path(), name))
        });
        assert_refused(folder.command("match", &PLAIN, flags), "out.ptn: another run is writing");
        end(&mut runner);
        assert!(!runner.wait().unwrap().success());
        wait_for_end(&folder, &holders);
        assert_eq!(folder.read("out.ptn"), "");
    }
}

#[test]
fn the_child_of_an_engine_that_crashed_is_ended_while_the_match_goes_on() {
    let folder = Folder::new();
    let mut runner = folder.start(&["deserter", "stall"], "-g 2 --all-engines tc=100");
    wait_until("the child holds its lock", || mock::is_holding(folder.0.path(), "child"));
    wait_for_end(&folder, &["child"]);
    assert!(runner.try_wait().unwrap().is_none());
    runner.kill().unwrap();
    runner.wait().unwrap();
}

#[test]
fn shards_merge_into_the_whole_tournament() {
    let (folder, habits) = (Folder::new(), ["none"; 3]);
    for (format, games_between_b_and_c) in [("round-robin", 4), ("gauntlet", 0)] {
        let flags = format!("-g 12 --format {format} --all-engines nodes=1");
        for shard in 1..=2 {
            let summary =
                folder.play(&habits, &format!("{flags} --shard {shard}/2 --ptnout {format}{shard}"));
            assert_eq!(summary["games"], 6);
        }
        let merged = folder.report(&format!("{format}1 {format}2 {format}1"));
        assert_eq!(merged, folder.play(&habits, &flags));
        let results = merged["engines"][1]["against"]["c"].as_array().cloned().unwrap_or_default();
        assert_eq!(results.iter().filter_map(Value::as_u64).sum::<u64>(), games_between_b_and_c);
    }
    assert_eq!(folder.play(&["none"], "-g 3 --format book-test --all-engines nodes=1")["games"], 3);
}

#[test]
fn an_sprt_stops_when_the_real_engine_has_beaten_a_random_one() {
    let folder = Folder::new();
    let play = || {
        let flags = "nodes=1 -s 4 -g 400 -c 2 --format sprt --sprt elo0=0 elo1=200 --ptnout out.ptn --resume";
        summary(folder.command("match", &["none"], flags).args([
            "-e",
            &format!("path={WAYSTONE}"),
            "nodes=300",
        ]))
    };
    let summary = play();
    assert_eq!((&summary["sprt"]["verdict"], &summary["forfeits"]), (&json!("H0"), &json!(0)));
    assert!(summary["games"].as_u64().unwrap() < 100);
    assert_eq!(play(), summary);
    assert_eq!(folder.report("out.ptn --sprt elo0=0 elo1=200"), summary);
    let table = folder.command("report", &[], "out.ptn --sprt elo0=0 elo1=200").output().unwrap().stdout;
    assert!(table.ends_with(b"H0 accepted, the test failed for a against waystone\n"));
}

#[test]
fn a_position_from_a_tps_book_reaches_the_engines_and_the_file() {
    let folder = Folder::new();
    folder.write("book.txt", "x4/x,12,x2/x4/1,x2,2 2 3\n");
    let summary = folder.play(&PLAIN, "-g 2 --book-format tps --all-engines nodes=1 --ptnout out.ptn");
    assert_eq!((&summary["forfeits"], &summary["pairs"]), (&json!(0), &json!([0, 0, 1, 0, 0])));
    assert_eq!(folder.read("out.ptn").matches("[TPS \"x4/x,12,x2/x4/1,x2,2 2 3\"]").count(), 2);
}

#[test]
fn a_report_reads_racetracks_endings_and_names_a_broken_game() {
    let folder = Folder::new();
    let game = |round: u32, tag: &str, result: &str| {
        let [white, black] = if round % 2 == 1 { ["x", "y"] } else { ["y", "x"] };
        format!(
            "[Size \"5\"]\n[Player1 \"{white}\"]\n[Player2 \"{black}\"]\n[Round \"{round}\"]\n{tag}\n1. a1 e5 {result}\n\n"
        )
    };
    let games = [
        game(1, "", "1-0"),
        game(2, "[Termination \"Game terminated after reaching 500 moves.\"]\n", "*"),
        game(3, "[Termination \"Black wins on time\"]\n", "0-1"),
        game(4, "", ""),
    ];
    folder.write("games.ptn", &games.concat());
    let summary = folder.report("games.ptn");
    assert_eq!((&summary["games"], &summary["pairs"]), (&json!(3), &json!([0, 0, 0, 1, 0])));
    assert_eq!(summary["faults"], json!({"time_loss": 1}));
    folder.write("broken.ptn", "[Size \"5\"]\n\n1. a1 z9\n");
    assert_refused(folder.command("report", &[], "games.ptn broken.ptn"), "broken.ptn: line 3");
}

#[test]
fn bad_settings_are_refused_before_any_game() {
    let folder = Folder::new();
    for (flags, message) in [
        ("tc=1+x", "engine 2: `tc=` takes seconds"),
        ("nodes=0", "engine 2: `nodes=` takes a whole number"),
        ("depth=1 depth=2", "`depth` is given twice"),
        ("colour=red", "unknown key `colour`"),
        ("option.Hash=1", "engine b: it has no option `Hash`"),
        ("option.HalfKomi=1", "--komi"),
        ("--komi 3", "engine a: it does not play with komi 3"),
        ("-e path=./absent", "cannot run ./absent"),
        ("-e path=x name=a", "two engines are named `a`"),
        ("-e path=x name={x}", "cannot name an engine"),
        ("--sprt elo0=5 elo1=0", "a greater `elo1=`"),
        ("option.DoubleBlackStack=true", "engine b: option.DoubleBlackStack changes the rules"),
        ("option.noswap=false --opening no-swap", "set them with --opening"),
        ("option.Flatstones=15", "set them with --flats"),
        ("option.Caps2=0", "set them with --caps"),
        ("--opening no-swap", "engine a: it does not play the no-swap opening"),
        ("--flats 20", "engine a: it does not play with these --flats"),
        ("--flats 1", "at least 2 stones"),
        ("dir=absent", "engine b: there is no folder absent"),
        ("cmd=x", "`cmd` is given twice"),
        ("--draw count=1", "--draw takes score"),
        ("-l ./out.ptn", "--ptnout and --log both name"),
        ("-b book.txt -l book.txt", "--book and --log both name book.txt"),
        ("-l absent/log", "cannot write absent/log: there is no folder"),
        ("-b absent.txt", "cannot read absent.txt"),
    ] {
        let flags = format!("{flags} -g 2 --ptnout out.ptn --all-engines nodes=1");
        assert_refused(folder.command("match", &PLAIN, &flags), message);
    }
    assert_refused(folder.command("match", &PLAIN, "-g 2"), "engine 1: it needs a limit");
    assert!(!folder.0.path().join("out.ptn").exists());
}

#[test]
fn a_generated_book_depends_on_its_seed_alone() {
    let folder = Folder::new();
    let generate = |flags: &str| {
        let flags = format!("--size 4 --count 12 --nodes 300 --margin 100 -o book.txt {flags}");
        assert!(folder.command("openings", &[], &flags).output().unwrap().status.success());
        folder.read("book.txt")
    };
    let book = generate("--threads 1");
    assert_eq!((book.lines().count(), book.split_whitespace().count()), (12, 72));
    assert_eq!(generate("--threads 3"), book);
    assert_ne!(generate("--seed 2"), book);
    assert_eq!(folder.play(&PLAIN, "-g 24 --all-engines nodes=1")["forfeits"], 0);
}

#[test]
fn a_book_is_filled_even_where_few_lines_are_even() {
    let folder = Folder::new();
    // Without komi White leads in nearly every natural line, so one round of drawing is not enough.
    let flags = "--size 5 --count 40 --nodes 64 --margin 36 -o book.txt";
    assert!(folder.command("openings", &[], flags).output().unwrap().status.success());
    assert_eq!(folder.read("book.txt").lines().count(), 40);
}
