//! The life of a connection: one request and its response, and then perhaps a WebSocket.

use std::cell::Cell;
use std::convert::Infallible;
use std::rc::Rc;
use std::time::Duration;

use hyper::StatusCode;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncWriteExt, copy, sink};
use tokio::net::TcpStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, timeout};

use super::capacity::Share;
use super::response::Refusal;
use super::socket::{self, Ticket};
use super::wire::{Phase, Wire};
use super::{MAX_HEAD_BYTES, MAX_MESSAGE_BYTES, PATIENCE, Site};

const LINGER: Duration = Duration::from_secs(1);

/// What a route may ask of the connection that its request came on.
pub struct Exchange {
    /// For the whole request to arrive.
    pub deadline: Instant,
    pub phase: Cell<Phase>,
    /// Set to carry a TEI session after the response.
    pub upgrade: Cell<Option<Ticket>>,
    /// Held until the response is sent.
    pub answer_memory: Cell<Option<Share>>,
}

pub async fn serve(mut stream: TcpStream, site: Rc<Site>, _place: OwnedSemaphorePermit) {
    let _ = stream.set_nodelay(true);
    let refusal = converse(&mut stream, &site).await.err();
    close(stream, refusal).await;
}

pub async fn turn_away(stream: TcpStream, refusal: Refusal, _place: OwnedSemaphorePermit) {
    close(stream, Some(refusal)).await;
}

/// An error is a refusal that has not been sent.
async fn converse(stream: &mut TcpStream, site: &Site) -> Result<(), Refusal> {
    let exchange = &Exchange {
        deadline: Instant::now() + PATIENCE,
        phase: Cell::new(Phase::Head),
        upgrade: Cell::new(None),
        answer_memory: Cell::new(None),
    };
    let service = service_fn(|request| {
        exchange.phase.set(Phase::Answering);
        let answer = site.answer(request, exchange);
        Box::pin(async { Ok::<_, Infallible>(answer.await.unwrap_or_else(Refusal::into_response)) })
    });
    let served = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(MAX_MESSAGE_BYTES)
        .title_case_headers(true)
        .serve_connection(TokioIo::new(Wire::new(stream, &exchange.phase)), service)
        .without_shutdown()
        .await;
    match served {
        Ok(parts) => {
            if let Some(ticket) = exchange.upgrade.take() {
                socket::carry_session(parts.io.into_inner(), parts.read_buf.into(), ticket, site).await;
            }
            Ok(())
        }
        Err(_) if exchange.phase.get() == Phase::Overflowed => Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the headers may have {MAX_HEAD_BYTES} bytes"),
        )),
        Err(error) if exchange.phase.get() == Phase::Head && !error.is_parse() => Err(Refusal::late()),
        Err(_) => Ok(()),
    }
}

/// Closing with input unread resets the connection, and the client may lose the refusal just sent.
async fn close(mut stream: TcpStream, refusal: Option<Refusal>) {
    let linger = async {
        stream.write_all(&refusal.map(Refusal::into_bytes).unwrap_or_default()).await?;
        stream.shutdown().await?;
        copy(&mut stream, &mut sink()).await
    };
    let _ = timeout(LINGER, linger).await;
}
