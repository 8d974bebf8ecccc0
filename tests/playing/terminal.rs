use std::fs;

use crate::common::{run, run_with_stdin};

const ROAD_IN_ONE: &str = "2,x2/2,x2/1,1,x 1 3";

#[test]
fn a_game_takes_hints_explains_mistakes_and_can_be_undone() {
    let finished = run_with_stdin(&["play", ROAD_IN_ONE], "undo\na3>\nhello\nhint\nc1\nb2\nundo\nresign\n");
    let mut rest = finished.success();
    for text in ["You play White", "Try c1.", "You win with a road.", "Move 3: White to play", "You resigned"]
    {
        rest = rest.split_once(text).unwrap_or_else(|| panic!("{text} in {}", finished.stdout)).1;
    }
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
