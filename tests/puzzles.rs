//! `waystone puzzles`, on positions whose results are proved.

mod common;

use std::fs;

use common::{run, run_with_stdin};
use serde_json::json;

/// Only d5 forces a road, and Black wins the flat race after anything else.
const RACE: &str = "x,121,1,x,221S/x,2S,2C,121C,1/21,2,2,12S,1/221S,12,12S,x,121/2,2,2,1,x 1 26";
const MIRRORED: &str = "2,2,2,1,x/221S,12,12S,x,121/21,2,2,12S,1/x,2S,2C,121C,1/x,121,1,x,221S 1 26";

fn game(tps: &str, moves: &str) -> String {
    format!("[Player1 \"North\"]\n[Komi \"2\"]\n[TPS \"{tps}\"]\n\n{moves}\n\n")
}

fn mine(text: &str, flags: &[&str]) -> common::Finished {
    run_with_stdin(&[&["puzzles", "-", "--nodes", "5000"], flags].concat(), text)
}

#[test]
fn a_tinue_is_found_once_among_its_mirror_images() {
    let games = [game("x5/x5/x5/x5/x5 1 1", ""), game(RACE, ""), game(MIRRORED, "")].concat();
    let puzzle = mine(&games, &["--json"]).json();
    assert_eq!(
        (&puzzle["tps"], &puzzle["komi"], &puzzle["kind"]),
        (&json!(RACE), &json!(2.0), &json!("tinue"))
    );
    assert_eq!(
        (&puzzle["game"], &puzzle["ply"], &puzzle["players"]),
        (&json!(2), &json!(0), &json!(["North", null]))
    );

    let ptn = mine(&games, &[]).success().to_owned();
    assert!(ptn.contains("{*From North vs Black, game 2}"), "{ptn}");
    assert_eq!(run_with_stdin(&["show", "-", "--json"], &ptn).json()["result"], "R-0");
}

#[test]
fn a_player_gets_only_the_puzzles_that_they_got_wrong() {
    let missed = game(RACE, "26. Sa5");
    assert_eq!(mine(&missed, &["--player", "north", "--json"]).json()["played"], "Sa5");
    assert_eq!(mine(&game(RACE, "26. d5"), &["--player", "north"]).success(), "");
    assert!(mine(&missed, &["--player", "South"]).failure().contains("plays in none"));
}

#[test]
fn a_players_overlooked_roads_in_one_come_first() {
    let [missed, ignored] =
        [game("x,2,2/x3/x,1,1 1 4", "4. b2"), game("x5/x5/x2,1,1,1/x4,1/2,2,2,2,x 1 5", "5. e5")];
    let found = mine(&[game(RACE, "26. Sa5"), missed, ignored].concat(), &["--player", "North", "--json"])
        .json_lines();
    let told: Vec<_> =
        found.iter().map(|puzzle| json!([puzzle["game"], puzzle["kind"], puzzle["reason"]])).collect();
    assert_eq!(told[..2], [json!([2, "tinue", "misses_tinue"]), json!([3, "defend", "allows_tinue"])]);
    assert_eq!((found.len(), &found[0]["why"]), (3, &json!("Misses a road in one, with a1.")));
}

#[test]
fn the_input_is_not_overwritten_and_a_broken_game_does_not_stop_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] =
        ["games.ptn", "puzzles.ptn"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let games = "[Size \"5\"]\n1. a1 a1\n\n".to_owned() + &game(RACE, "");
    fs::write(&input, &games).unwrap();
    assert!(run(&["puzzles", &input, "--output", &input]).failure().contains("would destroy"));
    assert!(
        run(&["puzzles", &input, "--output", &output, "--nodes", "5000"])
            .failure()
            .contains("games.ptn, line 2")
    );
    assert!(fs::read_to_string(&output).unwrap().contains(RACE));
    assert_eq!(fs::read_to_string(&input).unwrap(), games);
}
