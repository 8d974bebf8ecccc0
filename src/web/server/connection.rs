//! The life of a connection: one request and its response, and then perhaps a WebSocket.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, copy, join, sink};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_io_timeout::TimeoutWriter;

use super::limits::{MAX_HEAD_BYTES, MAX_MESSAGE_BYTES, PATIENCE};
use super::refusal::Refusal;
use super::routes::{Exchange, HEADERS, router};
use super::site::Site;
use super::socket;

const LINGER: Duration = Duration::from_secs(1);

pub async fn serve(mut stream: TcpStream, site: Arc<Site>) {
    let _ = stream.set_nodelay(true);
    let refusal = converse(&mut stream, site).await.err();
    close(stream, refusal).await;
}

/// An error is a refusal that has not been sent.
async fn converse(stream: &mut TcpStream, site: Arc<Site>) -> Result<(), Refusal> {
    let exchange = Exchange { site, deadline: Instant::now() + PATIENCE, ticket: Arc::default() };
    let (input, output) = stream.split();
    let (mut input, mut output) = (BufReader::new(input), TimeoutWriter::new(output));
    output.set_timeout(Some(PATIENCE));
    let head = timeout_at(exchange.deadline, read_head(&mut input)).await.map_err(|_| Refusal::late())??;
    let served = http1::Builder::new()
        // The end of input cancels a call. Any other client may close its side, and still be answered.
        .half_close(!head.starts_with(b"POST"))
        // Otherwise an answer is copied, and its share of the memory is given back before it is sent.
        .writev(true)
        .max_buf_size(MAX_MESSAGE_BYTES)
        .title_case_headers(true)
        .serve_connection(
            TokioIo::new(join(Cursor::new(head).chain(input), Box::pin(output))),
            TowerToHyperService::new(router(exchange.clone())),
        )
        .without_shutdown()
        .await;
    let ticket = exchange.ticket.lock().expect("nothing panics with this lock").take();
    if let (Ok(parts), Some(ticket)) = (served, ticket) {
        socket::carry_session(parts.io.into_inner(), parts.read_buf.into(), ticket, &exchange.site).await;
    }
    Ok(())
}

/// `hyper` would drop a slow client without a word, and its limit on the size is only rough.
async fn read_head(input: impl AsyncBufRead + Unpin) -> Result<Vec<u8>, Refusal> {
    let (mut head, mut input) = (Vec::new(), input.take(MAX_HEAD_BYTES as u64));
    if !input.fill_buf().await.map_err(Refusal::bad)?.first().is_some_and(u8::is_ascii_uppercase) {
        return Err(Refusal::bad("this is not HTTP"));
    }
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        match input.read_until(b'\n', &mut head).await.map_err(Refusal::bad)? {
            0 if input.limit() == 0 => return Err(Refusal::too_large("the headers", MAX_HEAD_BYTES)),
            0 => return Err(Refusal::late()),
            _ => {}
        }
    }
    Ok(head)
}

/// Closing with input unread resets the connection, and the client may lose the refusal just sent.
pub async fn close(mut stream: TcpStream, refusal: Option<Refusal>) {
    let response = refusal.map(|Refusal(status, cause)| {
        let headers = HEADERS.map(|(name, value)| format!("{name}: {value}\r\n")).concat();
        format!("HTTP/1.1 {status}\r\n{headers}content-length: {}\r\n\r\n{cause}\n", cause.len() + 1)
    });
    let linger = async {
        stream.write_all(response.unwrap_or_default().as_bytes()).await?;
        stream.shutdown().await?;
        copy(&mut stream, &mut sink()).await
    };
    let _ = timeout(LINGER, linger).await;
}
