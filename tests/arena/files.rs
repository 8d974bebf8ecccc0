//! The rule for files, as it shows between whole commands.

use std::fs;
use std::process::Child;

use crate::{Folder, PLAIN, assert_refused, remarks, wait_until};

/// Far more work than any test waits for.
const ENDLESS_BOOK: &str = "--size 6 --count 100000 --nodes 1000000000 --threads 1";
const TINY_BOOK: &str = "--size 3 --count 2 --nodes 16";

#[cfg(unix)]
pub fn signal(child: &Child, signal: nix::sys::signal::Signal) {
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(child.id() as i32), signal).unwrap();
}

fn start_endless_book(folder: &Folder) -> Child {
    let child = folder.command("openings", &[], &format!("{ENDLESS_BOOK} -o new.txt")).spawn().unwrap();
    wait_until("it has claimed its file", || folder.names().len() > 1);
    child
}

#[test]
fn no_command_writes_to_the_file_of_a_running_match() {
    let folder = Folder::new();
    let flags = "-g 2 --all-engines tc=100 --ptnout out.ptn";
    let mut runner = folder.start(&["none", "stall"], flags);
    wait_until("one game is written", || folder.rounds("out.ptn") == [1]);
    let before = folder.read("out.ptn");
    for (command, flags) in [
        ("annotate", "out.ptn --nodes 1 --output out.ptn"),
        ("annotate", "--size 3 --nodes 1 --html out.ptn"),
        ("tinue", "--size 3 --proof out.ptn"),
        ("openings", &format!("{ENDLESS_BOOK} -o out.ptn")),
        ("match", "-g 1 -e path=x -e path=y --all-engines nodes=1 --log out.ptn"),
    ] {
        assert_refused(folder.command(command, &[], flags), "out.ptn: another run is writing to it");
    }
    assert_eq!((folder.read("out.ptn"), &folder.report("out.ptn")["games"]), (before, &1.into()));
    runner.kill().unwrap();
    runner.wait().unwrap();
}

#[test]
fn a_bad_target_is_refused_before_the_work() {
    let folder = Folder::new();
    let flags = format!("{ENDLESS_BOOK} -o missing/book.txt");
    assert_refused(folder.command("openings", &[], &flags), "cannot write missing/book.txt");
}

#[test]
fn what_a_killed_run_left_goes_with_the_next_run() {
    let folder = Folder::new();
    let mut killed = start_endless_book(&folder);
    killed.kill().unwrap();
    killed.wait().unwrap();
    remarks(folder.command("openings", &[], &format!("{TINY_BOOK} -o book.txt")));
    assert_eq!(folder.names(), ["book.txt"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_nothing() {
    let folder = Folder::new();
    let mut child = start_endless_book(&folder);
    signal(&child, nix::sys::signal::SIGTERM);
    assert!(!child.wait().unwrap().success());
    assert_eq!(folder.names(), ["book.txt"]);
}

#[cfg(unix)]
#[test]
fn stdout_by_name_adds_to_the_log_that_it_goes_to() {
    let folder = Folder::new();
    let book = folder.command("openings", &[], &format!("{TINY_BOOK} -o /dev/stdout"));
    let games = folder.command("match", &PLAIN, "-g 1 --all-engines nodes=1 --ptnout /dev/stdout");
    for (mut command, output) in [(book, "\n"), (games, "[Round \"1\"]")] {
        folder.write("log", "earlier\n");
        command.stdout(fs::File::options().append(true).open(folder.0.path().join("log")).unwrap());
        remarks(command);
        assert!(folder.read("log").strip_prefix("earlier\n").unwrap().contains(output));
    }
}

#[cfg(unix)]
#[test]
fn a_hang_up_ends_a_match_unless_it_is_ignored() {
    use std::process::{Command, Stdio};

    // A shell cannot undo an ignored signal, so when the tests themselves run under nohup both cases survive.
    let probe = Command::new("sh").args(["-c", "kill -s HUP $$"]).status().unwrap();
    for (trap, survives) in [("trap '' HUP", true), (":", probe.success())] {
        let folder = Folder::new();
        let flags = "-s 4 -b book.txt -g 1 --max-plies 3 -l log --ptnout out.ptn --all-engines nodes=1";
        let runner = folder.command("match", &["waiting-as-white", "none"], flags);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{trap}; exec \"$@\""), "sh"]).arg(runner.get_program());
        shell
            .args(runner.get_args())
            .current_dir(folder.0.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut runner = shell.spawn().unwrap();
        wait_until("the game has begun", || folder.read("log").contains("> go"));
        signal(&runner, nix::sys::signal::SIGHUP);
        if survives {
            std::thread::sleep(std::time::Duration::from_millis(300));
            folder.write("proceed", "");
        }
        assert_eq!(
            (runner.wait().unwrap().success(), folder.rounds("out.ptn").len()),
            (survives, survives.into())
        );
    }
}

#[test]
fn a_match_without_ptnout_leaves_its_games_only_if_it_is_cut_short() {
    let endings: &[fn(&mut Child)] = &[
        |runner| runner.kill().unwrap(),
        #[cfg(unix)]
        |runner| signal(runner, nix::sys::signal::SIGINT),
    ];
    for end in endings {
        let folder = Folder::new();
        folder.play(&PLAIN, "-g 2 --all-engines nodes=1");
        assert_eq!(folder.names(), ["book.txt"]);
        let (habits, flags) = (["none", "waiting-as-white"], "-g 2 --all-engines nodes=1 --timeout 100");
        let mut runner = folder.start(&habits, flags);
        let spare = || folder.names().into_iter().find(|name| name.ends_with(".ptn")).unwrap_or_default();
        wait_until("one game is written", || folder.rounds(&spare()) == [1]);
        end(&mut runner);
        assert!(!runner.wait().unwrap().success());
        folder.write("proceed", "");
        folder.play(&habits, &format!("{flags} --ptnout {} --resume", spare()));
        assert_eq!(folder.rounds(&spare()), [1, 2]);
    }
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded_where_the_shell_does_not() {
    let folder = Folder::new();
    for shard in 1..=2 {
        folder.play(
            &PLAIN,
            &format!("-g 4 --all-engines nodes=1 --shard {shard}/2 --ptnout shard-{shard}.ptn"),
        );
    }
    assert_eq!(folder.report("shard-*.ptn")["games"], 4);
}
