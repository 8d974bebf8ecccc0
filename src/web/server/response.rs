//! Responses, all with the headers that keep other sites from framing the page or running scripts in it.

use std::convert::Infallible;
use std::fmt::Display;

use futures_util::{Stream, StreamExt};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::StatusCode;
use hyper::body::{Bytes, Frame};
use hyper::header::{self, HeaderValue};

use super::workers::Failure;

pub type Body = UnsyncBoxBody<Bytes, Infallible>;
pub type Response = hyper::Response<Body>;

pub const JSON_LINES: &str = "application/x-ndjson";
const TEXT: &str = "text/plain";

pub fn whole(media_type: &str, body: impl Into<Bytes>) -> Response {
    with_headers(media_type, Full::new(body.into()).boxed_unsync())
}

/// Sends each line as soon as it comes.
pub fn json_lines(lines: impl Stream<Item = String> + Send + 'static) -> Response {
    let frames = lines.map(|line| Ok(Frame::data(Bytes::from(line + "\n"))));
    with_headers(JSON_LINES, StreamBody::new(frames).boxed_unsync())
}

fn with_headers<B>(media_type: &str, body: B) -> hyper::Response<B> {
    hyper::Response::builder()
        .header(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))
        .header(
            header::CONTENT_SECURITY_POLICY,
            "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
        )
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-cache")
        // An idle connection would keep one of the server's places from another client.
        .header(header::CONNECTION, "close")
        .body(body)
        .expect("a media type is a valid header")
}

/// A status, and its cause in words.
#[derive(Debug)]
pub struct Refusal(StatusCode, String);

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, failure)
    }
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        Self(status, format!("{cause}\n"))
    }

    pub fn bad(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "there is nothing at this address")
    }

    pub fn late() -> Self {
        Self::new(StatusCode::REQUEST_TIMEOUT, "the request did not arrive in full")
    }

    pub fn into_response(self) -> Response {
        self.into_text().map(|text| Full::from(text).boxed_unsync())
    }

    /// For a client whose request was never read.
    pub fn into_bytes(self) -> Vec<u8> {
        let (mut response, mut bytes) = (self.into_text(), Vec::new());
        let length = HeaderValue::from(response.body().len());
        response.headers_mut().insert(header::CONTENT_LENGTH, length);
        let _ = tungstenite::handshake::server::write_response(&mut bytes, &response);
        [bytes, response.into_body().into_bytes()].concat()
    }

    fn into_text(self) -> hyper::Response<String> {
        let mut response = with_headers(TEXT, self.1);
        *response.status_mut() = self.0;
        response
    }
}
