//! Lines of text over TCP or a WebSocket, with or without TLS.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use rustls::pki_types::ServerName;
use rustls::{ClientConnection, StreamOwned};
use tungstenite::handshake::HandshakeError;
use tungstenite::http::StatusCode;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use super::address::Scheme;
use super::lines::Lines;
use super::socket::Socket;
use super::{Address, Fault, Ringer, Trust};

trait Stream: Read + Write {
    fn socket(&mut self) -> &mut Socket;
}

impl Stream for Socket {
    fn socket(&mut self) -> &mut Socket {
        self
    }
}

impl Stream for StreamOwned<ClientConnection, Socket> {
    fn socket(&mut self) -> &mut Socket {
        &mut self.sock
    }
}

enum Carrier {
    Tcp(Socket),
    WebSocket(Box<WebSocket<Box<dyn Stream>>>),
}

pub struct Link {
    carrier: Carrier,
    lines: Lines,
}

impl Link {
    pub fn open(address: &Address, trust: &Trust, timeout: Duration, ringer: Ringer) -> Result<Self, Fault> {
        let mut socket = Socket::connect(address, timeout, ringer)?;
        let carrier = match address.scheme {
            Scheme::Tcp => {
                socket.stop_waiting();
                Carrier::Tcp(socket)
            }
            Scheme::Ws => upgrade(address, Box::new(socket))?,
            Scheme::Wss => {
                let name = ServerName::try_from(address.host.clone()).map_err(unsuitable)?;
                let tls = ClientConnection::new(trust.socket.clone(), name).map_err(unsuitable)?;
                upgrade(address, Box::new(StreamOwned::new(tls, socket)))?
            }
        };
        Ok(Self { carrier, lines: Lines::default() })
    }

    /// Never waits.
    pub fn receive(&mut self) -> Result<Option<String>, Fault> {
        loop {
            if let Some(line) = self.lines.pop() {
                return Ok(Some(line));
            }
            match self.read_more() {
                Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {
                    return Ok(None);
                }
                read => read?,
            }
        }
    }

    fn read_more(&mut self) -> tungstenite::Result<()> {
        match &mut self.carrier {
            Carrier::Tcp(socket) => {
                let mut buffer = [0; 4096];
                match socket.read(&mut buffer)? {
                    0 => return Err(tungstenite::Error::ConnectionClosed),
                    length => self.lines.push(&buffer[..length]),
                }
            }
            Carrier::WebSocket(socket) => match socket.read()? {
                Message::Close(_) => return Err(tungstenite::Error::ConnectionClosed),
                message @ (Message::Text(_) | Message::Binary(_)) => {
                    self.lines.push(&message.into_data());
                    self.lines.push(b"\n");
                }
                _ => {}
            },
        }
        Ok(())
    }

    pub fn send(&mut self, line: &str) -> Result<(), Fault> {
        match &mut self.carrier {
            Carrier::Tcp(socket) => Ok(socket.write_all(format!("{line}\n").as_bytes())?),
            Carrier::WebSocket(socket) => Ok(socket.send(Message::text(line))?),
        }
    }
}

fn upgrade(address: &Address, stream: Box<dyn Stream>) -> Result<Carrier, Fault> {
    let request = ClientRequestBuilder::new(address.uri.clone()).with_sub_protocol("binary");
    let (mut socket, _) = tungstenite::client(request, stream).map_err(|error| match error {
        HandshakeError::Failure(error @ tungstenite::Error::HttpFormat(_)) => unsuitable(error),
        HandshakeError::Failure(error) => error.into(),
        HandshakeError::Interrupted(_) => io::Error::from(ErrorKind::TimedOut).into(),
    })?;
    socket.get_mut().socket().stop_waiting();
    Ok(Carrier::WebSocket(Box::new(socket)))
}

fn unsuitable(cause: impl ToString) -> Fault {
    Fault::Unsuitable(cause.to_string())
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.get_ref().and_then(|inner| inner.downcast_ref::<rustls::Error>()) {
            Some(rustls::Error::InvalidCertificate(cause)) => {
                unsuitable(format!("its certificate cannot be trusted: {cause}"))
            }
            Some(cause) => unsuitable(format!("TLS failed: {cause}")),
            None if error.kind() == ErrorKind::UnexpectedEof => tungstenite::Error::ConnectionClosed.into(),
            None => Self::Lost(error.to_string()),
        }
    }
}

impl From<tungstenite::Error> for Fault {
    fn from(error: tungstenite::Error) -> Self {
        use tungstenite::Error;
        use tungstenite::error::ProtocolError::{HandshakeIncomplete, ResetWithoutClosingHandshake};
        match error {
            Error::Io(error) => error.into(),
            Error::ConnectionClosed | Error::Protocol(HandshakeIncomplete | ResetWithoutClosingHandshake) => {
                Self::Lost("the connection was closed".to_owned())
            }
            Error::Http(response) => {
                let status = response.status();
                let cause = format!("it answered {status} instead of opening a WebSocket");
                let passes = status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS;
                if passes { Self::Lost(cause) } else { Self::Unsuitable(cause) }
            }
            other => unsuitable(other),
        }
    }
}
