//! The keys and flags that people bring from fastchess.

use std::fs;

use serde_json::json;

use crate::{Folder, WAYSTONE, summary};

#[test]
fn an_engine_is_found_and_run_in_its_dir() {
    let folder = Folder::new();
    let engines = folder.0.path().join("engines");
    fs::create_dir(&engines).unwrap();
    let copy = engines.join(format!("other{}", std::env::consts::EXE_SUFFIX));
    // A child of another test could inherit a file that we are writing, and then it could not be run.
    #[cfg(unix)]
    std::os::unix::fs::symlink(WAYSTONE, copy).unwrap();
    #[cfg(windows)]
    fs::copy(WAYSTONE, copy).unwrap();
    let flags = "-e cmd=./other dir=engines args=tei plies=1 -s 4 -g 2 --each st=5";
    assert_eq!(summary(&mut folder.command("match", &["none"], flags))["forfeits"], 0);

    let mut runner = folder.start(&["none", "child"], "dir=engines -g 1 --each tc=100");
    crate::wait_until("it writes in its folder", || crate::mock::is_holding(&engines, "child"));
    runner.kill().unwrap();
    runner.wait().unwrap();
}

#[test]
fn a_move_within_the_time_margin_is_no_time_loss() {
    let folder = Folder::new();
    let flags = "-g 1 --max-plies 5 -l log --each tc=0.1+0.2 timemargin=60000";
    assert_eq!(folder.play(&["late", "none"], flags)["forfeits"], 0);
    assert!(folder.read("log").contains("a#1 > go wtime 200 "));
}

#[test]
fn a_period_of_moves_counts_down_and_then_adds_its_time() {
    let folder = Folder::new();
    folder.play(&["shuffle"; 2], "-g 1 -l log --ptnout out.ptn --each tc=3/10:00+0.1");
    let log = folder.read("log");
    let clocks = log.lines().filter_map(|line| line.split_once("a#1 > go wtime ")).map(|(_, words)| {
        let milliseconds: f64 = words.split(' ').next().unwrap().parse().unwrap();
        ((milliseconds / 600_000.0).round(), words.split_once(" movestogo ").unwrap().1)
    });
    assert_eq!(Vec::from_iter(clocks), [(1.0, "3"), (1.0, "2"), (1.0, "1"), (2.0, "3")]);
    assert!(folder.read("out.ptn").contains("[Clock \"3/600+0.1\"]"));
}

#[test]
fn a_game_that_both_engines_find_level_is_drawn() {
    let scored_plies = |habits: [&str; 2], keys: &str| {
        let folder = Folder::new();
        let played = folder.play(&habits, &format!("-g 1 --ptnout out.ptn --each nodes=1 --draw {keys}"));
        let ptn = folder.read("out.ptn");
        let is_adjudicated = ptn.ends_with("{*Draw by adjudication} 1/2-1/2\n\n");
        assert!(!is_adjudicated || played["draws"] == json!(1));
        is_adjudicated.then(|| ptn.matches("ms}").count())
    };
    assert_eq!(scored_plies(["level"; 2], "score=5"), Some(2));
    assert_eq!(scored_plies(["level"; 2], "score=5 movecount=2"), Some(4));
    assert_eq!(scored_plies(["level"; 2], "score=5 movenumber=4"), Some(6));
    assert_eq!(scored_plies(["level"; 2], "score=4"), None);
    assert_eq!(scored_plies(["level", "none"], "score=5"), None);
}
