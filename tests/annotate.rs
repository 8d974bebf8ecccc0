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

/// The text without the comments and branches that a review adds.
fn without_our_comments(text: &str) -> String {
    let paragraphs: Vec<_> =
        text.trim_end().split("\n\n").filter(|text| !text.contains("best play is")).collect();
    let text = paragraphs.join("\n\n") + "\n";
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
    assert_eq!((&plies[7]["refutation"], &plies[7]["reason"]), (&json!(["e1"]), &json!("allows_tinue")));
    assert_eq!(
        (&plies[8]["why"], &plies[10]["why"]),
        (&json!("Misses a road in one, with e1."), &json!(null))
    );
    assert_eq!((&plies[6]["marks"].as_str().unwrap()[..1], &plies[10]["marks"]), ("'", &json!("")));

    let claim = &plies[7]["claims"][0];
    assert_eq!(
        (&claim["after"], &claim["fact"], &claim["move"]),
        (&json!(["b3"]), &json!("threat"), &json!("e1"))
    );
    assert_eq!(claim["road"], json!(["a1", "b1", "c1", "d1", "e1"]));

    let annotated = annotate(CARELESS, &[]);
    for words in ["Does not stop White's road threat, and e1 completes", "Misses a road in one, with e1."] {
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
fn words_inside_our_remark_or_after_the_result_survive() {
    let once = annotate(&CARELESS.replace("R-0", "R-0 White won, nice game"), &[]).success().to_owned();
    let edited = once.replacen("{*Waystone review: ", "{*Waystone review: I saw it too late. ", 1);
    let twice = annotate(&edited, &[]).success().to_owned();
    for text in [twice.clone(), annotate(&twice, &[]).success().to_owned()] {
        assert_eq!(
            ["I saw it too late", "White won, nice game"].map(|words| text.matches(words).count()),
            [1, 1]
        );
        assert_eq!(text.matches("*Waystone review").count(), once.matches("*Waystone review").count());
    }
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

    assert!(folder.path().join("games.ptn.journal").exists());

    let mut child = start(2);
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(fs::read_to_string(&path).unwrap().matches("wdl:").count(), 24);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_file_that_another_run_holds_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.ptn");
    fs::write(&path, CARELESS).unwrap();
    let held = fs::File::options().append(true).open(&path).unwrap();
    held.lock().unwrap();
    let name = path.to_str().unwrap();
    assert!(run(&["annotate", name, "--output", name, "--nodes", "100"]).failure().contains("match.ptn"));
    drop(held);
    assert_eq!(fs::read_to_string(&path).unwrap(), CARELESS);
}

#[test]
fn a_repetition_ends_the_review_in_a_draw() {
    let review =
        annotate("[Size \"3\"]\n1. a1 c3 2. c3< a1> 3. b3> b1< 4. c3< a1> 5. b3> b1<", &["--json"]).json();
    assert_eq!(review["plies"][9]["wdl"], json!([0, 1000, 0]));
}

#[test]
fn files_and_folders_are_summed_up_for_one_player() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::create_dir_all(path("club/old")).unwrap();
    fs::write(path("club/old/won.PTN"), CARELESS).unwrap();
    fs::write(path("club/notes.txt"), "no game").unwrap();
    // The same opening in a mirror, and resigned.
    fs::write(path("club/lost.ptn"), "[Size \"5\"]\n[Player1 \"north\"]\n1. a5 e1 2. d1 a4 0-1").unwrap();
    fs::write(path("drawn.ptn"), "[Size \"4\"]\n[Player2 \"North\"]\n[Result \"1/2-1/2\"]\n1. a1 d4")
        .unwrap();
    let (club, drawn, output) = (path("club"), path("drawn.ptn"), path("club/all.ptn"));
    let annotate = |flags: &[&str]| run(&[&["annotate", &club, &drawn, "--nodes", "100"], flags].concat());

    // The second run finds the output of the first in the folder.
    assert!(annotate(&["--player", "NORTH", "--output", &output]).success().contains("Missed 1 tinue"));
    let finished = annotate(&["--player", "North", "--output", &output, "--json"]);
    let [lost, _, _, player] = &finished.json_lines()[..] else {
        panic!("{}{}", finished.stdout, finished.stderr)
    };
    assert!(lost["file"].as_str().unwrap().ends_with("lost.ptn"));
    let results = |tally: &serde_json::Value| {
        ["games", "wins", "draws", "losses", "moves"].map(|key| tally[key].as_u64().unwrap())
    };
    assert_eq!(results(&player["total"]), [3, 1, 1, 1, 9]);
    assert_eq!(results(&player["by_color"]["black"]), [1, 0, 1, 0, 1]);
    assert_eq!(results(&player["by_size"]["5"]), [2, 1, 0, 1, 8]);
    assert_eq!(results(&player["by_phase"]["middlegame"]), [1, 1, 0, 0, 1]);
    assert_eq!(
        (results(&player["openings"][0]), &player["openings"][0]["score"]),
        ([2, 1, 0, 1, 8], &json!(50.0))
    );

    let themes = player["themes"].as_array().unwrap();
    for count in ["mistakes", "blunders"] {
        assert_eq!(
            player["total"][count],
            themes.iter().map(|theme| theme[count].as_u64().unwrap()).sum::<u64>()
        );
    }

    assert!(annotate(&["--player", "Nort"]).failure().contains("the commonest names are North"));
    assert!(annotate(&["--output", &drawn]).failure().contains("one of several inputs"));
    let missing = annotate(&[&path("missing.ptn"), "--json"]);
    assert!(missing.failure().contains("missing.ptn") && missing.json_lines().len() == 6);
}

#[test]
fn a_players_summary_comes_alone_and_ends_with_what_to_work_on() {
    let game = "[Player1 \"North\"]\n[TPS \"x,2,2/x3/x,1,1 1 4\"]\n4. b2 a3";
    let summary = annotate(game, &["--player", "North"]).success().to_owned();
    assert!(
        !summary.contains("[TPS") && summary.contains("Forced roads               100     0     1"),
        "{summary}"
    );
    let lesson = summary.split_once("Work on 1: Forced roads").unwrap().1;
    assert!(
        lesson.contains("4. b2'?? loses 100 points") && lesson.ends_with("\"x,2,2/x3/x,1,1 1 4\" --komi 0\n")
    );
    assert!(annotate(game, &["--player", "North", "--output", "-"]).success().contains("[TPS"));
}

#[test]
fn analysis_is_explained_in_the_words_of_a_review() {
    let flags = [
        "analyze",
        "x,2,2/x3/x,1,1 1 4",
        "--nodes",
        "100",
        "--searchmoves",
        "a1 b2",
        "--multipv",
        "2",
        "--explain",
    ];
    assert!(run(&flags).success().ends_with("b2        Misses a road in one, with a1.\n"));
    let told = &run(&[&flags[..], &["--json"]].concat()).json()["explanations"];
    assert_eq!(
        (&told[0]["why"], &told[1]["reason"]),
        (&json!("It completes the road from a1 across to c1."), &json!("misses_tinue"))
    );
}

#[test]
fn a_run_resumes_from_its_journal_without_searching_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let flags = ["--journal", path.to_str().unwrap()];
    let both = format!("{CARELESS}\n{FORK}6. c4");
    annotate(CARELESS, &flags).success();
    let first = fs::read_to_string(&path).unwrap();
    // As if a kill had cut the next line short.
    fs::write(&path, first.clone() + "0123").unwrap();

    let resumed = annotate(&both, &flags);
    assert!(resumed.stderr.contains("holds 1 game"), "{}", resumed.stderr);
    assert_eq!(resumed.success(), annotate(&both, &[]).success());
    // A game that was searched again would have been added again.
    assert_eq!(fs::read_to_string(&path).unwrap().strip_prefix(&first).unwrap().lines().count(), 1);

    fs::write(&path, CARELESS).unwrap();
    assert!(annotate(&both, &flags).failure().contains("is not a review journal"));
    assert_eq!(fs::read_to_string(&path).unwrap(), CARELESS);
}
