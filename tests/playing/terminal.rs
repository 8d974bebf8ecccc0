use std::fs;
use std::io::{Read, Write};
use std::process::Child;

use crate::common::{command, run, run_with_stdin};

const ROAD_IN_ONE: &str = "2,x2/2,x2/1,1,x 1 3";

#[track_caller]
fn assert_in_order(output: &str, texts: &[&str]) {
    let mut rest = output;
    for text in texts {
        rest = rest.split_once(text).unwrap_or_else(|| panic!("{text} in {output}")).1;
    }
}

/// A game that is typed into while it runs.
struct Sitting(Child);

impl Sitting {
    fn start(args: &[&str]) -> Self {
        let mut sitting = Self(command(&["play"]).args(args).spawn().unwrap());
        sitting.read_until("\n> ");
        sitting
    }

    fn read_until(&mut self, end: &str) {
        let (mut bytes, mut byte) = (Vec::new(), [0]);
        while !bytes.ends_with(end.as_bytes()) {
            self.0.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
            bytes.extend(byte);
        }
    }

    fn enter(&mut self, line: &str, awaited: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
        self.read_until(awaited);
    }
}

#[test]
fn a_game_takes_hints_explains_mistakes_and_can_be_undone() {
    let finished = run_with_stdin(&["play", ROAD_IN_ONE], "undo\na3>\nhello\nhint\nc1\nb2\nundo\nresign\n");
    let texts = [
        "You play White",
        "Try c1. It completes the road from a1 across to c1.",
        "You win with a road.",
        "Move 3: White to play",
        "You resigned",
    ];
    assert_in_order(finished.success(), &texts);
    let causes =
        ["no move to take back", "a3 belongs to the opponent", "`hello` is not a move", "the game is over"];
    assert_eq!(finished.stderr.lines().count(), causes.len());
    for (error, cause) in finished.stderr.lines().zip(causes) {
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_engine_moves_first_for_a_person_with_black_and_an_unsaved_game_is_printed() {
    let finished = run_with_stdin(&["play", ROAD_IN_ONE, "--color", "black", "--skill", "3"], "quit\n");
    for text in ["Waystone plays c1", "Waystone wins with a road.", "[Player1 \"Waystone level 3\"]", "3. c1"]
    {
        assert!(finished.success().contains(text), "{text} in {}", finished.stdout);
    }
}

#[test]
fn a_saved_game_carries_on_with_its_level_and_comments() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my game.ptn");
    let name = path.to_str().unwrap();
    fs::write(&path, "[Size \"4\"]\n[Event \"Lunch\"]\n\n1. a1 {a corner}\n").unwrap();
    run_with_stdin(&["play", name, "--skill", "1", "--seed", "5"], "d4\nsave\n").success();

    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.contains("[Event \"Lunch\"]") && saved.contains("a1 {a corner} d4\n2. "), "{saved}");
    assert!(run(&["play", name]).success().starts_with("You play Black against Waystone at level 1 "));
    run_with_stdin(&["play", name], format!("resign\nsave \"{name}\"\n")).success();
    assert!(fs::read_to_string(&path).unwrap().contains("[Result \"1-0\"]"));
}

#[test]
fn saving_replaces_other_contents_only_when_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ptn");
    let (name, contents) = (path.to_str().unwrap(), "[Size \"4\"]\n\n1. a1 d4\n");
    fs::write(&path, contents).unwrap();
    for (args, script) in
        [(&["play"][..], ""), (&["play", name], "undo\n"), (&["play", name, "--ply", "1"], "")]
    {
        assert!(
            run_with_stdin(args, format!("{script}save {name}\n")).stderr.contains("holds something else")
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), contents);
    }
    run_with_stdin(&["play"], format!("save! {name}\n")).success();
    assert!(fs::read_to_string(&path).unwrap().contains("[Size \"5\"]"));
}

#[test]
fn saving_refuses_a_file_that_changed_since_it_was_loaded_or_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ptn");
    let (name, edited) = (path.to_str().unwrap(), "[Size \"4\"]\n\n1. a1 d3\n");
    fs::write(&path, "[Size \"4\"]\n\n1. a1 d4\n").unwrap();
    let mut sitting = Sitting::start(&[name, "--skill", "1"]);
    sitting.enter("b2", "\n> ");
    for save in ["save", &format!("save {}", folder.path().join(".").join("game.ptn").display())] {
        fs::write(&path, edited).unwrap();
        sitting.enter(save, "> ");
        assert_eq!(fs::read_to_string(&path).unwrap(), edited);
        sitting.enter("save!", "\n> ");
        sitting.enter("save", "\n> ");
        assert!(fs::read_to_string(&path).unwrap().contains("2. b2 "));
    }
    let errors = String::from_utf8(sitting.0.wait_with_output().unwrap().stderr).unwrap();
    assert_eq!(errors.matches("game.ptn has changed since").count(), 2, "{errors}");
    assert_eq!(errors.lines().count(), 2, "{errors}");
}

