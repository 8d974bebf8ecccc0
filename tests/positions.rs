//! `show`, `analyze` and `perft`, and the INPUT that they share.

mod common;

use std::io::{BufRead, BufReader};

use common::{command, run, run_with_stdin};
use serde_json::{Value, json};

const ROAD_GAME: &str = "[Size \"3\"]\n[Player1 \"North\"]\n\n1. c3 a1\n2. a2 c2\n3. a3 R-0\n";

fn show_stdin(text: impl AsRef<[u8]>, flags: &[&str]) -> common::Finished {
    run_with_stdin(&[&["show", "-", "--json"], flags].concat(), text)
}

#[test]
fn show_gives_every_field() {
    let shown = run(&["show", "x3/x,2,x/1,x2 1 2", "--komi", "-1,5", "--json"]).json();
    let expected = [("size", json!(3)), ("komi", json!(-1.5)), ("result", Value::Null)];
    assert!(expected.iter().all(|(field, value)| &shown[field] == value), "{shown}");
    let moves = shown["legal_moves"].as_array().unwrap();
    assert!(moves.len() == 16 && moves.contains(&json!("a1>")) && moves.contains(&json!("Sc3")), "{shown}");
    let text = run(&["show", "--size", "3", "--moves", "1. c3 a1 2. a2"]);
    assert!(text.success().contains("White threatens a road with a3") && !text.stdout.contains('\u{1b}'));
}

#[test]
fn results_follow_the_rules() {
    let cases = [
        // A double road goes to the mover, and an uncovered road to its owner.
        ("x3/2,2,21/1,1,x 1 5", "0", "c2-", "R-0"),
        ("x3/2,2,21/1,x2 1 5", "0", "c2+", "0-R"),
        ("1,2,1/2,1,2/1,2,x 1 5", "0", "c1", "F-0"),
        ("1,2,1/2,1,2/1,2,x 1 5", "1", "c1", "1/2-1/2"),
        ("1,2,1/2,1,2/1,2,x 1 5", "1.5", "c1", "0-F"),
        // The last stone ends the game on a board with room left.
        ("111111111,x2/x,2,x/x2,2 1 20", "0", "Sa1", "0-F"),
    ];
    for (tps, komi, mv, result) in cases {
        let shown = run(&["show", tps, "--komi", komi, "--moves", mv, "--json"]).json();
        assert_eq!((&shown["result"], &shown["legal_moves"]), (&json!(result), &json!([])), "{tps} {mv}");
    }
}

#[test]
fn illegal_moves_are_refused_with_their_cause() {
    let tps = "x5/x5/2S,1,1211,2C,x/x5/2,2,x2,111 1 9";
    let cases = [
        ("2e1>11", "leave the board"),
        ("c3>", "capstone on d3"),
        ("b3<", "wall on a3"),
        ("a1+", "belongs to the opponent"),
        ("f1", "not on the board"),
        ("5c3+", "only 4 high"),
        ("c33", "is not a move"),
    ];
    for (mv, cause) in cases {
        let refused = run(&["show", tps, "--moves", mv]);
        assert!(
            refused.failure().contains(cause) && refused.stderr.contains("--moves"),
            "{}",
            refused.stderr
        );
    }
}

#[test]
fn rule_tags_and_marks_are_honoured() {
    let cases = [
        (
            "[Size \"5\"]\n[Clock \"7:0 +7\"]\n[Table \"3\"]\n1. a5 b2 2. Cc2! Sd2?! 3. c2>*'",
            "2,x4/x5/x5/x,1,x,21C,x/x5 2 3",
        ),
        (
            "[Size \"4\"]\n[Opening \"double black stack\"]\n1. 2d1 b4 2. c3 2d1<11",
            "x,1,x2/x2,1,x/x4/x,2,2,x 1 3",
        ),
        ("[Size \"4\"]\n[Opening \"no-swap\"]\n[Caps2 \"1\"]\n1. Sa1 Cb1", "x4/x4/x4/1S,2C,x2 1 2"),
        ("[TPS \"x3/x,112,x/1,x2 2 9\"]\n9. -- 2b2>\n10. a1+", "x3/1,1,12/x3 2 10"),
    ];
    for (text, tps) in cases {
        assert_eq!(show_stdin(text, &[]).json()["tps"], tps);
    }
}

