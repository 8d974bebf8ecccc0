//! Checks a request, and hands it to the part of the server that answers it.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_TYPE, HOST, HeaderName, ORIGIN, UPGRADE};
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use tokio::time::Instant;
use tungstenite::handshake::server::create_response_with_body;

use super::calls;
use super::limits::{MAX_FILE_BYTES, MAX_MESSAGE_BYTES};
use super::refusal::Refusal;
use super::site::Site;
use super::socket::Ticket;
use crate::web::assets;

/// They keep other sites from framing the page or running scripts in it.
pub const HEADERS: [(&str, &str); 4] = [
    ("content-security-policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-cache"),
    // An idle connection would keep one of the server's places from another client.
    ("connection", "close"),
];

/// The one request of a connection.
#[derive(Clone)]
pub struct Exchange {
    pub site: Arc<Site>,
    /// For the whole request to arrive.
    pub deadline: Instant,
    /// Set to carry a TEI session after the response.
    pub ticket: Arc<Mutex<Option<Ticket>>>,
}

pub fn router(exchange: Exchange) -> Router {
    let call = |limit| {
        post(move |State(Exchange { site, deadline, .. }), body| calls::answer(site, body, limit, deadline))
    };
    Router::new()
        .route("/call", call(MAX_MESSAGE_BYTES))
        .route("/call/file", call(MAX_FILE_BYTES))
        .fallback(file)
        .layer(from_fn_with_state(exchange.clone(), guarded))
        .with_state(exchange)
}

async fn guarded(State(exchange): State<Exchange>, request: Request, next: Next) -> Response {
    let response = admit(exchange, request, next).await.into_response();
    let is_upgrade = response.status() == StatusCode::SWITCHING_PROTOCOLS;
    ((!is_upgrade).then_some(HEADERS), response).into_response()
}

/// A WebSocket is taken at any path.
async fn admit(exchange: Exchange, request: Request, next: Next) -> Result<Response, Refusal> {
    let Exchange { site, ticket, .. } = exchange;
    let (host, origin) = (header(&request, HOST)?, header(&request, ORIGIN)?);
    (site.guard.admit(host.as_deref(), origin.as_deref()))
        .map_err(|cause| site.complain(StatusCode::FORBIDDEN, cause))?;
    if !header(&request, UPGRADE)?.is_some_and(|protocol| protocol.eq_ignore_ascii_case("websocket")) {
        return Ok(next.run(request).await);
    }
    let response = create_response_with_body(&request, Body::empty).map_err(Refusal::bad)?;
    let taken = Ticket::take(&site).await.map_err(|cause| site.busy(cause))?;
    *ticket.lock().expect("nothing panics with this lock") = Some(taken);
    Ok(response)
}

fn header(request: &Request, name: HeaderName) -> Result<Option<Cow<'_, str>>, Refusal> {
    let mut values = request.headers().get_all(&name).iter();
    match (values.next(), values.next()) {
        (value, None) => Ok(value.map(|value| String::from_utf8_lossy(value.as_bytes()))),
        _ => Err(Refusal::bad(format!("the header `{name}` is repeated"))),
    }
}

async fn file(State(exchange): State<Exchange>, method: Method, uri: Uri) -> Response {
    match (assets::file(uri.path(), exchange.site.page_level), method) {
        (None, _) => (StatusCode::NOT_FOUND, "there is nothing at this address\n").into_response(),
        (Some((media_type, text)), Method::GET | Method::HEAD) => {
            ([(CONTENT_TYPE, format!("{media_type}; charset=utf-8"))], text).into_response()
        }
        _ => StatusCode::METHOD_NOT_ALLOWED.into_response(),
    }
}
