//! The engines and the memory that all clients share.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::engine::Engine;

/// TEI connections, and searches for the page.
const MAX_ENGINES: usize = 32;
/// The caches, the history tables and the stack of one search thread, with room to spare.
pub const THREAD_MEGABYTES: usize = 16;
/// A client that reconnects can be quicker than its old engine is to stop.
const WAIT_FOR_A_PLACE: Duration = Duration::from_secs(1);

pub const DEFAULT_MEMORY_MEGABYTES: usize = 2048;
/// What a new engine is charged.
pub const NEW_ENGINE_MEGABYTES: usize = engine_megabytes(Engine::DEFAULT_HASH_MEGABYTES, 1);

pub const fn engine_megabytes(hash_megabytes: usize, threads: usize) -> usize {
    hash_megabytes + threads * THREAD_MEGABYTES
}

pub struct Capacity {
    places: Arc<Semaphore>,
    megabytes: Arc<Semaphore>,
    total_megabytes: usize,
}

/// The right to run one engine. Dropping it gives it back.
pub type Place = OwnedSemaphorePermit;

/// A share of the memory. Dropping it gives it back.
pub struct Share {
    megabytes: OwnedSemaphorePermit,
    capacity: Arc<Capacity>,
}

impl Capacity {
    pub fn new(total_megabytes: usize) -> Arc<Self> {
        let [places, megabytes] = [MAX_ENGINES, total_megabytes].map(Semaphore::new).map(Arc::new);
        Arc::new(Self { places, megabytes, total_megabytes })
    }

    pub async fn place(&self) -> Result<Place, String> {
        let place = timeout(WAIT_FOR_A_PLACE, self.places.clone().acquire_owned()).await;
        (place.ok().and_then(Result::ok))
            .ok_or_else(|| format!("the server is full: it runs {MAX_ENGINES} engines at once"))
    }

    pub fn free_megabytes(&self) -> usize {
        self.megabytes.available_permits()
    }

    pub async fn share(self: &Arc<Self>, megabytes: usize) -> Result<Share, String> {
        let share =
            timeout(WAIT_FOR_A_PLACE, self.megabytes.clone().acquire_many_owned(megabytes as u32)).await;
        let megabytes = share.ok().and_then(Result::ok).ok_or_else(|| self.shortage())?;
        Ok(Share { megabytes, capacity: self.clone() })
    }

    fn shortage(&self) -> String {
        format!(
            "the server is short of memory: all its clients share {} MB, which --memory raises",
            self.total_megabytes
        )
    }
}

impl Share {
    pub fn megabytes(&self) -> usize {
        self.megabytes.num_permits()
    }

    /// A refusal leaves the share as it was.
    pub fn resize(&mut self, megabytes: usize) -> Result<(), String> {
        let held = self.megabytes();
        if megabytes > held {
            let more = self.capacity.megabytes.clone().try_acquire_many_owned((megabytes - held) as u32);
            self.megabytes.merge(more.map_err(|_| self.capacity.shortage())?);
        } else {
            drop(self.megabytes.split(held - megabytes));
        }
        Ok(())
    }
}
