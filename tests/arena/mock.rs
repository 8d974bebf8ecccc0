//! An engine that misbehaves on request. It is this test executable, told to run only `engine`.

use std::fs::File;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use waystone::{Color, Game, Rules};

/// The last word matches no test, and tells `engine` that a runner is listening.
const ARGS: [&str; 5] = ["mock::engine", "--exact", "--ignored", "--nocapture", "as-engine"];
const LONGER_THAN_ANY_TEST: Duration = Duration::from_secs(120);

/// The words that enter a mock in a match.
pub fn entry(name: &str, habit: &str) -> Vec<String> {
    let path = std::env::current_exe().unwrap();
    let keys =
        [format!("path={}", path.display()), format!("arg={}", ARGS.join(" ")), format!("name={name}")];
    ["-e".to_owned()].into_iter().chain(keys).chain([format!("option.Habit={habit}")]).collect()
}

fn say(text: impl AsRef<[u8]>) {
    io::stdout().write_all(&[text.as_ref(), b"\n"].concat()).unwrap();
}

#[test]
#[ignore = "not a test: the other tests start it as an engine"]
fn engine() {
    if !std::env::args().any(|word| word == "as-engine") {
        return;
    }
    let (mut habit, mut game) = (String::new(), Game::new(Rules::new(3).unwrap()));
    let mut games = 0;
    for line in io::stdin().lines().map(Result::unwrap) {
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["tei"] => say("\noption name Habit type string default none\n\
                            option name LogFile type string default none\n\
                            option name HalfKomi type spin default 0 min 0 max 4\nteiok"),
            ["setoption", "name", "Habit", "value", value] => habit = value.to_string(),
            ["setoption", "name", "HalfKomi" | "LogFile", "value", _] => {}
            ["isready"] if habit == "unready" && games == 2 => sleep(LONGER_THAN_ANY_TEST),
            ["isready"] => say("readyok"),
            ["teinewgame", size] => {
                (game, games) = (Game::new(Rules::new(size.parse().unwrap()).unwrap()), games + 1)
            }
            ["position", words @ ..] => {
                let start = words.iter().position(|&word| word == "moves").unwrap();
                game = match &words[..start] {
                    ["tps", tps @ ..] => Game::from_tps(&tps.join(" "), 0).unwrap(),
                    _ => Game::new(game.rules()),
                };
                words[start + 1..].iter().for_each(|mv| _ = game.play_ptn(mv).unwrap());
            }
            ["go", ..] => answer(&habit, &game),
            ["quit"] => break,
            _ => panic!("unknown command `{line}`"),
        }
    }
}

/// The faults that forfeit are made only as White, so the next game shows whether the engine was restarted.
fn answer(habit: &str, game: &Game) {
    let mut hasher = DefaultHasher::new();
    game.tps().hash(&mut hasher);
    let moves = game.legal_moves();
    let mut choice = moves[hasher.finish() as usize % moves.len()].to_string();
    let is_white = game.to_move() == Color::White;
    match habit {
        "crash" if is_white => {
            eprintln!("out of {{cheese}}\u{1b}[2J");
            std::process::exit(3);
        }
        "stall" if is_white => sleep(LONGER_THAN_ANY_TEST),
        "endless" if is_white => loop {
            say("info depth 1 score cp 0\n".repeat(100));
        },
        "illegal" if is_white => choice = "h8".to_owned(),
        "garbled" if is_white => choice = "}\"]{".to_owned(),
        "late" if is_white => sleep(Duration::from_millis(1600)),
        "babble" => {
            say(b"\xff\xfe\0\r\n\nreadyok\ninfo score cp x depth\ninfo string bestmove a1\nbestmoves")
        }
        "flood" if game.moves().len() < 8 => {
            say("x".repeat(2_000_000));
            say("info depth 1 score cp 0\n".repeat(20_000));
            eprintln!("{}", "noise\n".repeat(50_000));
        }
        "slow" => sleep(Duration::from_millis(3)),
        "shuffle" => choice = ["c3-", "a1+", "c2+", "a2-"][(game.moves().len() - 2) % 4].to_owned(),
        "white-leads" => say(format!("info depth 7 score cp {} nodes 9", if is_white { 80 } else { -80 })),
        "waiting-as-white" if is_white => {
            while !Path::new("proceed").exists() {
                sleep(Duration::from_millis(5));
            }
        }
        "bounds" => {
            say(if is_white { "info score cp 95 upperbound" } else { "info score cp -95 lowerbound" })
        }
        "varied" => choice = moves[RandomState::new().hash_one(()) as usize % moves.len()].to_string(),
        "level" => say("info score cp -5"),
        "boast" => say("info score cp 80"),
        // Holds a lock on a file for as long as it lives, as does a child that it starts.
        "parent" => {
            let mut child = start_child();
            hold_lock(habit);
            child.wait().unwrap();
        }
        "deserter" => {
            let mut child = start_child();
            while !is_holding(Path::new("."), "child") && child.try_wait().unwrap().is_none() {
                sleep(Duration::from_millis(5));
            }
            std::process::exit(3);
        }
        "child" => hold_lock(habit),
        _ => {}
    }
    say(format!("bestmove {choice}"));
}

fn start_child() -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut child = command.args(ARGS).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"setoption name Habit value child\ngo\n").unwrap();
    child
}

fn hold_lock(name: &str) {
    let mut file = File::create(name).unwrap();
    file.lock().unwrap();
    file.write_all(b"locked").unwrap();
    sleep(LONGER_THAN_ANY_TEST);
}

/// Whether the mock with this habit has taken its lock. Windows lets no one read a locked file.
pub fn is_holding(folder: &Path, habit: &str) -> bool {
    folder.join(habit).metadata().is_ok_and(|file| file.len() > 0)
}
