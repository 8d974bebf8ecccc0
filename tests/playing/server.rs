use std::io::Read;
use std::net::Shutdown;

use tungstenite::protocol::frame::coding::CloseCode;

use crate::common::run;
use crate::harness::{Server, ask, close_code, response};

#[test]
fn each_connection_has_its_own_engine() {
    let server = Server::start(&["--skill", "7"]);
    let (mut busy, mut other) = (server.connect(), server.connect());
    ask(&mut busy, &["teinewgame 8", "go infinite", "isready"], "readyok");
    assert!(ask(&mut other, &["tei"], "option name Skill").contains("default 7"));
    assert_eq!(
        ask(&mut other, &["position tps 2,x2/2,x2/1,1,x 1 3\ngo depth 1\n"], "bestmove"),
        "bestmove c1"
    );
    assert_ne!(ask(&mut busy, &["stop", "quit"], "bestmove"), "bestmove --");
    assert_eq!(close_code(&mut busy), CloseCode::Normal);
    ask(&mut other, &["isready"], "readyok");
}

#[test]
fn other_sites_and_hosts_are_refused() {
    let server = Server::start(&["--allow-origin", "https://club.example"]);
    assert!(server.connect_with("origin", "https://club.example").is_ok());
    assert_eq!(server.connect_with("origin", "https://ptn.ninja.example").err(), Some(403));
    assert_eq!(server.connect_with("host", "rebound.example").err(), Some(403));
    assert_eq!(server.request("POST /call", "Origin: null\r\n", "{}").0, 403);
    assert_eq!(server.request("GET /", "Host: rebound.example\r\n", "").0, 400);
    assert_eq!(server.request("GET /../Cargo.toml", "", "").0, 404);
}

#[test]
fn a_port_in_use_is_explained() {
    let server = Server::start(&[]);
    let port = server.address.rsplit(':').next().unwrap();
    assert!(run(&["serve", "--port", port]).failure().contains(&format!("port {port} is already in use")));
}

#[test]
fn a_client_may_close_its_side_and_still_get_a_file() {
    let server = Server::start(&[]);
    let stream = server.send("GET /board/board.js", "", "");
    stream.shutdown(Shutdown::Write).unwrap();
    assert_eq!(response(stream).0, 200);
}

#[test]
fn every_response_forbids_framing_and_sniffing() {
    let server = Server::start(&[]);
    let huge = format!("Cookie: {}\r\n", "x".repeat(40_000));
    for (start, headers, status) in [
        ("GET /?a=b", "", 200),
        ("POST /none", "", 404),
        ("GET /", "Origin: null\r\n", 403),
        ("PUT /", "", 405),
        ("GET /", &huge, 413),
    ] {
        let mut text = String::new();
        server.send(start, headers, "").read_to_string(&mut text).unwrap();
        assert!(text.starts_with(&format!("HTTP/1.1 {status} ")), "{text}");
        assert!(text.contains("frame-ancestors 'none'") && text.contains("nosniff"), "{text}");
    }
    assert_eq!(server.request("HEAD /", "", ""), (200, String::new()));
    assert_eq!(response(server.send_raw("tei\nisready\n")).0, 400);
}

#[test]
fn refusals_are_printed_once_where_the_server_runs() {
    let mut server = Server::start(&[]);
    let mut socket = server.connect();
    let refused = "setoption name Hash value 999";
    ask(&mut socket, &[refused, refused, "setoption name Flats value 80", "isready"], "readyok");
    server.connect_with("origin", "https://other.example").unwrap_err();
    let printed = server.complaints_until("other.example");
    assert_eq!(printed.len(), 3, "{printed:?}");
    assert!(printed[0].contains("Hash: expected") && printed[1].contains("Flats"), "{printed:?}");
}

#[test]
fn a_server_whose_complaints_nobody_reads_goes_on_serving() {
    let server = Server::start(&[]);
    let mut socket = server.connect();
    for attempt in 0..2000 {
        ask(&mut socket, &[&format!("setoption name Hash value -{attempt}")], "info error");
    }
    assert_eq!(server.request("GET /", "Origin: null\r\n", "").0, 403);
}
