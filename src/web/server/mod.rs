//! One address that serves the play page over HTTP, and TEI over WebSocket.

mod guard;
mod http;
mod page;
mod slots;
mod socket;

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

pub use guard::AllowedOrigin;
use guard::Guard;
use http::{Request, Response, Status};
use slots::{Slot, Slots};

use crate::tei::Profile;

/// TEI connections, and searches for the play page.
const MAX_ENGINES: usize = 32;
const MAX_CONNECTIONS: usize = 200;
const MAX_HASH_MEGABYTES: usize = 256;
/// A WebSocket message, or the body of a request.
const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// A client that reconnects can be quicker than its old engine is to stop.
const WAIT_FOR_A_SLOT: Duration = Duration::from_secs(1);

pub struct Server {
    listener: TcpListener,
    guard: Guard,
    profile: Profile,
    connections: Slots,
    engines: Slots,
}

impl Server {
    /// Sessions start from `profile`, within the server's own limits.
    pub fn bind(address: SocketAddr, origins: Vec<AllowedOrigin>, profile: Profile) -> io::Result<Self> {
        Ok(Self {
            listener: TcpListener::bind(address)?,
            guard: Guard::new(address.ip(), origins),
            profile: Profile { max_hash_megabytes: MAX_HASH_MEGABYTES, may_name_files: false, ..profile },
            connections: Slots::new(MAX_CONNECTIONS),
            engines: Slots::new(MAX_ENGINES),
        })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves each connection on a thread of its own, until the process ends.
    pub fn run(&self) -> ! {
        thread::scope(|scope| {
            loop {
                let started = self.listener.accept().and_then(|(stream, _)| {
                    let Some(slot) = self.connections.take(Duration::ZERO) else {
                        let refusal = format!("the server is full: it takes {MAX_CONNECTIONS} connections");
                        let _ = Response::refusal(Status::Busy, refusal).write_to(&stream);
                        return Ok(());
                    };
                    thread::Builder::new().spawn_scoped(scope, move || self.serve(&stream, slot)).map(drop)
                });
                if let Err(error) = started {
                    log::warn!("cannot take a connection: {error}");
                    thread::sleep(Duration::from_millis(100));
                }
            }
        })
    }

    fn serve(&self, stream: &TcpStream, _connection: Slot<'_>) {
        let _ = stream.set_nodelay(true);
        let _ = stream.set_write_timeout(Some(http::PATIENCE));
        if let Some(response) = self.answer(stream).unwrap_or_else(Some) {
            let _ = response.write_to(stream);
        }
        http::close_gently(stream);
    }

    /// `None` after a WebSocket, which has said all there was to say.
    fn answer(&self, stream: &TcpStream) -> Result<Option<Response>, Response> {
        let mut request = Request::read(stream)?;
        self.guard.admit(request.header("host"), request.header("origin")).map_err(|cause| {
            // A browser does not tell its user why a WebSocket failed.
            log::warn!("{cause}");
            Response::refusal(Status::Forbidden, cause)
        })?;
        if request.header("upgrade").is_some_and(|protocol| protocol.eq_ignore_ascii_case("websocket")) {
            let _engine = self.take_engine()?;
            return socket::carry_session(stream, request.into_bytes(), self.profile).map(|()| None);
        }
        let response = match request.method.as_str() {
            "GET" => page::file(&request.path, self.profile.skill),
            "HEAD" => page::file(&request.path, self.profile.skill).without_body(),
            "POST" => {
                let body = request.read_body(stream, MAX_MESSAGE_BYTES)?;
                page::call(&request.path, &body, self.profile.seed, || self.take_engine())?
            }
            _ => Response::refusal(Status::BadMethod, "only GET, HEAD and POST are served"),
        };
        Ok(Some(response))
    }

    fn take_engine(&self) -> Result<Slot<'_>, Response> {
        self.engines.take(WAIT_FOR_A_SLOT).ok_or_else(|| {
            let cause = format!("the server is full: it runs {MAX_ENGINES} engines at once");
            log::warn!("{cause}");
            Response::refusal(Status::Busy, cause)
        })
    }
}