#[test]
fn flags_pick_the_position() {
    assert_eq!(show_stdin(ROAD_GAME, &[]).json()["result"], "R-0");
    assert_eq!(show_stdin(ROAD_GAME, &["--ply", "0"]).json()["tps"], "x3/x3/x3 1 1");
    assert_eq!(show_stdin(ROAD_GAME, &["--ply", "2", "--moves", "b2"]).json()["tps"], "x2,2/x,1,x/1,x2 2 2");
    assert_eq!(show_stdin("[Size \"5\"][Komi \"2\"]", &["--komi", "0"]).json()["komi"], 0);
    assert_eq!(show_stdin("1. a1 d4", &["--size", "4"]).json()["tps"], "x3,1/x4/x4/2,x3 1 2");
    assert!(show_stdin(ROAD_GAME, &["--ply", "6"]).failure().contains("past the end of the game, at ply 5"));
    assert!(show_stdin(ROAD_GAME, &["--size", "4"]).failure().contains("the game's size is 3"));
}

#[test]
fn each_game_gets_a_result_and_a_broken_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.ptn");
    let text =
        format!("\u{feff}{ROAD_GAME}\n[Size \"4\"]\n1. a1 a1\n\n[Size \"5\"]\n1. a1\n").replace('\n', "\r\n");
    std::fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).unwrap();
    let shown = run(&["show", path.to_str().unwrap(), "--json"]);
    assert!(shown.failure().contains("games.ptn, line 9: Black's move 1: a1 is illegal"), "{}", shown.stderr);
    assert_eq!(shown.json_lines().iter().map(|game| &game["size"]).collect::<Vec<_>>(), [3, 5]);
    assert_eq!(show_stdin("x3/x3/x3 1 1\nx4/x4/x4/x4 1 1\n", &[]).json_lines().len(), 2);
}

#[test]
fn unusable_input_is_explained() {
    let cases: [(&[&str], &str); 5] = [
        (&["show"], "--size"),
        (&["show", "games/missing.ptn"], "cannot read games/missing.ptn"),
        (&["show", "x5/x5/x5/x5/x4 1 1"], "the TPS has 5 ranks, but rank 1"),
        (&["show", "x5/x5/x5/x5/x5"], "three fields"),
        (&["show", "-"], "stdin is empty"),
    ];
    for (args, cause) in cases {
        assert!(run(args).failure().contains(cause), "{args:?}");
    }
}

#[test]
fn links_and_the_servers_moves_are_input() {
    let link = "https://ptn.ninja/NoZQlgXgpgBARAVjgXQFDANIHsC2Z4BMKqqAjAHQwCGpMUCqBlAxgMwwAmrqQA&name=MwD2Q";
    let escaped = "https://www.playtak.com/?load=%5BSize%20%225%22%5D%5BKomi%20%222%22%5D%0A1.%20a1%20e5%202.%20c3%20d3";
    let wire = "P A1,P E5,P C3,P D3";
    let flags = ["--size", "5", "--komi", "2"];
    for (text, flags) in
        [(link, &[][..]), (escaped, &[]), (wire, &flags), ("1. a1 e5 2. c3 d3 1 - 0", &flags)]
    {
        for shown in
            [run(&[&["show", text, "--json"], flags].concat()).json(), show_stdin(text, flags).json()]
        {
            assert_eq!((&shown["tps"], &shown["komi"]), (&json!("x4,1/x5/x2,1,2,x/x5/2,x4 1 3"), &json!(2)));
        }
    }
    assert_eq!(
        run(&["show", "--size", "5", "--moves", wire, "--json"]).json()["tps"],
        "x4,1/x5/x2,1,2,x/x5/2,x4 1 3"
    );
    assert_eq!(run(&["show", &format!("{link}&ply=0!"), "--json"]).json()["tps"], "x5/x5/x5/x5/2,x4 2 1");
    assert!(run(&["show", "https://ptn.ninja/s/abc"]).failure().contains("a short link holds no game"));
    assert!(run(&["show", "https://playtak.com/games/1/ninjaviewer"]).failure().contains("holds no game"));
    assert!(run(&["show", wire]).failure().contains("give its size with --size"));
}

