//! How the server carries the page's calls. What they answer is tested in the core.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::harness::{Server, eventually, response};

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
    assert_eq!(last_line(&on_8x8("choices"))["result"]["choices"].as_array().unwrap().len(), 62 * 3 + 2);
    let hint = |moves: &[&str]| {
        json!({ "hint": { "start": "[TPS \"2,x2/2,x2/1,1,x 1 3\"]", "moves": moves } }).to_string()
    };
    assert_eq!(last_line(&hint(&[]))["result"]["hint"]["ptn"], "c1");
    assert_eq!(last_line(&hint(&["c1"])), json!({ "error": "the game is over" }));
    assert_eq!(last_line(&hint(&["a1"])), json!({ "error": "a1 is illegal: a1 is occupied" }));
    assert_eq!(server.request("POST /call", "", r#"{"dance":{}}"#).0, 400);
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

fn link(comments: usize) -> String {
    let game = format!("[Size \"5\"]\n{}", "{a}".repeat(comments));
    format!("https://ptn.ninja/{}", lz_str::compress_to_encoded_uri_component(&game))
}

#[test]
fn a_call_is_charged_for_what_its_links_unpack_to() {
    let server = Server::start(&["--memory", "64"]);
    let calls = |link: String| {
        let hint = json!({ "hint": { "start": link, "moves": [] } }).to_string();
        [format!(r#"{{"read":{{}}}}{link}"#), json!({ "open": { "ptn": link } }).to_string(), hint]
    };
    for (comments, status) in [(660_000, 503), (1000, 200)] {
        let sent = calls(link(comments)).map(|call| server.send("POST /call", "", &call));
        assert_eq!(sent.map(|stream| response(stream).0), [status; 3]);
    }
}

#[test]
fn a_file_may_be_large_and_is_charged_before_it_is_read() {
    let server = Server::start(&["--memory", "48"]);
    let read = format!(r#"{{"read":{{}}}}[Size "5"] {{{}}}"#, "x".repeat(100_000));
    assert_eq!(server.request("POST /call", "", &read).0, 413);
    assert_eq!(server.request("POST /call", "", &on_8x8("hint")).0, 200);
    assert_eq!(server.request("POST /call/file", "", &read).0, 200, "an idle engine gives way");
    for (length, status) in [(8_000_000, 503), (9_000_000, 413)] {
        let head = format!("POST /call/file HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n");
        assert_eq!(response(server.send_raw(&head)).0, status);
    }
}

#[test]
fn a_long_answer_counts_towards_the_memory() {
    let server = Server::start(&["--memory", "48"]);
    let ptn = format!("[Size \"8\"] a1 h8 {}", "h8- a1+ h7+ a2- ".repeat(490));
    let open = json!({ "open": { "ptn": ptn } }).to_string();
    assert_eq!(server.request("POST /call", "", &open).0, 200);
    let _holder = server.connect();
    assert_eq!(server.request("POST /call", "", &open).0, 503);
}
