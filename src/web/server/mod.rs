//! One address that serves the page and its calls over HTTP, and TEI over WebSocket.
//!
//! One thread carries all the traffic, and never waits for an engine: searches have threads of their own.

mod backlog;
mod calls;
mod capacity;
mod complaints;
mod connection;
mod guard;
mod play_routes;
mod response;
mod routes;
mod socket;
mod wire;
mod workers;

use std::io;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use capacity::Capacity;
pub use capacity::{DEFAULT_MEMORY_MEGABYTES, NEW_ENGINE_MEGABYTES};
use complaints::Complaints;
pub use guard::AllowedOrigin;
use guard::Guard;
use tokio::net::TcpListener;
use tokio::runtime::{self, Runtime};
use tokio::sync::Semaphore;
use tokio::task::{LocalSet, spawn_local};
use workers::Workers;

use crate::tei::Profile;

const MAX_CONNECTIONS: usize = 200;
/// Connections past the limit that are being told so. Any more are closed without a word.
const MAX_TURNED_AWAY: usize = 32;
const MAX_HASH_MEGABYTES: usize = 256;
const MAX_HEAD_BYTES: usize = 32 << 10;
/// A WebSocket message, or the body of a request.
const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// For a whole request to arrive, and for a client to take what is sent to it.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Settings {
    pub origins: Vec<AllowedOrigin>,
    /// Sessions start from this, within the server's own limits.
    pub profile: Profile,
    /// The level that the page offers first, if not its own choice.
    pub page_level: Option<u8>,
    /// For all engines together.
    pub memory_megabytes: usize,
}

pub struct Server {
    listener: TcpListener,
    runtime: Runtime,
    site: Site,
}

/// What all connections share.
struct Site {
    guard: Guard,
    profile: Profile,
    page_level: Option<u8>,
    capacity: Arc<Capacity>,
    workers: Workers,
    complaints: Complaints,
}

impl Server {
    pub fn bind(address: SocketAddr, settings: Settings) -> io::Result<Self> {
        let Settings { origins, profile, page_level, memory_megabytes } = settings;
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let capacity = Capacity::new(memory_megabytes);
        let site = Site {
            guard: Guard::new(address.ip(), origins),
            profile: Profile { max_hash_megabytes: MAX_HASH_MEGABYTES, may_name_files: false, ..profile },
            page_level,
            workers: Workers::new(capacity.clone(), profile.seed.map(u64::from)),
            capacity,
            complaints: Complaints::start()?,
        };
        Ok(Self { listener: runtime.block_on(TcpListener::bind(address))?, runtime, site })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until the process ends.
    pub fn run(self) -> ! {
        LocalSet::new().block_on(&self.runtime, accept(self.listener, Rc::new(self.site)))
    }
}

async fn accept(listener: TcpListener, site: Rc<Site>) -> ! {
    let [served, turned_away] = [MAX_CONNECTIONS, MAX_TURNED_AWAY].map(Semaphore::new).map(Arc::new);
    loop {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                site.complaints.add(format!("cannot take a connection: {error}"));
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        if let Ok(place) = served.clone().try_acquire_owned() {
            spawn_local(connection::serve(stream, site.clone(), place));
        } else if let Ok(place) = turned_away.clone().try_acquire_owned() {
            let cause = format!("the server is full: it takes {MAX_CONNECTIONS} connections");
            spawn_local(connection::turn_away(stream, site.busy(cause), place));
        }
    }
}
