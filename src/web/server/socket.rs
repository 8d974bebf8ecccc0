//! Carries a TEI session over a WebSocket: text messages of whole lines, in both directions.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use super::MAX_MESSAGE_BYTES;
use super::http::{Response, Status};
use crate::tei::{Profile, Session};

const MAX_BACKLOG: usize = 1024;
/// A quiet client is pinged this often, which finds out if its machine has gone away.
const PING_INTERVAL: Duration = Duration::from_secs(30);
const CHUNK_BYTES: usize = 4096;

/// A stream whose input is handed to it. The wait for input then holds no lock, and the engine can write meanwhile.
struct Fed {
    input: VecDeque<u8>,
    output: TcpStream,
}

impl Read for Fed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.input.is_empty() { Err(ErrorKind::WouldBlock.into()) } else { self.input.read(buffer) }
    }
}

impl Write for Fed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes).inspect_err(|_| {
            // This wakes the reader, which ends the session.
            let _ = self.output.shutdown(Shutdown::Both);
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone)]
struct Socket(Arc<Mutex<WebSocket<Fed>>>);

/// Completes the handshake that `request` began, and returns when the engine has stopped and is freed.
pub fn carry_session(stream: &TcpStream, request: Vec<u8>, profile: Profile) -> Result<(), Response> {
    let output = stream.try_clone().map_err(|error| Response::refusal(Status::Busy, error))?;
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default()
        .read_buffer_size(CHUNK_BYTES)
        .max_message_size(limit)
        .max_frame_size(limit);
    let accepted = tungstenite::accept_with_config(Fed { input: request.into(), output }, Some(config));
    let socket = Socket(Arc::new(Mutex::new(accepted.map_err(Response::bad)?)));

    let writer = socket.clone();
    let emit = move |line: &str| writer.lock().send(Message::text(line)).map_err(io::Error::other);
    let farewell = match Session::start(profile, emit) {
        Ok(session) => socket.converse(stream, session),
        Err(_) => Some(farewell(CloseCode::Again, "the server cannot start another engine")),
    };
    let _ = socket.lock().close(farewell);
    Ok(())
}

fn farewell(code: CloseCode, reason: &str) -> CloseFrame {
    CloseFrame { code, reason: reason.into() }
}

impl Socket {
    fn lock(&self) -> MutexGuard<'_, WebSocket<Fed>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns why the server ends the conversation, or `None` if the client has gone.
    fn converse(&self, stream: &TcpStream, session: Session) -> Option<CloseFrame> {
        stream.set_read_timeout(Some(PING_INTERVAL)).ok()?;
        let refuse = |code, reason: &str| {
            let _ = self.lock().send(Message::text(format!("info error {reason}")));
            Some(farewell(code, reason))
        };
        while session.is_open() {
            let message = self.lock().read();
            match message {
                Ok(Message::Text(text)) => {
                    for line in text.lines() {
                        if session.backlog() >= MAX_BACKLOG {
                            return refuse(
                                CloseCode::Policy,
                                &format!("{MAX_BACKLOG} commands may wait for the engine"),
                            );
                        }
                        session.receive(line);
                    }
                }
                Ok(Message::Binary(_)) => {
                    return refuse(CloseCode::Unsupported, "TEI is sent in text messages");
                }
                Ok(Message::Close(_)) => return None,
                Ok(_) => {}
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => self.feed(stream)?,
                Err(Error::Capacity(_)) => {
                    return refuse(CloseCode::Size, &format!("a message may have {MAX_MESSAGE_BYTES} bytes"));
                }
                Err(Error::Utf8(_)) => return refuse(CloseCode::Invalid, "a message must be UTF-8"),
                Err(_) => return Some(farewell(CloseCode::Protocol, "this is not the WebSocket protocol")),
            }
        }
        session.finish();
        Some(farewell(CloseCode::Normal, ""))
    }

    /// Waits for more input. `None` if the client has gone.
    fn feed(&self, mut stream: &TcpStream) -> Option<()> {
        let mut chunk = [0; CHUNK_BYTES];
        match stream.read(&mut chunk).map_err(|error| error.kind()) {
            Ok(length @ 1..) => self.lock().get_mut().input.extend(&chunk[..length]),
            Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                self.lock().send(Message::Ping(Default::default())).ok()?
            }
            Err(ErrorKind::Interrupted) => {}
            _ => return None,
        }
        Some(())
    }
}
