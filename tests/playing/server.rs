use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use crate::common::{command, run};

type Socket = WebSocket<TcpStream>;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(args: &[&str]) -> Self {
        let mut child = command(&["serve", "--port", "0"]).args(args).stderr(Stdio::null()).spawn().unwrap();
        let mut banner = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
        let address = banner.trim().strip_prefix("Play at http://").unwrap().trim_end_matches('/').to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        Self { child, address }
    }

    fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream
    }

    /// A WebSocket, or the status that refused it.
    fn connect_with(&self, header: &'static str, value: &str) -> Result<Socket, u16> {
        let mut request = format!("ws://{}", self.address).into_client_request().unwrap();
        request.headers_mut().insert(header, value.parse().unwrap());
        match tungstenite::client(request, self.stream()) {
            Ok((socket, _)) => Ok(socket),
            Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    fn connect(&self) -> Socket {
        self.connect_with("origin", "https://ptn.ninja").unwrap()
    }

    /// The status and the body.
    fn request(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut response, length) = (self.stream(), String::new(), body.len());
        write!(
            stream,
            "{start} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// Sends each command as a message, and returns the first line that starts with `wanted`.
fn ask(socket: &mut Socket, commands: &[&str], wanted: &str) -> String {
    commands.iter().for_each(|&command| socket.send(Message::text(command)).unwrap());
    loop {
        let line = socket.read().unwrap().into_text().unwrap();
        if line.starts_with(wanted) {
            return line.to_string();
        }
    }
}

fn close_code(socket: &mut Socket) -> CloseCode {
    loop {
        if let Message::Close(frame) = socket.read().unwrap() {
            return frame.unwrap().code;
        }
    }
}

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
    assert_eq!(server.request("POST /play/hint", "Origin: null\r\n", "{}").0, 403);
    assert_eq!(server.request("GET /", "Host: rebound.example\r\n", "").0, 400);
    assert_eq!(server.request("GET /../Cargo.toml", "", "").0, 404);
}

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
    assert_eq!(server.request("POST /play/state", "", &" ".repeat(70_000)).0, 413);
    assert_eq!(server.request("GET /", &format!("Cookie: {}\r\n", "x".repeat(70_000)), "").0, 413);
}

#[test]
fn a_full_server_refuses_until_a_search_is_dropped() {
    let server = Server::start(&[]);
    let mut sockets: Vec<Socket> = (0..32).map(|_| server.connect()).collect();
    assert_eq!(server.connect_with("origin", "https://ptn.ninja").err(), Some(503));
    assert_eq!(server.request("GET /", "", "").0, 200);
    for _ in 0..40 {
        let mut dropped = sockets.pop().unwrap();
        ask(&mut dropped, &["go depth 90", "go depth 90"], "info depth");
        drop(dropped);
        sockets.extend((0..30).find_map(|_| server.connect_with("origin", "https://ptn.ninja").ok()));
        assert_eq!(sockets.len(), 32);
    }
}

#[test]
fn a_port_in_use_is_explained() {
    let server = Server::start(&[]);
    let port = server.address.rsplit(':').next().unwrap();
    assert!(run(&["serve", "--port", port]).failure().contains(&format!("port {port} is already in use")));
}

#[test]
fn the_page_is_told_the_rules() {
    let server = Server::start(&[]);
    let call = |name: &str, moves: &str| {
        let moves: Vec<&str> = moves.split(' ').collect();
        let game = json!({ "size": 3, "halfKomi": 1, "person": 1, "level": 3, "moves": moves });
        server.request(&format!("POST /play/{name}"), "", &game.to_string())
    };
    let read = |name, moves| serde_json::from_str::<Value>(&call(name, moves).1).unwrap();
    assert_eq!(read("state", "c3")["choices"].as_array().unwrap().len(), 8);
    assert_eq!(read("reply", "c3 a1 a2 c2")["ptn"], "a3");
    assert_eq!(read("state", "c3 a1 a2 c2 a3")["ending"], "Waystone wins with a road.");
    assert_eq!(call("state", "c3 c3"), (400, "c3 is illegal: c3 is occupied\n".to_owned()));
    assert_eq!(call("reply", "c3 a1 a2 c2 a3").0, 400);
}
