//! Does the page's work off the thread that carries the traffic, and keeps a few engines between searches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;
use tokio::sync::Semaphore;
use tokio::task::{JoinError, spawn_blocking};

use super::capacity::{Capacity, NEW_ENGINE_MEGABYTES, Share, THREAD_MEGABYTES};
use super::refusal::Refusal;
use crate::engine::{Engine, Stop};

const MAX_QUICK_JOBS: usize = 4;
/// As many as one page uses at once.
const MAX_SPARES: usize = 3;
/// Half of the default, as solving a tinue takes a second table of this size.
const HASH_MEGABYTES: usize = Engine::DEFAULT_HASH_MEGABYTES / 2;

pub struct Workers {
    pub capacity: Arc<Capacity>,
    seed: Option<u64>,
    quick: Arc<Semaphore>,
    spares: Spares,
}

/// Idle engines with their memory. The latest is lent first, so a lone game keeps its engine.
#[derive(Clone, Default)]
struct Spares(Arc<Mutex<Vec<(Engine, Share)>>>);

impl Spares {
    fn lock(&self) -> MutexGuard<'_, Vec<(Engine, Share)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, spare: (Engine, Share)) {
        let mut spares = self.lock();
        spares.push(spare);
        if spares.len() > MAX_SPARES {
            spares.remove(0);
        }
    }
}

struct StopOnDrop(Stop);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Workers {
    pub fn new(megabytes: usize, seed: Option<u64>) -> Self {
        let capacity = Capacity::new(megabytes);
        Self { capacity, seed, quick: Arc::new(Semaphore::new(MAX_QUICK_JOBS)), spares: Spares::default() }
    }

    /// For a job that needs only the rules.
    pub async fn quickly<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = self.quick.clone().acquire_owned().await;
        spawn_blocking(move || (job(), turn).0).await.map_err(panicked)
    }

    /// Starts `job` on an engine, or says why there is none. Dropping what is returned stops the job.
    /// The engine gets as many of `threads` as half of the free memory allows, which leaves room for other calls.
    pub async fn search<T: Send + 'static, Job: FnOnce(&mut Engine, &Stop) -> T + Send + 'static>(
        &self,
        threads: usize,
        job: Job,
    ) -> Result<impl Future<Output = Result<T, Refusal>> + use<T, Job>, String> {
        let place = self.capacity.place().await?;
        let spare = self.spares.lock().pop();
        let (engine, memory) = match spare {
            Some((engine, memory)) => (Some(engine), memory),
            None => (None, self.capacity.share(NEW_ENGINE_MEGABYTES).await?),
        };
        let helpers = (threads - 1).min(self.capacity.free_megabytes() / 2 / THREAD_MEGABYTES);
        let helpers_memory = self.capacity.share(helpers * THREAD_MEGABYTES).await?;
        let (stop, spares, seed) = (Stop::new(), self.spares.clone(), self.seed);
        let stopper = StopOnDrop(stop.clone());
        let running = spawn_blocking(move || {
            let mut engine = engine.unwrap_or_else(|| new_engine(seed));
            // If the system refuses them, the search goes on with one.
            let _ = engine.set_threads(1 + helpers);
            let answer = job(&mut engine, &stop);
            let _ = engine.set_threads(1);
            drop(helpers_memory);
            spares.keep((engine, memory));
            drop(place);
            answer
        });
        Ok(async move {
            let _stopper = stopper;
            running.await.map_err(panicked)
        })
    }

    /// A share of the memory, to which idle engines give way.
    pub async fn share(&self, megabytes: usize) -> Result<Share, String> {
        self.make_room(megabytes);
        self.capacity.share(megabytes).await
    }

    pub fn resize(&self, share: &mut Share, megabytes: usize) -> Result<(), String> {
        self.make_room(megabytes.saturating_sub(share.megabytes()));
        share.resize(megabytes)
    }

    fn make_room(&self, megabytes: usize) {
        while self.capacity.free_megabytes() < megabytes && self.spares.lock().pop().is_some() {}
    }
}

fn panicked(_: JoinError) -> Refusal {
    Refusal(StatusCode::INTERNAL_SERVER_ERROR, "the engine failed".to_owned())
}

fn new_engine(seed: Option<u64>) -> Engine {
    let mut engine = Engine::new();
    engine.set_seed(seed);
    engine.set_hash_megabytes(HASH_MEGABYTES).expect("memory for a table below the default size");
    engine
}
