//! One address that serves the page and its calls over HTTP, and TEI over WebSocket.
//!
//! One thread carries all the traffic, and never waits for an engine: searches have threads of their own.

mod backlog;
mod calls;
mod capacity;
mod complaints;
mod connection;
mod database;
mod guard;
mod limits;
mod refusal;
mod routes;
mod site;
mod socket;
mod workers;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

pub use capacity::{DEFAULT_MEMORY_MEGABYTES, NEW_ENGINE_MEGABYTES};
use complaints::Complaints;
pub use database::ServedDatabase;
pub use guard::AllowedOrigin;
use guard::Guard;
use limits::{MAX_CONNECTIONS, MAX_HASH_MEGABYTES};
use site::Site;
use tokio::net::TcpListener;
use tokio::runtime::{self, Runtime};
use tokio::sync::Semaphore;
use tokio::task::{LocalSet, spawn_local};
use workers::Workers;

use crate::tei::Profile;

/// Connections past the limit that are being told so. Any more are closed without a word.
const MAX_TURNED_AWAY: usize = 32;

pub struct Settings {
    pub origins: Vec<AllowedOrigin>,
    /// Sessions start from this, within the server's own limits.
    pub profile: Profile,
    /// The level that the page offers first, if not its own choice.
    pub page_level: Option<u8>,
    /// For all clients together.
    pub memory_megabytes: usize,
    pub database: Option<ServedDatabase>,
}

pub struct Server {
    listener: TcpListener,
    runtime: Runtime,
    site: Site,
}

impl Server {
    pub fn bind(address: SocketAddr, settings: Settings) -> io::Result<Self> {
        let Settings { origins, profile, page_level, memory_megabytes, database } = settings;
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let site = Site {
            guard: Guard::new(address.ip(), origins),
            profile: Profile { max_hash_megabytes: MAX_HASH_MEGABYTES, may_name_files: false, ..profile },
            page_level,
            database,
            workers: Workers::new(memory_megabytes, profile.seed.map(u64::from)),
            complaints: Complaints::start()?,
        };
        Ok(Self { listener: runtime.block_on(TcpListener::bind(address))?, runtime, site })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until the process ends.
    pub fn run(self) -> ! {
        LocalSet::new().block_on(&self.runtime, accept(self.listener, Arc::new(self.site)))
    }
}

async fn accept(listener: TcpListener, site: Arc<Site>) -> ! {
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
            let site = site.clone();
            spawn_local(async { (connection::serve(stream, site).await, place) });
        } else if let Ok(place) = turned_away.clone().try_acquire_owned() {
            let refusal = site.busy(format!("the server is full: it takes {MAX_CONNECTIONS} connections"));
            spawn_local(async { (connection::close(stream, Some(refusal)).await, place) });
        }
    }
}
