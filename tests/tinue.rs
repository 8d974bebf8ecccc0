//! `waystone tinue`, as a user runs it.

mod common;

use std::fs;

use common::{run, run_with_stdin};
use serde_json::{Value, json};

const FORK: &str = "2,x4/x3,1,x/2,x,1,1S,x/x2,1,x,2/2,x,1,x,2 1 6";
const LAST_STONE: &str = "2,x4/1S,x2,1,x/2,1S,1,x,2C/2,1S,1,x,2/222222222222222,1S,1,x,2 1 25";
/// A position from gruppler/syntaks, whose fastest win needs a quiet move.
const QUIET: &str = "x4,12/12,2C,1121112S,12,x/x2,1C,x2/x3,1,x/x2,1,1,x 2 16";
const OPENING: &str = "2,x4/x5/x5/x5/x4,1 1 2";

/// A node limit takes the place of the clock, so a busy machine changes nothing.
fn solve(tps: &str, flags: &[&str]) -> Value {
    run(&[&["tinue", tps, "--json", "--nodes", "1000000"], flags].concat()).json()
}

fn moves(list: &Value) -> Vec<&str> {
    let mut moves: Vec<_> =
        list.as_array().unwrap().iter().map(|entry| entry["move"].as_str().unwrap()).collect();
    moves.sort_unstable();
    moves
}

#[test]
fn a_tinue_comes_with_a_line_that_ends_in_the_road() {
    let found = solve(QUIET, &[]);
    assert_eq!(
        [&found["verdict"], &found["plies"], &found["shortest"]],
        [&json!("tinue"), &json!(7), &json!(true)]
    );
    let mut game = waystone::Game::from_tps(QUIET, 0).unwrap();
    for mv in found["line"].as_array().unwrap() {
        game.play_ptn(mv.as_str().unwrap()).unwrap();
    }
    assert_eq!((game.moves().len(), game.outcome().unwrap().to_string()), (7, "0-R".to_owned()));
    let text = run(&["tinue", FORK]);
    assert!(
        text.success().contains("Tinue: White forces a road in 3 plies. No win is faster.\nMain line: 6. ")
    );
}

#[test]
fn none_is_said_only_when_it_is_proved() {
    assert_eq!(solve(QUIET, &["--max-plies", "6"])["verdict"], "none");
    assert_eq!(solve(LAST_STONE, &["--komi", "2"])["verdict"], "none");
    let open = run(&["tinue", OPENING, "--json", "--nodes", "2000"]).json();
    assert_eq!((&open["verdict"], &open["ruled_out"]["threat_chains"]), (&json!("unknown"), &json!(true)));
    assert_eq!(open["nodes"], 2000);
    assert!(
        run(&["tinue", OPENING, "--time", "0.05"])
            .success()
            .contains("Unknown: no tinue was found for White.")
    );
}

#[test]
fn all_lists_the_winning_first_moves() {
    let found = solve(FORK, &["--all", "--max-plies", "3"]);
    assert_eq!(moves(&found["moves"]), ["Cc4", "c4"]);
    assert_eq!(found["moves"][0]["plies"], 3);
    assert!(found["other_moves"].as_array().unwrap().iter().all(|entry| entry["verdict"] == "none"));
    assert!(
        run(&["tinue", FORK, "--all", "--max-plies", "3"])
            .success()
            .contains("No other move wins within 3 plies.")
    );
}

#[test]
fn defend_lists_the_moves_that_hold() {
    let found = solve("x4/x4/2,2,x2/1,1,1,x 2 3", &["--defend", "--max-plies", "2"]);
    assert_eq!((&found["verdict"], &found["attacker"]), (&json!("none"), &json!("white")));
    assert_eq!(moves(&found["moves"]), ["Sd1", "a2-", "b2-", "d1"]);
    let lost = solve(FORK, &["--moves", "c4", "--defend"]);
    assert_eq!([&lost["verdict"], &lost["plies"], &lost["moves"]], [&json!("tinue"), &json!(2), &json!([])]);
}

#[test]
fn a_proof_is_a_game_that_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.ptn");
    let name = path.to_str().unwrap();
    solve(LAST_STONE, &["--proof", name]);
    assert!(!path.exists());
    solve(QUIET, &["--proof", name]);
    let proof = fs::read_to_string(&path).unwrap();
    assert!(proof.contains("\n\n{17w1}\n17. "), "{proof}");
    assert_eq!(solve(name, &[])["result"], "0-R");
    assert_eq!(solve(name, &["--ply", "4"])["plies"], 3);
    assert!(
        run(&["tinue", name, "--ply", "4", "--proof", name]).failure().contains("would replace the input")
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), proof);
}

#[test]
fn every_position_of_a_file_gets_a_verdict() {
    let output =
        run_with_stdin(&["tinue", "-", "--json", "--max-plies", "3"], format!("{FORK}\n{OPENING}\n"));
    let verdicts: Vec<_> = output.json_lines().iter().map(|line| line["verdict"].clone()).collect();
    assert_eq!(verdicts, ["tinue", "none"]);
}

#[test]
fn bad_flags_are_refused() {
    for flags in
        [["--all", "--defend"], ["--max-plies", "0"], ["--time", "0"], ["--proof", "no/such/folder.ptn"]]
    {
        assert!(run(&[&["tinue", FORK], &flags[..]].concat()).failure().contains("error"));
    }
}

#[test]
fn a_proof_means_the_same_in_ptn_ninja_or_says_that_it_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.ptn");
    let numbered_1 = FORK.replace(" 1 6", " 1 1");
    for (komi, warns) in [("4.5", false), ("5", false), ("-5.5", true)] {
        let finished = run(&["tinue", &numbered_1, "--komi", komi, "--proof", path.to_str().unwrap()]);
        assert!(finished.success().contains("Tinue"));
        assert_eq!(finished.stderr.contains("PTN Ninja will read komi -5.5 as -4.5"), warns);
        assert!(fs::read_to_string(&path).unwrap().contains("[Opening \"no-swap\"]"));
    }
}
