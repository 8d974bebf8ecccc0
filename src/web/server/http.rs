//! As much HTTP as the server needs: one request and one response on each connection.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

/// For a whole request to arrive, and for a client to take what is sent to it.
pub const PATIENCE: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_HEADERS: usize = 100;

pub struct Request {
    pub method: String,
    /// Without its query.
    pub path: String,
    headers: Vec<(String, String)>,
    /// All that has been read, and where the body starts in it.
    bytes: Vec<u8>,
    head_length: usize,
    deadline: Instant,
}

impl Request {
    /// Reads up to the end of the headers.
    pub fn read(stream: &TcpStream) -> Result<Self, Response> {
        let (mut bytes, deadline) = (Vec::new(), Instant::now() + PATIENCE);
        while bytes.len() <= MAX_HEAD_BYTES {
            read_more(stream, &mut bytes, deadline)?;
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut parsed = httparse::Request::new(&mut headers);
            let progress =
                parsed.parse(&bytes).map_err(|error| Response::bad(format!("this is not HTTP: {error}")))?;
            let httparse::Status::Complete(head_length) = progress else { continue };
            let headers: Vec<(String, String)> = (parsed.headers.iter())
                .map(|header| {
                    (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into_owned())
                })
                .collect();
            let is_repeated = |wanted: &&str| headers.iter().filter(|(name, _)| name == wanted).count() > 1;
            if let Some(name) = ["host", "origin", "content-length"].into_iter().find(is_repeated) {
                return Err(Response::bad(format!("the header `{name}` is repeated")));
            }
            let method = parsed.method.unwrap_or_default().to_owned();
            let path = parsed.path.and_then(|target| target.split('?').next()).unwrap_or_default().to_owned();
            return Ok(Self { method, path, headers, bytes, head_length, deadline });
        }
        Err(Response::refusal(Status::TooLarge, format!("the headers may have {MAX_HEAD_BYTES} bytes")))
    }

    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| header.1.as_str())
    }

    pub fn read_body(&mut self, stream: &TcpStream, most_bytes: usize) -> Result<Vec<u8>, Response> {
        let length = self.header("content-length").and_then(|length| length.parse::<usize>().ok());
        let length = length.ok_or_else(|| Response::bad("the request has no Content-Length"))?;
        if length > most_bytes {
            return Err(Response::refusal(
                Status::TooLarge,
                format!("a request may have {most_bytes} bytes"),
            ));
        }
        while self.bytes.len() < self.head_length + length {
            read_more(stream, &mut self.bytes, self.deadline)?;
        }
        Ok(self.bytes[self.head_length..][..length].to_vec())
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

fn read_more(stream: &TcpStream, bytes: &mut Vec<u8>, deadline: Instant) -> Result<(), Response> {
    let mut chunk = [0; 4096];
    let length = read_before(stream, &mut chunk, deadline);
    let length =
        length.ok_or_else(|| Response::refusal(Status::Timeout, "the request did not arrive in full"))?;
    bytes.extend_from_slice(&chunk[..length]);
    Ok(())
}

/// `None` at the end of the stream too.
fn read_before(mut stream: &TcpStream, chunk: &mut [u8], deadline: Instant) -> Option<usize> {
    stream.set_read_timeout(Some(deadline.checked_duration_since(Instant::now())?)).ok()?;
    stream.read(chunk).ok().filter(|&length| length > 0)
}

/// Closing with input unread resets the connection, and the client may lose the refusal just sent.
pub fn close_gently(stream: &TcpStream) {
    let _ = stream.shutdown(Shutdown::Write);
    let deadline = Instant::now() + Duration::from_secs(1);
    while read_before(stream, &mut [0; 4096], deadline).is_some() {}
}

#[derive(Clone, Copy, Debug)]
pub enum Status {
    Ok,
    BadRequest,
    Forbidden,
    NotFound,
    BadMethod,
    Timeout,
    TooLarge,
    Busy,
}

impl Status {
    fn text(self) -> &'static str {
        match self {
            Self::Ok => "200 OK",
            Self::BadRequest => "400 Bad Request",
            Self::Forbidden => "403 Forbidden",
            Self::NotFound => "404 Not Found",
            Self::BadMethod => "405 Method Not Allowed",
            Self::Timeout => "408 Request Timeout",
            Self::TooLarge => "413 Content Too Large",
            Self::Busy => "503 Service Unavailable",
        }
    }
}

#[derive(Debug)]
pub struct Response {
    status: Status,
    media_type: &'static str,
    length: usize,
    body: Cow<'static, str>,
}

impl Response {
    pub fn ok(media_type: &'static str, body: impl Into<Cow<'static, str>>) -> Self {
        let body = body.into();
        Self { status: Status::Ok, media_type, length: body.len(), body }
    }

    pub fn refusal(status: Status, cause: impl std::fmt::Display) -> Self {
        Self { status, ..Self::ok("text/plain", format!("{cause}\n")) }
    }

    pub fn bad(cause: impl std::fmt::Display) -> Self {
        Self::refusal(Status::BadRequest, cause)
    }

    pub fn without_body(self) -> Self {
        Self { body: "".into(), ..self }
    }

    pub fn write_to(&self, mut stream: &TcpStream) -> io::Result<()> {
        let Self { status, media_type, length, body } = self;
        let text = format!(
            "HTTP/1.1 {}\r\n\
             Content-Type: {media_type}; charset=utf-8\r\n\
             Content-Length: {length}\r\n\
             Content-Security-Policy: default-src 'self'; frame-ancestors 'none'\r\n\
             X-Content-Type-Options: nosniff\r\n\
             Cache-Control: no-cache\r\n\
             Connection: close\r\n\r\n{body}",
            status.text()
        );
        stream.write_all(text.as_bytes())
    }
}
