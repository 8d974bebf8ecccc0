//! `waystone games`.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waystone::Game;

use crate::bot::games;
use crate::common::{self, Finished};
use crate::mock::Certificate;
use crate::mock::api::{Api, Mishap, row};

const MOVES: &str = "P A1,P E5,P B1 C,P B2 W,M B1 B2 1";

/// Of every four games, `a_ice` plays the first two and `alice`, whom the server confuses with her, the third.
fn game(id: u64) -> Value {
    let players = [["a_ice", "bob"], ["carol", "a_ice"], ["alice", "bob"], ["bob", "carol"]];
    let mut row = row(id, players[id as usize % 4], MOVES);
    row["size"] = json!(if id.is_multiple_of(3) { 6 } else { 5 });
    row
}

fn fetch(api: &Api, args: &[&str]) -> Finished {
    common::run(&[&["games", "--api", &api.url], args].concat())
}

fn ids(text: &str) -> Vec<u64> {
    games(text).iter().map(|game| game.tag("PlayTakID").unwrap().parse().unwrap()).collect()
}

fn hers(ids: std::ops::Range<u64>) -> Vec<u64> {
    ids.filter(|id| id % 4 < 2).collect()
}

#[test]
fn filters_hold_across_pages() {
    let api = Api::with_rows((1..1000).map(game), None);
    for (flags, expected) in [
        ("", hers(1..1000)),
        ("--count 210", hers(580..1000)),
        ("--size 6 --opponent CAROL --count 2", vec![981, 993]),
        ("--since 2025-01-03 --until 2025.01.04", hers(20..40)),
        ("--until 2025-01-02 --count 3", vec![13, 16, 17]),
        ("--since 2030-01-01", vec![]),
        ("--opponent nobody", vec![]),
    ] {
        let args: Vec<&str> = ["A_ICE"].into_iter().chain(flags.split_whitespace()).collect();
        assert_eq!(ids(fetch(&api, &args).success()), expected, "{flags}");
    }
}

#[test]
fn a_row_becomes_the_game_that_was_played() {
    let mut rows = [1, 2, 3, 4].map(|id| row(id, ["alice", "bob\"]\n[Size \"3"], MOVES));
    (rows[0]["komi"], rows[0]["pieces"], rows[0]["opening"]) =
        (json!(5), json!(25), json!("double black stack"));
    (rows[1]["notation"], rows[2]["notation"]) = (json!(""), json!("P A1,X"));
    let api = Api::with_rows(rows, None);
    let finished = fetch(&api, &["alice"]);
    let [first, last] = &games(finished.success())[..] else { panic!("{}", finished.stdout) };
    assert_eq!(Game::from_ptn(first).unwrap().tps(), "x4,1/x5/x5/x,21C,x3/22,x4 2 3");
    let tags = ["Komi", "Flats", "Caps", "Rating1", "Rating2", "Date", "Time", "Clock"]
        .map(|name| first.tag(name).unwrap_or("-"));
    assert_eq!(tags, ["2.5", "25", "1", "1500", "-", "2025.01.01", "02:24:00", "10:00 +10"]);
    assert_eq!(Game::from_ptn(last).unwrap().rules().size(), 5);
    assert!(finished.stderr.contains("game 3 is left out") && finished.stderr.contains("1 without moves"));
}

#[test]
fn a_second_run_adds_what_is_new_or_has_ended_since() {
    let in_progress = |id| row(id, ["a_ice", "bob"], "");
    let api = Api::with_rows((1..1000).map(|id| if id == 800 { in_progress(id) } else { game(id) }), None);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.ptn");
    let update = |flags: &[&str]| {
        api.log.lock().unwrap().rows_sent = 0;
        fetch(&api, &[&["a_ice", "--output", path.to_str().unwrap()], flags].concat()).success();
        (ids(&fs::read_to_string(&path).unwrap()), api.log.lock().unwrap().rows_sent)
    };
    assert_eq!(update(&["--count", "2"]).0, [996, 997]);
    // A narrower run must not hide the older games from a wider one.
    let stored = [vec![996, 997], hers(1..800), hers(801..996)].concat();
    assert_eq!(update(&[]).0, stored);
    api.mock.site().rows[799] = game(800);
    api.mock.site().rows.push(game(1000));
    assert_eq!(update(&[]).0, [stored, vec![800, 1000]].concat());
    // Only the last 31 days are read again: ids 700 to 1000, of which the server finds three in four.
    let whole = fs::read(&path).unwrap();
    assert_eq!((update(&[]).1, fs::read(&path).unwrap()), (227, whole.clone()));
    fs::write(&path, &whole[..whole.len() - 20]).unwrap();
    update(&[]);
    assert_eq!(fs::read(&path).unwrap(), whole);
}

#[test]
fn it_waits_out_throttling_and_silence() {
    let api = Api::with_rows((1..9).map(game), None);
    api.log.lock().unwrap().mishaps.extend([Mishap::Answer(429, json!({})), Mishap::Silence]);
    let start = Instant::now();
    assert_eq!(ids(fetch(&api, &["a_ice", "--timeout", "3"]).success()), hers(1..9));
    assert!(start.elapsed() >= Duration::from_secs(2 + 3 + 2));
}

#[test]
fn an_error_sent_as_success_stops_it_and_loses_nothing() {
    let api = Api::with_rows((1..400).map(game), None);
    let error = json!({"response": {"statusCode": 404}, "status": 404, "message": "Not Found"});
    api.log.lock().unwrap().mishaps.extend([
        Mishap::None,
        Mishap::Answer(200, error),
        Mishap::Answer(200, json!("<html>")),
    ]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.ptn");
    let args = ["a_ice", "--output", path.to_str().unwrap()];
    assert!(fetch(&api, &args).failure().contains("it answered 404 Not Found"));
    assert!(fetch(&api, &args).failure().contains("not a list of games"));
    fetch(&api, &args).success();
    assert_eq!(ids(&fs::read_to_string(&path).unwrap()), hers(1..400));
}

#[test]
fn an_unknown_player_is_an_error() {
    let api = Api::with_rows((1..9).map(game), None);
    for name in ["nobody", "b_b"] {
        assert!(fetch(&api, &[name]).failure().contains(&format!("no games of a player named {name}")));
    }
    let folder = tempfile::tempdir().unwrap();
    fetch(&api, &["nobody", "--output", folder.path().join("games.ptn").to_str().unwrap()]).failure();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    assert!(fetch(&api, &["%"]).failure().contains("letters, digits"));
}

#[test]
fn the_certificate_is_checked() {
    let (certificate, file) = (Certificate::new("127.0.0.1"), tempfile::NamedTempFile::new().unwrap());
    fs::write(&file, &certificate.pem).unwrap();
    let api = Api::with_rows([game(1)], Some(certificate));
    assert!(fetch(&api, &["carol"]).failure().contains("certificate"));
    assert_eq!(api.log.lock().unwrap().requests, 0);
    assert_eq!(ids(fetch(&api, &["carol", "--ca-file", file.path().to_str().unwrap()]).success()), [1]);
}
