//! Carries a TEI session over a WebSocket: text messages of whole lines, in both directions.

use std::io::{self, ErrorKind};
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};
use futures_util::{Sink, SinkExt, Stream, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, Utf8Bytes};

use super::backlog::Backlog;
use super::capacity::{NEW_ENGINE_MEGABYTES, Place, Share, engine_megabytes};
use super::complaints::Complaints;
use super::limits::MAX_MESSAGE_BYTES;
use super::site::Site;
use crate::tei::{Profile, Session};

/// A client that is sent nothing is pinged this often, which finds out if its machine has gone away.
const PING_INTERVAL: Duration = Duration::from_secs(30);
/// Past this, the engine waits for its client.
const MAX_UNSENT_LINES: usize = 64;
const ERROR: &str = "info error ";

/// What a session needs of the server, taken before the handshake so that a refusal can have a status.
pub struct Ticket {
    place: Place,
    memory: Share,
    backlog: Backlog,
}

impl Ticket {
    pub async fn take(site: &Site) -> Result<Self, String> {
        Ok(Self {
            place: site.workers.capacity.place().await?,
            memory: site.workers.share(NEW_ENGINE_MEGABYTES).await?,
            backlog: Backlog::new(site.workers.share(0).await?),
        })
    }
}

/// Why the server ends a conversation.
struct Farewell(CloseCode, String);

/// `unread` is what the client sent after its request.
pub async fn carry_session(
    wire: impl AsyncRead + AsyncWrite + Unpin,
    unread: Vec<u8>,
    ticket: Ticket,
    site: &Site,
) {
    let config = WebSocketConfig::default()
        .read_buffer_size(4096)
        .write_buffer_size(0)
        .max_write_buffer_size(2 * MAX_MESSAGE_BYTES)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let (mut output, input) =
        WebSocketStream::from_partially_read(wire, unread, Role::Server, Some(config)).await.split();

    let ((commands, received), (replies, unsent)) = (channel(1), channel(MAX_UNSENT_LINES));
    let (profile, complaints) = (site.profile, site.complaints.clone());
    let session = spawn_blocking(move || run_session(ticket, profile, received, replies, complaints));
    // Dropping both halves closes the channels, which ends the session.
    let farewell = match select(pin!(listen(input, commands)), pin!(speak(&mut output, unsent))).await {
        Either::Left((farewell, _)) => farewell,
        Either::Right((Ok(()), _)) => session.await.ok(),
        Either::Right((Err(_), _)) => None,
    };
    if let Some(Farewell(code, reason)) = farewell {
        if code != CloseCode::Normal {
            site.complaints.add(format!("closed a TEI connection: {reason}"));
            let _ = output.send(Message::text(format!("{ERROR}{reason}"))).await;
        }
        let _ = output.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await;
    }
    let _ = output.close().await;
}

/// Returns why the client's input is refused, or `None` if the client has gone.
async fn listen(
    mut input: impl Stream<Item = Result<Message, Error>> + Unpin,
    commands: Sender<Utf8Bytes>,
) -> Option<Farewell> {
    let (code, reason) = loop {
        match input.next().await? {
            // A session that takes no more has its last lines still to send.
            Ok(Message::Text(text)) => drop(commands.send(text).await),
            Ok(Message::Binary(_)) => {
                break (CloseCode::Unsupported, "TEI is sent in text messages".to_owned());
            }
            Ok(Message::Close(_)) | Err(Error::Io(_)) => return None,
            Err(Error::Protocol(tungstenite::error::ProtocolError::ResetWithoutClosingHandshake)) => {
                return None;
            }
            Ok(_) => {}
            Err(Error::Capacity(_)) => {
                break (CloseCode::Size, format!("a message may have {MAX_MESSAGE_BYTES} bytes"));
            }
            Err(Error::Utf8(_)) => break (CloseCode::Invalid, "a message must be UTF-8".to_owned()),
            Err(_) => break (CloseCode::Protocol, "this is not the WebSocket protocol".to_owned()),
        }
    };
    Some(Farewell(code, reason))
}

/// Returns once the session has ended and all its lines are sent.
async fn speak(
    output: &mut (impl Sink<Message, Error = Error> + Unpin),
    mut unsent: Receiver<String>,
) -> Result<(), Error> {
    loop {
        match timeout(PING_INTERVAL, unsent.recv()).await {
            Ok(Some(line)) => output.send(Message::text(line)).await?,
            Ok(None) => return Ok(()),
            Err(_) => output.send(Message::Ping(Default::default())).await?,
        }
    }
}

/// Runs on a thread of its own, as a session may wait for its engine and for its client. The ticket is
/// given back only when the engine is freed.
fn run_session(
    ticket: Ticket,
    profile: Profile,
    mut received: Receiver<Utf8Bytes>,
    replies: Sender<String>,
    complaints: Complaints,
) -> Farewell {
    let Ticket { place: _place, mut memory, mut backlog } = ticket;
    let meter = move |hash_megabytes, threads| memory.resize(engine_megabytes(hash_megabytes, threads));
    let emit = move |line: &str| {
        if let Some(cause) = line.strip_prefix(ERROR) {
            complaints.add(format!("refused a TEI client's command: {cause}"));
        }
        replies.blocking_send(line.to_owned()).map_err(|_| io::Error::from(ErrorKind::BrokenPipe))
    };
    let Ok(session) = Session::start_metered(profile, meter, emit) else {
        return Farewell(CloseCode::Again, "the server cannot start another engine".to_owned());
    };
    while let Some(text) = received.blocking_recv() {
        for line in text.lines() {
            if let Err(cause) = backlog.admit(line, session.backlog()) {
                return Farewell(CloseCode::Policy, cause);
            }
            session.receive(line);
        }
        if !session.is_open() {
            session.finish();
            break;
        }
    }
    Farewell(CloseCode::Normal, String::new())
}
