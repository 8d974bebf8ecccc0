//! The server's limits, as the manual lists them.

use tungstenite::Message;
use tungstenite::protocol::frame::coding::CloseCode;

use crate::harness::{Server, Socket, ask, close_code, eventually, response};

const NINJA: &str = "https://ptn.ninja";
const REPLY: &str = r#"{"reply":{"size":5,"halfKomi":0,"person":1,"level":1,"moves":[]}}"#;
const QUICK: &str = r#"{"choices":{"start":"[Size 3]","moves":[]}}"#;

#[test]
fn limits_are_refused_with_their_cause() {
    let server = Server::start(&[]);
    let flood = format!("go infinite\n{}", "position startpos\n".repeat(2000));
    for (command, cause, code) in [
        ("setoption name Hash value 257", "from 1 to 256", None),
        ("setoption name Threads value 257", "Threads: expected", None),
        ("setoption name EvalFile value Cargo.toml", "may not name files", None),
        (&"x".repeat(70_000), "a message may have 65536 bytes", Some(CloseCode::Size)),
        (&flood, "1024 commands may wait", Some(CloseCode::Policy)),
    ] {
        let mut socket = server.connect();
        let error = ask(&mut socket, &[command], "info error");
        assert!(error.contains(cause), "{error}");
        assert_eq!(code.map(|_| close_code(&mut socket)), code);
    }
    assert_eq!(server.request("POST /call", "", &" ".repeat(70_000)).0, 413);
    assert_eq!(server.request("GET /", &format!("Cookie: {}\r\n", "x".repeat(70_000)), "").0, 413);
}

#[test]
fn a_full_server_refuses_until_a_search_is_dropped() {
    let server = Server::start(&[]);
    let mut sockets: Vec<Socket> = (0..32).map(|_| server.connect()).collect();
    assert_eq!(server.connect_with("origin", NINJA).err(), Some(503));
    assert_eq!(server.request("GET /", "", "").0, 200);
    for _ in 0..40 {
        let mut dropped = sockets.pop().unwrap();
        ask(&mut dropped, &["go depth 90", "go depth 90"], "info depth");
        drop(dropped);
        sockets.extend((0..30).find_map(|_| server.connect_with("origin", NINJA).ok()));
        assert_eq!(sockets.len(), 32);
    }
}

#[test]
fn a_request_may_reach_its_limits_but_not_pass_them() {
    let server = Server::start(&[]);
    for (extra, status) in [(0, 200), (1, 413)] {
        let head = "GET / HTTP/1.1\r\nHost: localhost\r\nCookie: ";
        let filler = "x".repeat(32_768 + extra - head.len() - 4);
        assert_eq!(response(server.send_raw(&format!("{head}{filler}\r\n\r\n"))).0, status);

        let body = QUICK.to_owned() + &" ".repeat(65_536 + extra - QUICK.len());
        assert_eq!(server.request("POST /call", "", &body).0, status);
        let head = "POST /call HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n";
        let chunked = format!("{head}{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
        assert_eq!(response(server.send_raw(&chunked)).0, status);
    }
}

#[test]
fn slow_requests_time_out_and_a_quiet_websocket_outlasts_them() {
    let server = Server::start(&[]);
    let mut quiet = server.connect();
    let head = "POST /call HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{";
    for stream in ["", &head[..30], head].map(|text| server.send_raw(text)) {
        assert_eq!(response(stream).0, 408);
    }
    ask(&mut quiet, &["isready"], "readyok");
}

#[test]
fn connections_past_the_limit_are_told_so() {
    let server = Server::start(&[]);
    let mut idle = Vec::new();
    // On a slow machine the first of them may time out before the last is made.
    let cause = eventually(|| {
        idle = (0..200).map(|_| server.stream()).collect();
        let (status, cause) = server.request("GET /", "", "");
        (status == 503).then_some(cause)
    });
    assert!(cause.contains("200 connections"), "{cause}");
    drop(idle);
    eventually(|| (server.request("GET /", "", "").0 == 200).then_some(()));
}

fn sets_hash(socket: &mut Socket, megabytes: usize) -> bool {
    let first = ask(socket, &[&format!("setoption name Hash value {megabytes}"), "isready"], "");
    if first != "readyok" {
        assert!(first.contains("all its clients share 200 MB"), "{first}");
        ask(socket, &[], "readyok");
    }
    first == "readyok"
}

#[test]
fn all_clients_share_one_allowance_of_memory() {
    let server = Server::start(&["--memory", "200"]);
    let (mut first, mut second) = (server.connect(), server.connect());
    assert!(sets_hash(&mut first, 128) && !sets_hash(&mut second, 64));
    assert_eq!(server.connect_with("origin", NINJA).err(), Some(503));
    assert_eq!(server.request("POST /call", "", REPLY).0, 503);
    assert_eq!(server.request("POST /call", "", QUICK).0, 200);
    ask(&mut second, &["go depth 1"], "bestmove");

    assert!(sets_hash(&mut first, 100) && sets_hash(&mut second, 64));
    drop(first);
    eventually(|| sets_hash(&mut second, 184).then_some(()));
}

#[test]
fn waiting_commands_count_towards_the_memory() {
    let server = Server::start(&["--memory", "50"]);
    let mut socket = server.connect();
    let long = format!("position {}", "x".repeat(60_000));
    for _ in 0..100 {
        ask(&mut socket, &[&long], "info error position");
    }
    ask(&mut socket, &["position startpos", "go infinite"], "info depth");
    (0..60).for_each(|_| socket.send(Message::text(&*long)).unwrap());
    assert!(ask(&mut socket, &[], "info error").contains("share 50 MB"));
    assert_eq!(close_code(&mut socket), CloseCode::Policy);
}

#[test]
fn an_idle_engine_of_the_page_gives_way_to_a_connection() {
    let server = Server::start(&["--memory", "48"]);
    assert_eq!(server.request("POST /call", "", REPLY).0, 200);
    ask(&mut server.connect(), &["go depth 1"], "bestmove");
}

#[test]
fn a_client_that_takes_nothing_loses_its_engine() {
    let server = Server::start(&["--memory", "48"]);
    let mut deaf = server.connect();
    // These answers outgrow every buffer on the way.
    let searches = "go depth 2\n".repeat(1000);
    let start = "setoption name MultiPV value 256\nteinewgame 8\nposition startpos moves a1 h8";
    deaf.send(Message::text(format!("{start}\n{searches}"))).unwrap();
    ask(&mut eventually(|| server.connect_with("origin", NINJA).ok()), &["isready"], "readyok");
}
