//! Lines of text over TCP or a WebSocket, with or without TLS.

use std::io;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{self, TcpStream};
use tokio::time::timeout;
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, client_async_tls_with_config};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{AnyDelimiterCodec, Decoder};
use tungstenite::Error::ConnectionClosed;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{ClientRequestBuilder, Message};

use super::address::{Address, Scheme};
use super::fault::Fault;
use super::trust::Trust;

/// Only the list of players online, which we do not read, comes near it.
const LONGEST_LINE: usize = 4096;

enum Carrier {
    Tcp(TcpStream),
    WebSocket(Box<WebSocketStream<MaybeTlsStream<TcpStream>>>),
}

pub struct Link {
    carrier: Carrier,
    unread: BytesMut,
    lines: AnyDelimiterCodec,
}

impl Link {
    /// `patience` is for each of the name's addresses, and then for the handshakes.
    pub async fn open(address: &Address, trust: &Trust, patience: Duration) -> Result<Self, Fault> {
        let mut stream = Err(Fault::Lost("the name has no address".to_owned()));
        for candidate in net::lookup_host((address.host.as_str(), address.port)).await? {
            if stream.is_err() {
                stream = within(patience, TcpStream::connect(candidate)).await;
            }
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        let carrier = if address.scheme == Scheme::Tcp {
            Carrier::Tcp(stream)
        } else {
            let request = ClientRequestBuilder::new(address.uri.clone()).with_sub_protocol("binary");
            let tls = Some(Connector::Rustls(trust.socket.clone()));
            let (socket, _) =
                within(patience, client_async_tls_with_config(request, stream, None, tls)).await?;
            Carrier::WebSocket(Box::new(socket))
        };
        let lines = AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), LONGEST_LINE);
        Ok(Self { carrier, unread: BytesMut::new(), lines })
    }

    /// Skips overlong lines. Nothing is lost if the future is dropped.
    pub async fn receive(&mut self) -> Result<String, Fault> {
        loop {
            match self.lines.decode(&mut self.unread) {
                Ok(Some(line)) => return Ok(String::from_utf8_lossy(&line).into_owned()),
                Ok(None) => self.read_more().await?,
                Err(_overlong) => {}
            }
        }
    }

    async fn read_more(&mut self) -> Result<(), Fault> {
        match &mut self.carrier {
            Carrier::Tcp(stream) => {
                self.unread.reserve(LONGEST_LINE);
                if stream.read_buf(&mut self.unread).await? == 0 {
                    return Err(ConnectionClosed.into());
                }
            }
            Carrier::WebSocket(socket) => match socket.next().await.ok_or(ConnectionClosed)?? {
                Message::Close(Some(frame)) if frame.code == CloseCode::Policy => {
                    return Err(Fault::Refused("the bot was kicked or banned".to_owned()));
                }
                Message::Close(_) => return Err(ConnectionClosed.into()),
                message @ (Message::Text(_) | Message::Binary(_)) => {
                    self.unread.extend_from_slice(&message.into_data());
                    self.unread.extend_from_slice(b"\n");
                }
                _ => {}
            },
        }
        Ok(())
    }

    pub async fn send(&mut self, line: String, patience: Duration) -> Result<(), Fault> {
        match &mut self.carrier {
            Carrier::Tcp(stream) => within(patience, stream.write_all((line + "\n").as_bytes())).await,
            Carrier::WebSocket(socket) => within(patience, socket.send(Message::text(line))).await,
        }
    }
}

async fn within<T, E: Into<Fault>>(
    patience: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Fault> {
    timeout(patience, work).await.map_err(io::Error::from)?.map_err(Into::into)
}
