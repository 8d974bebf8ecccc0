//! Carries the page's calls, and charges each for the memory that it holds.
//!
//! A call that waits is only the text of its request. What it may grow to is charged before it is
//! read, and again once its links are measured. Its answer is charged until the client has taken it.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use futures_util::stream::{self, StreamExt};
use http_body_util::LengthLimitError;
use tokio::sync::mpsc::channel;
use tokio::time::{Instant, timeout, timeout_at};

use super::capacity::Share;
use super::limits::MAX_MESSAGE_BYTES;
use super::refusal::Refusal;
use super::site::Site;
use crate::calls;
use crate::engine::Stop;

/// Past this, the engine waits for its client.
const MAX_UNSENT_LINES: usize = 4;
/// A search with nothing to tell sends an empty line this often, so that the page can tell it from a hang.
const HEARTBEAT: Duration = Duration::from_secs(2);

pub async fn answer(
    site: Arc<Site>,
    body: Body,
    limit: usize,
    deadline: Instant,
) -> Result<impl IntoResponse, Refusal> {
    let (workers, busy) = (&site.workers, |cause| site.busy(cause));
    let length = body.size_hint().exact().unwrap_or(limit as u64);
    if length > limit as u64 {
        return Err(Refusal::too_large("a request", limit));
    }
    // The first megabyte of work is not charged, as only a few jobs run at once.
    let memory = workers.share(calls::memory_for(length as usize) >> 20).await.map_err(busy)?;
    let request = read(body, limit, deadline).await?;
    let (needs, request, mut memory) = workers.quickly(|| (calls::needs(&request), request, memory)).await?;
    let needs = needs.map_err(Refusal::bad)?;
    workers.resize(&mut memory, needs.memory >> 20).map_err(busy)?;

    let body = if needs.engine {
        let (progress, unsent) = channel(MAX_UNSENT_LINES);
        let threads = if needs.every_core { site.profile.max_threads } else { 1 };
        let search = workers.search(threads, move |engine, stop| {
            let tell = |line| drop(progress.blocking_send(Bytes::from(line)));
            (calls::answer(&request, |_| Ok(engine), stop, tell), memory)
        });
        let (search, site) = (search.await.map_err(busy)?, site.clone());
        let last = async move {
            let line = search.await.and_then(|(line, memory)| charged(&site, line, memory));
            line.unwrap_or_else(|Refusal(_, cause)| calls::error_line(cause).into())
        };
        let lines = stream::unfold(unsent, |mut unsent| async move {
            Some((timeout(HEARTBEAT, unsent.recv()).await.unwrap_or(Some("\n".into()))?, unsent))
        });
        Body::from_stream(lines.chain(stream::once(last)).map(Ok::<_, Infallible>))
    } else {
        let no_engine = |_| Err("this call has no engine".to_owned());
        let host = site.clone();
        let job = move || {
            let database = host.database.as_ref().map(|database| database as _);
            (calls::answer_from(database, &request, no_engine, &Stop::new(), drop), memory)
        };
        let (line, memory) = workers.quickly(job).await?;
        charged(&site, line, memory)?.into()
    };
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], body))
}

async fn read(body: Body, limit: usize, deadline: Instant) -> Result<Bytes, Refusal> {
    let read = timeout_at(deadline, to_bytes(body, limit)).await.map_err(|_| Refusal::late())?;
    read.map_err(|error| match error.into_inner() {
        error if error.is::<LengthLimitError>() => Refusal::too_large("a request", limit),
        error => Refusal::bad(error),
    })
}

/// A short answer counts among the buffers of its connection.
fn charged(site: &Site, mut line: String, mut memory: Share) -> Result<Bytes, Refusal> {
    line.shrink_to_fit();
    let megabytes = line.len().saturating_sub(2 * MAX_MESSAGE_BYTES).div_ceil(1 << 20);
    site.workers.resize(&mut memory, megabytes).map_err(|cause| site.busy(cause))?;
    Ok(Bytes::from_owner(Unsent { line, _memory: memory }))
}

struct Unsent {
    line: String,
    _memory: Share,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        self.line.as_bytes()
    }
}