#[cfg(unix)]
#[test]
fn a_signal_at_the_prompt_or_in_a_search_prints_the_unsaved_moves() {
    for (signal, level, awaited) in
        [("INT", "1", "\n> "), ("INT", "10", "Waystone plays "), ("TERM", "1", "\n> ")]
    {
        let mut sitting = Sitting::start(&["--size", "6", "--moves", "a1 f6", "--skill", level]);
        sitting.enter("c3", awaited);
        let _open = sitting.0.stdin.take();
        let kill = format!("kill -s {signal} {}", sitting.0.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let rest = String::from_utf8(sitting.0.wait_with_output().unwrap().stdout).unwrap();
        assert_in_order(&rest, &["The game was not saved", "1. a1 f6\n2. c3"]);
    }
}

#[test]
fn a_new_game_keeps_the_terms_that_are_not_named_and_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ptn");
    let (name, contents) = (path.to_str().unwrap(), "[Size \"4\"]\n[Komi \"2\"]\n\n1. a1 d4\n");
    fs::write(&path, contents).unwrap();
    let script = format!("b2\nlevel 2\nnew 6x6 black\nsave {name}\nnew komi 0.5\nlevel\n");
    let finished = run_with_stdin(&["play", name, "--skill", "1"], script);
    let texts = [
        "2. b2 ",
        "You play Black against Waystone at level 2",
        "[Size \"6\"]\n[Komi \"2\"]",
        "You play Black",
        "Waystone plays at level 2 of 10.",
        "[Size \"6\"]\n[Komi \"0.5\"]\n[Player1 \"Waystone level 2\"]",
    ];
    assert_in_order(finished.success(), &texts);
    assert_eq!(fs::read_to_string(&path).unwrap(), contents);
}

#[test]
fn bad_terms_and_levels_change_nothing() {
    let faults = [
        ("new 9", "size 9 is outside"),
        ("new 5x6", "a size is a whole number"),
        ("new komi", "needs a number"),
        ("new 6 komi 0.3", "whole or half"),
        ("new red", "`red` is not a size"),
        ("level 0", "from 1 to 10"),
        ("level high", "from 1 to 10"),
        ("review", "no move to review"),
    ];
    let script: String = faults.iter().map(|(line, _)| format!("{line}\n")).collect();
    let finished = run_with_stdin(&["play", ROAD_IN_ONE, "--skill", "4"], script + "level\nc1\n");
    assert_in_order(&finished.stderr, &faults.map(|(_, cause)| cause));
    assert_in_order(finished.success(), &["at level 4 of 10.\n> \n", "You win with a road."]);
}

#[test]
fn a_finished_game_is_reviewed() {
    let finished = run_with_stdin(&["play", ROAD_IN_ONE, "--skill", "5", "--seed", "1"], "c3\nresign\n");
    let texts = [
        "You resigned",
        "White: accuracy",
        "Turning points",
        "3. c3",
        "Better was c1",
        "White: 3 flats",
        "You resigned",
        "Type `new`",
    ];
    assert_in_order(finished.success(), &texts);
}

#[test]
fn a_beginner_starts_at_level_1_and_is_told_the_rules_the_moves_and_the_threats() {
    assert!(run(&["play"]).success().contains("at level 1 of 10"));
    let finished =
        run_with_stdin(&["play", ROAD_IN_ONE], "help\nrules\nmoves\nmoves b1\nmoves a3\nthreats\n");
    let texts = [
        "Wall",
        "Capstone",
        "at most 3 (the carry limit)",
        "threats",
        "Goal",
        "Flats",
        "Sb2",
        "From a1",
        "b1>",
        "no move from a3",
        "You win with any of: c1",
        "threatens no road",
    ];
    assert_in_order(finished.success(), &texts);
    assert_eq!(finished.stderr, "");
    assert!(finished.stdout.lines().all(|line| line.trim_start_matches("> ").len() <= 100));
}
