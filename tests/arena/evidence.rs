//! What counts towards a result: forfeits do, repeats do not, and the opponent matters.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{Folder, PLAIN, assert_refused, remarks};

const OUT: &str = "--all-engines nodes=1 --ptnout out.ptn";

#[test]
fn an_engine_that_forfeits_fails_the_sprt() {
    let folder = Folder::with_large_book();
    let played = folder.play(&["crash", "none"], &format!("-g 200 --sprt elo0=0 elo1=300 {OUT}"));
    assert_eq!(played["sprt"]["verdict"], "H0");
    assert!(
        played["elo"].as_f64().unwrap() < 0.0
            && played["losses"].as_u64() >= played["faults"]["crash"].as_u64()
    );
    assert_eq!(folder.report("out.ptn --sprt elo0=0 elo1=300"), played);
}

#[test]
fn a_repeat_counts_once_and_the_match_stops_when_nothing_is_new() {
    for concurrency in [1, 4] {
        let folder = Folder::new();
        folder.write("book.txt", "a1 c3\na1 c1\na1 c1\nb2 a1\n");
        let flags = format!("-g 1000000 -c {concurrency} --sprt elo0=0 elo1=10 {OUT} --resume");
        let played = folder.play(&PLAIN, &flags);
        assert_eq!([&played["games"], &played["pairs"]], [&json!(6), &json!([0, 0, 3, 0, 0])]);
        assert!(played["sprt"]["verdict"].is_null() && played["repeats"].as_u64().unwrap() < 40);
        assert_eq!(folder.report("out.ptn --sprt elo0=0 elo1=10"), played);
        let before = folder.read("out.ptn");
        let again = remarks(folder.command("match", &PLAIN, &format!("{flags} -s 4 -b book.txt")));
        assert!(again.contains("nothing new") && (concurrency > 1 || folder.read("out.ptn") == before));
    }
}

#[test]
fn engines_that_vary_their_play_go_round_the_book() {
    let folder = Folder::new();
    folder.write("book.txt", "a1 c3\n");
    assert_eq!(folder.play(&["varied", "none"], "-g 12 --all-engines nodes=1")["games"], 12);
}

#[test]
fn a_second_run_into_a_file_takes_fresh_openings() {
    let folder = Folder::new();
    for flags in ["-g 4", "-g 3 --shuffle-book", "-g 2", "-g 4 --resume"] {
        folder.play(&PLAIN, &format!("{flags} {OUT}"));
    }
    assert_eq!(BTreeSet::from_iter(folder.openings("out.ptn")).len(), 6);
    let merged = folder.report("out.ptn");
    assert_eq!([&merged["games"], &merged["repeats"]], [&json!(11), &json!(0)]);
    // One game of the book is left.
    assert_eq!(
        folder.play(&PLAIN, &format!("-g 100 {OUT}"))["games"].as_u64().unwrap() + 11,
        folder.report("out.ptn")["games"]
    );
}

#[test]
fn a_second_run_of_shards_takes_fresh_openings() {
    let folder = Folder::with_large_book();
    for shard in [1, 2, 3, 1, 2, 3] {
        folder.play(&PLAIN, &format!("-g 8 --all-engines nodes=1 --shard {shard}/3 --ptnout {shard}.ptn"));
    }
    assert_eq!(folder.report("1.ptn 2.ptn 3.ptn")["games"], 16);
}

/// Bare results, as a rating list has them. Each meeting is White, Black, and White's wins and losses.
fn report(meetings: &[(&str, &str, usize, usize)]) -> (Value, String) {
    let games = meetings.iter().flat_map(|&(white, black, wins, losses)| {
        (0..wins + losses).map(move |game| {
            let result = if game < wins { "1-0" } else { "0-1" };
            format!("[Size \"5\"]\n[Player1 \"{white}\"]\n[Player2 \"{black}\"]\n[Round \"{game}\"]\n\n1. {result}\n\n")
        })
    });
    let folder = Folder::new();
    folder.write("games.ptn", &games.collect::<String>());
    let table = folder.command("report", &[], "games.ptn").output().unwrap().stdout;
    (folder.report("games.ptn"), String::from_utf8(table).unwrap())
}

#[test]
fn a_report_ranks_by_the_joint_ratings() {
    let (summary, table) =
        report(&[("host", "good", 15, 45), ("host", "poor", 100, 10), ("best", "good", 20, 0)]);
    let engines = summary["engines"].as_array().unwrap();
    let engine = |name: &str| engines.iter().find(|engine| engine["name"] == name).unwrap();
    let field = |name, field: &str| engine(name)[field].as_f64().unwrap();
    assert_eq!(["best", "good", "host", "poor"].map(|name| field(name, "rank")), [1.0, 2.0, 3.0, 4.0]);
    assert!((field("good", "elo") - field("host", "elo") - 190.85).abs() < 0.01);
    assert!(
        field("good", "elo_low") < field("good", "elo") && field("good", "elo") < field("good", "elo_high")
    );
    assert!(engine("best")["elo"].is_null() && field("best", "elo_low") > field("good", "elo"));
    let second_line: Vec<_> = table.lines().nth(1).unwrap().split_whitespace().take(2).collect();
    assert_eq!(second_line, ["best", ">+538"], "{table}");
}

#[test]
fn a_perfect_score_ranks_above_a_lesser_one_and_no_win_ranks_last() {
    let field =
        [("host", "good", 1, 19), ("host", "best", 0, 20), ("host", "poor", 19, 1), ("good", "none", 1, 0)];
    let table = report(&field).1;
    let ranked: Vec<_> = table.lines().skip(1).take(5).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(ranked, ["best", "good", "host", "poor", "none"], "{table}");
}

#[test]
fn a_match_reads_a_book_made_with_the_same_defaults() {
    let folder = Folder::new();
    remarks(folder.command("openings", &[], "--count 20 --nodes 16 --margin 100 -o made.txt"));
    assert!(folder.read("made.txt").contains('e') && !folder.read("made.txt").contains(['f', '6']));
    remarks(folder.command("match", &PLAIN, "-g 1 -b made.txt --all-engines nodes=1"));
}

#[test]
fn a_mirrored_or_transposed_game_is_a_repeat() {
    let folder = Folder::new();
    let game = |(round, moves): (usize, &str)| {
        let site = "builds 1 vs 2; settings 1 vs 2; opening 1; plies 5; format 2";
        format!(
            "[Site \"{site}\"][Round \"{round}\"][Player1 \"a\"][Player2 \"b\"][Size \"4\"]\n{moves} 1-0\n\n"
        )
    };
    let lines = ["a1 d4 b1 c2 b3 a2", "d1 a4 c1 b2 c3 d2", "a1 d4 b3 c2 b1 a2", "a1 d4 b1 c2 b3 a3"];
    folder.write("out.ptn", &String::from_iter((1..).zip(lines).map(game)));
    let report = folder.report("out.ptn");
    assert_eq!([&report["games"], &report["repeats"]], [2, 2]);
}

#[test]
fn a_log_is_added_to_a_log_but_not_to_games() {
    let folder = Folder::new();
    for _ in 0..2 {
        folder.play(&PLAIN, &format!("-g 1 --log log.txt {OUT}"));
    }
    let before = folder.read("out.ptn");
    let logging = folder.command("match", &PLAIN, "-g 1 -s 4 --all-engines nodes=1 --log out.ptn");
    assert_refused(logging, "a log would spoil");
    assert_eq!(folder.read("out.ptn"), before);
}