#[test]
fn a_third_occurrence_is_a_draw_to_every_command() {
    let game = "[Size \"3\"] a1 c3 c3< a1> b3> b1< c3< a1> b3> b1<";
    for args in [&["show", game][..], &["analyze", game, "--depth", "6"], &["tinue", game]] {
        assert!(run(args).success().contains("1/2-1/2: A draw by repetition"), "{args:?}");
        let json = run(&[args, &["--json"]].concat()).json();
        assert_eq!((&json["result"], &json["repetition"]), (&json!("1/2-1/2"), &json!(true)));
        let is_level = json["verdict"] == "none" || json["lines"][0]["wdl"] == json!([0, 1000, 0]);
        assert!(is_level || args[0] == "show", "{json}");
    }
    assert_eq!(run(&["show", game, "--ply", "9", "--json"]).json()["result"], Value::Null);
}

#[test]
fn searchmoves_limits_the_first_move() {
    let analyze = |moves| {
        let args = ["analyze", "-", "--ply", "4", "--depth", "3", "--multipv", "5", "--json"];
        run_with_stdin(&[&args[..], &["--searchmoves", moves]].concat(), ROAD_GAME)
    };
    let analysis = analyze("b2, Sc1 b2").json();
    let firsts: Vec<_> = analysis["lines"].as_array().unwrap().iter().map(|line| &line["pv"][0]).collect();
    assert_eq!(firsts, ["Sc1", "b2"]);
    assert!(analyze("b2 a1").failure().contains("--searchmoves: a1 is illegal"));
    assert!(analyze("").failure().contains("at least one move"));
}

#[test]
fn names_cannot_drive_the_terminal() {
    let shown = run_with_stdin(&["show", "-"], "[Size \"3\"]\n[Player1 \"a\u{1b}[2Jb\"]");
    assert!(shown.success().contains("[2Jb vs Black") && !shown.stdout.contains('\u{1b}'));
}

#[test]
fn perft_counts_alike_however_it_is_run() {
    let divided = run(&["perft", "--size", "5", "--depth", "4", "--divide", "--threads", "3"]);
    assert_eq!(divided.success().split_whitespace().last(), Some("2999784"));
    assert_eq!(divided.stdout.lines().count(), 26);
    assert_eq!(run(&["perft", "--size", "5", "--depth", "4", "--json"]).json()["nodes"], 2_999_784);
    assert_eq!(run(&["perft", "--size", "5", "--depth", "0", "--json"]).json()["nodes"], 1);
    assert_eq!(run_with_stdin(&["perft", "-", "--depth", "2", "--json"], ROAD_GAME).json()["nodes"], 0);
}

#[test]
fn analyze_finds_a_win_and_ranks_the_other_lines() {
    let args = ["analyze", "-", "--ply", "4", "--depth", "3", "--multipv", "2", "--evaluation", "classic"];
    let analysis = run_with_stdin(&[&args[..], &["--json"]].concat(), ROAD_GAME).json();
    assert_eq!((&analysis["bestmove"], analysis["lines"].as_array().unwrap().len()), (&json!("a3"), 2));
    let mut best = analysis["lines"][0].clone();
    assert!(best.as_object_mut().unwrap().remove("flats").unwrap().is_f64());
    assert_eq!(analysis["evaluation"], "classic");
    assert_eq!(best, json!({"cp": 100, "wdl": [1000, 0, 0], "solved": "win", "plies": 1, "pv": ["a3"]}));
    assert!(run_with_stdin(&args, ROAD_GAME).success().contains("Best move: a3"));
    assert!(run(&["analyze", "--size", "5", "--network", "missing.net"]).failure().contains("missing.net"));
}

#[test]
fn analyze_points_to_ply_when_the_game_is_over() {
    assert!(run_with_stdin(&["analyze", "-"], ROAD_GAME).success().contains("--ply, from 0 to 4"));
    let finished = run_with_stdin(&["analyze", "-", "--json"], ROAD_GAME);
    assert!(finished.json()["bestmove"].is_null() && finished.stderr.contains("--ply"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_so_far() {
    use nix::sys::signal::{Signal, kill};

    let mut child = command(&["analyze", "--size", "6", "--time", "600", "--threads", "1"]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.next().unwrap();
    kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    assert!(lines.last().unwrap().starts_with("Best move: "));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("many.tps");
    std::fs::write(&path, "x5/x5/x5/x5/x5 1 1\n".repeat(5000)).unwrap();
    let mut child = command(&["show", path.to_str().unwrap()]).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
