//! One client's connection to the mock, with its lag.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Error, Message, WebSocket};

use super::Mock;

#[derive(Clone)]
pub enum Transport {
    Tcp,
    Ws,
    Wss(Certificate),
}

impl Transport {
    pub fn scheme(&self) -> &'static str {
        match self {
            Self::Tcp => "tcp",
            Self::Ws => "ws",
            Self::Wss(_) => "wss",
        }
    }
}

/// Self-signed.
#[derive(Clone)]
pub struct Certificate {
    pub pem: String,
    config: Arc<ServerConfig>,
}

impl Certificate {
    pub fn new(host: &str) -> Self {
        let made = rcgen::generate_simple_self_signed([host.to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        #[expect(deprecated, reason = "only one provider is built in")]
        let config = ServerConfig::builder().with_no_client_auth();
        let config = config.with_single_cert(vec![made.cert.der().clone()], key.into()).unwrap();
        Self { pem: made.cert.pem(), config: Arc::new(config) }
    }

    pub fn secure(&self, stream: TcpStream) -> Box<dyn Stream> {
        Box::new(StreamOwned::new(ServerConnection::new(self.config.clone()).unwrap(), stream))
    }
}

pub trait Stream: Read + Write {}
impl<T: Read + Write> Stream for T {}

/// The server names this subprotocol whether or not it was asked for.
struct Binary;

impl Callback for Binary {
    fn on_request(self, _: &Request, mut response: Response) -> Result<Response, ErrorResponse> {
        response.headers_mut().insert("Sec-WebSocket-Protocol", "binary".parse().unwrap());
        Ok(response)
    }
}

enum Wire {
    Tcp(TcpStream),
    Web(Box<WebSocket<Box<dyn Stream>>>),
}

impl Wire {
    fn read(&mut self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Tcp(stream) => {
                let mut buffer = [0; 1024];
                let length = stream.read(&mut buffer)?;
                if length == 0 { Err(Error::ConnectionClosed) } else { Ok(buffer[..length].to_vec()) }
            }
            Self::Web(socket) => Ok([&socket.read()?.into_data(), &b"\n"[..]].concat()),
        }
    }

    fn write(&mut self, line: &str) -> Result<(), Error> {
        match self {
            Self::Tcp(stream) => Ok(stream.write_all(format!("{line}\n").as_bytes())?),
            Self::Web(socket) => socket.send(Message::binary(format!("{line}\n"))),
        }
    }
}

/// Lines on their way, in order.
#[derive(Default)]
struct Delayed(VecDeque<(Instant, String)>);

impl Delayed {
    fn arrived(&mut self) -> Option<String> {
        self.0.front().filter(|(due, _)| *due <= Instant::now())?;
        self.0.pop_front().map(|(_, line)| line)
    }
}

pub fn serve(mock: &Mock, stream: TcpStream, transport: &Transport) -> Option<()> {
    let socket = stream.try_clone().ok()?;
    socket.set_nodelay(true).ok()?;
    let upgrade =
        |stream| tungstenite::accept_hdr(stream, Binary).ok().map(|socket| Wire::Web(Box::new(socket)));
    let mut wire = match transport {
        Transport::Tcp => Wire::Tcp(stream),
        Transport::Ws => upgrade(Box::new(stream) as Box<dyn Stream>)?,
        Transport::Wss(certificate) => upgrade(certificate.secure(stream))?,
    };
    let client = mock.site().connect();
    let (mut partial, mut inward, mut outward) = (Vec::new(), Delayed::default(), Delayed::default());
    let mut is_open = true;
    // What a client sent before it left still arrives. A cut loses all that is on its way.
    while is_open || !inward.0.is_empty() {
        socket.set_nonblocking(true).ok()?;
        match wire.read() {
            Ok(bytes) => partial.extend(bytes),
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {
                thread::sleep(Duration::from_millis(4))
            }
            Err(_) => is_open = false,
        }
        socket.set_nonblocking(false).ok()?;
        let mut site = mock.site();
        if site.client != Some(client) {
            return None;
        }
        if let (true, Wire::Web(socket)) = (std::mem::take(&mut site.is_kicked), &mut wire) {
            socket.close(Some(CloseFrame { code: CloseCode::Policy, reason: "".into() })).ok()?;
        }
        while let Some(end) = partial.iter().position(|&byte| byte == b'\n') {
            let line = String::from_utf8(partial.drain(..=end).take(end).collect()).unwrap();
            inward.0.push_back((site.arrival(), line));
        }
        while let Some(line) = inward.arrived() {
            site.receive(&line);
        }
        let due = site.arrival();
        outward.0.extend(site.outbox.drain(..).map(|line| (due, line)));
        drop(site);
        while let Some(line) = outward.arrived() {
            is_open &= wire.write(&line).is_ok();
        }
    }
    let mut site = mock.site();
    if site.client == Some(client) {
        site.cut();
    }
    None
}
