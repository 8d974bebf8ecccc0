//! Carries the page's calls: any number of `{"progress":…}` lines, then `{"result":…}` or `{"error":…}`.

use futures_util::stream::{self, StreamExt};
use hyper::body::Bytes;
use serde_json::json;
use tokio::sync::mpsc::channel;

use super::Site;
use super::connection::Exchange;
use super::response::{self, Refusal, Response};
use crate::calls::Call;

/// Past this, the engine waits for its client.
const MAX_UNSENT_LINES: usize = 4;

pub async fn answer(site: &Site, body: Bytes, exchange: &Exchange) -> Result<Response, Refusal> {
    let parse = move || Call::parse(str::from_utf8(&body).map_err(Refusal::bad)?).map_err(Refusal::bad);
    let call = site.workers.quickly(parse).await??;
    if call.search_size().is_none() {
        let answer = site.workers.quickly(move || call.answer(None, &Default::default(), |_| {})).await?;
        let line = last_line(answer) + "\n";
        // A short request can have a long answer, which stays in memory until the client takes it.
        let share = site.capacity.share_at_once(line.len() >> 20).map_err(|cause| site.busy(cause))?;
        exchange.answer_memory.set(Some(share));
        return Ok(response::whole(response::JSON_LINES, line));
    }
    let (progress, mut unsent) = channel(MAX_UNSENT_LINES);
    let search = site.workers.search(move |engine, stop| {
        call.answer(Some(engine), stop, |json| {
            drop(progress.blocking_send(format!(r#"{{"progress":{json}}}"#)))
        })
    });
    let search = search.await.map_err(|cause| site.busy(cause))?;
    let end = async { search.await.map_or_else(|failure| last_line(Err(failure)), last_line) };
    let lines = stream::poll_fn(move |context| unsent.poll_recv(context)).chain(stream::once(end));
    Ok(response::json_lines(lines))
}

fn last_line(answer: Result<String, impl ToString>) -> String {
    match answer {
        Ok(json) => format!(r#"{{"result":{json}}}"#),
        Err(error) => json!({ "error": error.to_string() }).to_string(),
    }
}
