//! Runs `waystone serve` on loopback, and talks to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use crate::common::command;

const PATIENCE: Duration = Duration::from_secs(60);

pub type Socket = WebSocket<TcpStream>;

pub struct Server {
    child: Child,
    pub address: String,
}

impl Server {
    pub fn start(args: &[&str]) -> Self {
        let mut child = command(&["serve", "--port", "0"]).args(args).spawn().unwrap();
        let mut banner = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
        let address = banner.trim().strip_prefix("Play at http://").unwrap().trim_end_matches('/').to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        Self { child, address }
    }

    pub fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// A WebSocket, or the status that refused it.
    pub fn connect_with(&self, header: &'static str, value: &str) -> Result<Socket, u16> {
        let mut request = format!("ws://{}", self.address).into_client_request().unwrap();
        request.headers_mut().insert(header, value.parse().unwrap());
        match tungstenite::client(request, self.stream()) {
            Ok((socket, _)) => Ok(socket),
            Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    pub fn connect(&self) -> Socket {
        self.connect_with("origin", "https://ptn.ninja").unwrap()
    }

    /// The status and the body.
    pub fn request(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        response(self.send(start, headers, body))
    }

    pub fn send(&self, start: &str, headers: &str, body: &str) -> TcpStream {
        let length = body.len();
        self.send_raw(&format!(
            "{start} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        ))
    }

    pub fn send_raw(&self, text: &str) -> TcpStream {
        let mut stream = self.stream();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// What the server prints on stderr, up to the first line that holds `last`.
    pub fn complaints_until(&mut self, last: &str) -> Vec<String> {
        let (stderr, (sender, printed)) = (self.child.stderr.take().unwrap(), channel());
        thread::spawn(move || {
            BufReader::new(stderr).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut lines = Vec::<String>::new();
        while !lines.last().is_some_and(|line| line.contains(last)) {
            lines.push(printed.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("{last} in {lines:?}")));
        }
        lines
    }
}

/// The status and the body.
pub fn response(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.to_owned())
}

/// For what the server does a moment after a client has gone.
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// Sends each command as a message, and returns the first line that starts with `wanted`.
pub fn ask(socket: &mut Socket, commands: &[&str], wanted: &str) -> String {
    commands.iter().for_each(|&command| socket.send(Message::text(command)).unwrap());
    loop {
        let line = socket.read().unwrap().into_text().unwrap();
        if line.starts_with(wanted) {
            return line.to_string();
        }
    }
}

pub fn close_code(socket: &mut Socket) -> CloseCode {
    loop {
        if let Message::Close(frame) = socket.read().unwrap() {
            return frame.unwrap().code;
        }
    }
}
