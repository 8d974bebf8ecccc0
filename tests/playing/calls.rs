//! How the server carries the page's calls. What they answer is tested in the core.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::harness::{Server, eventually};

fn on_8x8(name: &str) -> String {
    json!({ name: { "start": "[Size \"8\"]", "moves": ["a1", "h8"] } }).to_string()
}

#[test]
fn a_call_ends_in_a_result_or_an_error_and_a_bad_one_is_refused() {
    let server = Server::start(&[]);
    let last_line = |request: &str| {
        let (status, body) = server.request("POST /call", "", request);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str::<Value>(body.lines().rfind(|line| line.starts_with('{')).unwrap()).unwrap()
    };
    assert_eq!(last_line(&on_8x8("choices"))["result"].as_array().unwrap().len(), 62 * 3 + 2);
    let hint = |moves: &[&str]| {
        json!({ "hint": { "start": "[TPS \"2,x2/2,x2/1,1,x 1 3\"]", "moves": moves } }).to_string()
    };
    assert_eq!(last_line(&hint(&[]))["result"]["ptn"], "c1");
    assert_eq!(last_line(&hint(&["c1"])), json!({ "error": "the game is over" }));
    assert_eq!(
        server.request("POST /call", "", &hint(&["a1"])),
        (400, "a1 is illegal: a1 is occupied\n".to_owned())
    );
    assert_eq!(server.request("POST /call", "Origin: null\r\n", &hint(&[])).0, 403);
}

#[test]
fn progress_arrives_during_a_search_and_leaving_stops_it() {
    let server = Server::start(&["--memory", "48"]);
    let moves = "a1 h8 b1 g8 c1 f8 d1 e8 a3 h6 b3 g6 c3 f6 d3 e6 a5 h4 b5 g4 c5 f4 d5 e4";
    let shuffles = "a3+ h6- a4- h5+ ".repeat(100);
    // Reviewing this takes far longer than `eventually` waits.
    let review = json!({ "review": { "ptn": format!("[Size \"8\"]\n{moves} {shuffles}"), "deep": true } });
    let mut lines = BufReader::new(server.send("POST /call", "", &review.to_string())).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("{\"progress\":")));
    assert_eq!(server.request("POST /call", "", &on_8x8("hint")).0, 503);
    drop(lines);
    eventually(|| (server.request("POST /call", "", &on_8x8("hint")).0 == 200).then_some(()));
}

#[test]
fn a_long_answer_counts_towards_the_memory() {
    let server = Server::start(&["--memory", "48"]);
    let game = format!("[Size \"5\"]\n{}", format!("{{{}}} ", "x".repeat(1000)).repeat(1100));
    let link = format!("https://ptn.ninja/{}", lz_str::compress_to_encoded_uri_component(&game));
    let read = json!({ "read": { "text": link, "line": 1 } }).to_string();
    assert_eq!(server.request("POST /call", "", &read).0, 200);
    let _holder = server.connect();
    assert_eq!(server.request("POST /call", "", &read).0, 503);
}

#[test]
fn the_files_of_the_first_release_are_still_served() {
    let server = Server::start(&[]);
    for name in ["", "board.css", "board.js", "play.css", "play.js", "server.js", "spread.js", "icon.svg"] {
        assert_eq!(server.request(&format!("GET /{name}"), "", "").0, 200, "{name}");
    }
}
