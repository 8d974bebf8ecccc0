//! Checks a request, and hands it to the part of the server that answers it.

use std::borrow::Cow;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body as _, Bytes, Incoming};
use hyper::header::{HOST, HeaderName, ORIGIN, UPGRADE};
use hyper::{Method, StatusCode};
use tokio::time::{Instant, timeout_at};
use tungstenite::handshake::server::create_response_with_body;

use super::connection::Exchange;
use super::response::{self, Body, Refusal, Response};
use super::socket::Ticket;
use super::wire::Phase;
use super::{MAX_MESSAGE_BYTES, Site, calls, play_routes};
use crate::web::assets;

type Request = hyper::Request<Incoming>;

impl Site {
    pub(super) async fn answer(&self, request: Request, exchange: &Exchange) -> Result<Response, Refusal> {
        let (host, origin) = (header(&request, HOST)?, header(&request, ORIGIN)?);
        self.guard.admit(host.as_deref(), origin.as_deref()).map_err(|cause| {
            self.complaints.add(cause.clone());
            Refusal::new(StatusCode::FORBIDDEN, cause)
        })?;
        if header(&request, UPGRADE)?.is_some_and(|protocol| protocol.eq_ignore_ascii_case("websocket")) {
            let response = create_response_with_body(&request, Body::default).map_err(Refusal::bad)?;
            exchange.phase.set(Phase::Watching);
            exchange.upgrade.set(Some(Ticket::take(self).await.map_err(|cause| self.busy(cause))?));
            return Ok(response);
        }
        let (head, body) = request.into_parts();
        match (head.method, head.uri.path()) {
            (Method::GET | Method::HEAD, path) => {
                let (media_type, text) =
                    assets::file(path, self.page_level).ok_or_else(Refusal::not_found)?;
                Ok(response::whole(media_type, text.into_owned()))
            }
            (Method::POST, "/call") => {
                exchange.phase.set(Phase::Watching);
                calls::answer(self, read_body(body, exchange.deadline).await?, exchange).await
            }
            (Method::POST, path) => {
                play_routes::answer(self, path, read_body(body, exchange.deadline).await?).await
            }
            _ => Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "only GET, HEAD and POST are served")),
        }
    }

    pub(super) fn busy(&self, cause: String) -> Refusal {
        self.complaints.add(cause.clone());
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, cause)
    }
}

fn header(request: &Request, name: HeaderName) -> Result<Option<Cow<'_, str>>, Refusal> {
    let mut values = request.headers().get_all(&name).iter();
    match (values.next(), values.next()) {
        (value, None) => Ok(value.map(|value| String::from_utf8_lossy(value.as_bytes()))),
        _ => Err(Refusal::bad(format!("the header `{name}` is repeated"))),
    }
}

async fn read_body(body: Incoming, deadline: Instant) -> Result<Bytes, Refusal> {
    let too_large = || {
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("a request may have {MAX_MESSAGE_BYTES} bytes"))
    };
    if body.size_hint().lower() > MAX_MESSAGE_BYTES as u64 {
        return Err(too_large());
    }
    match timeout_at(deadline, Limited::new(body, MAX_MESSAGE_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Refusal::bad(error)),
        Err(_) => Err(Refusal::late()),
    }
}
