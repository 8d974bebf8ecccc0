//! `waystone annotate`. Only proved results are asserted, as estimates change with the evaluation.

mod common;

use std::fs;
use std::io::{BufRead, BufReader};

use common::{command, run, run_with_stdin};
use serde_json::json;

/// Black ignores a threat, White overlooks the road, Black ignores it again, and White takes it.
const CARELESS: &str = r#"[Size "5"]
[Player1 "North"]
[Table "3"]

{Before the start}

1. e5 a1
2. b1 e4 {mine} {name:"Waystone" +0.5/9}
3. c1! a5
4. d1' b3?!
5. c4 b5
6. e1 R-0

{4b1}
4. -- e1 {the block}
"#;

/// White's c4 makes two threats.
const FORK: &str = "[TPS \"2,x4/x3,1,x/2,x,1,1S,x/x2,1,x,2/2,x,1,x,2 1 6\"]\n";

fn annotate(text: &str, flags: &[&str]) -> common::Finished {
    run_with_stdin(&[&["annotate", "-", "--nodes", "300"], flags].concat(), text)
}

/// The text without the comments that a review adds.
fn without_our_comments(text: &str) -> String {
    let is_ours = |piece: &str| {
        piece.starts_with("{name:\"Waystone review\"") || piece.starts_with("{*Waystone review:")
    };
    let pieces =
        text.split_inclusive('}').map(|piece| piece.split_at(piece.find('{').unwrap_or(piece.len())));
    pieces
        .map(
            |(before, comment)| {
                if is_ours(comment) { before.trim_end().to_owned() } else { before.to_owned() + comment }
            },
        )
        .collect()
}

#[test]
fn missed_and_allowed_tinues_are_named() {
    let review = annotate(CARELESS, &["--json"]).json();
    let plies = review["plies"].as_array().unwrap();
    assert_eq!(plies.len(), 11);
    assert_eq!((&plies[7]["allowed_tinue"], &plies[7]["wdl"]), (&json!(true), &json!([1000, 0, 0])));
    assert!(plies[7]["better"][0].as_str().unwrap().ends_with("e1"), "{}", plies[7]);
    assert_eq!((&plies[8]["missed_tinue"], &plies[8]["better"]), (&json!(true), &json!(["e1"])));
    assert_eq!((&plies[6]["marks"].as_str().unwrap()[..1], &plies[10]["marks"]), ("'", &json!("")));

    let annotated = annotate(CARELESS, &[]);
    for words in ["Allowed tinue (a road in one): e1.", "Missed tinue (a road in one)."] {
        assert!(
            annotated.success().contains(words) && annotated.stderr.contains(words),
            "{}",
            annotated.stdout
        );
    }
    assert!(annotated.stderr.contains("White: accuracy") && annotated.stderr.contains('█'));
    assert!(annotated.stdout.contains("wdl:1000,0,0 cp:100 score:R1 +1.00 pv> e1}"), "{}", annotated.stdout);
}

#[test]
fn a_forcing_move_gets_the_tinue_mark_and_the_loser_no_blame() {
    let review = annotate(&format!("{FORK}6. c4 a1+ 7. c5"), &["--json"]).json();
    let marks: Vec<_> = review["plies"].as_array().unwrap().iter().map(|ply| &ply["marks"]).collect();
    assert_eq!(marks, ["''", "", ""]);
    assert_eq!((&review["accuracy"], &review["turning_points"]), (&json!([100.0, 100.0]), &json!([])));
}

#[test]
fn a_move_that_throws_a_win_away_for_a_loss_is_a_blunder() {
    let text = "[TPS \"x,2,2/x3/x,1,1 1 4\"]\n4. b2! a3\n\n[TPS \"x,1,1/x3/x,2,2 2 4\"]\n4. -- Sb2 5. a3";
    let annotated = annotate(text, &[]);
    assert!(
        annotated.success().contains("4. b2'! {name:\"Waystone review\" added:\"'\" ?? wdl:0,0,1000"),
        "{}",
        annotated.stdout
    );
    assert!(annotated.stdout.contains("4. -- Sb2'?? {"), "{}", annotated.stdout);
    assert!(annotated.stdout.contains("Black's chances fall from 100% to 0%"));
}

#[test]
fn the_files_own_text_is_kept_and_ours_does_not_pile_up() {
    let once = annotate(CARELESS, &["--threads", "1"]).success().to_owned();
    let unmarked = |text: &str| text.replace(['\'', '?'], "");
    assert_eq!(unmarked(&without_our_comments(&once)), unmarked(CARELESS));
    assert!(once.contains(" b3?! {"));
    assert_eq!(annotate(&once, &["--threads", "3"]).success(), once);
}

#[test]
fn stale_marks_of_ours_go_and_edited_ones_stay() {
    let ours = "{name:\"Waystone review\" added:\"'??\" ?? wdl:1,2,997}";
    let annotated = annotate(&format!("{FORK}6. c4''?? {ours} a1+'! {ours} {{*Waystone review: old}}"), &[]);
    assert_eq!(without_our_comments(annotated.success()), format!("{FORK}\n6. c4'' a1+!\n"));
    assert!(!annotated.stdout.contains("old") && !annotated.stdout.contains("997"));
}

#[test]
fn a_broken_game_is_reported_and_passed_through() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.ptn");
    let (name, broken) = (path.to_str().unwrap(), "[Size \"4\"]\n1.   a1 {lost brace\n");
    fs::write(&path, format!("{FORK}6. c4\n\n{broken}\n{CARELESS}")).unwrap();
    let annotate_in_place = || {
        let annotated = run(&["annotate", name, "--output", name, "--nodes", "300"]);
        assert!(
            annotated.failure().contains("games.ptn, line ") && annotated.stdout.contains("Game 3: North")
        );
        fs::read_to_string(&path).unwrap()
    };
    let once = annotate_in_place();
    assert!(once.contains(broken) && once.matches("wdl:").count() == 2 + 12, "{once}");
    assert_eq!(annotate_in_place(), once);
}

#[test]
fn nothing_that_would_lose_the_input_is_done() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ptn");
    let name = path.to_str().unwrap();
    let cases: [(&[u8], &[&str]); 3] = [
        (CARELESS.as_bytes(), &["--html", name]),
        (CARELESS.as_bytes(), &["--output", name, "--ply", "3"]),
        (b"\x89PNG\r\n\xff", &["--output", name]),
    ];
    for (contents, flags) in cases {
        fs::write(&path, contents).unwrap();
        run(&[&["annotate", name, "--nodes", "100"], flags].concat()).failure();
        assert_eq!(fs::read(&path).unwrap(), contents);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_killed_run_leaves_the_input_and_a_closed_pipe_does_not_stop_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.ptn");
    let name = path.to_str().unwrap();
    let start = |games: usize| {
        fs::write(&path, CARELESS.repeat(games)).unwrap();
        command(&["annotate", name, "--output", name, "--nodes", "300", "--threads", "1"]).spawn().unwrap()
    };
    let mut child = start(5000);
    BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(fs::read_to_string(&path).unwrap() == CARELESS.repeat(5000));

    let mut child = start(2);
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(fs::read_to_string(&path).unwrap().matches("wdl:").count(), 24);
}
