//! One engine on each thread, for searches that do not depend on each other.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rayon::prelude::*;

use super::common;
use crate::engine::Engine;

const HASH_MEGABYTES: usize = 16;

pub struct Workers {
    pool: rayon::ThreadPool,
    /// One for each thread of the pool.
    engines: Vec<Mutex<Engine>>,
}

impl Workers {
    /// By default there is one on every core.
    pub fn new(threads: Option<u16>) -> Result<Self> {
        let threads = common::threads(threads);
        let engine = |_| {
            let mut engine = Engine::new();
            engine.set_hash_megabytes(HASH_MEGABYTES)?;
            Ok(Mutex::new(engine))
        };
        Ok(Self {
            pool: rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build()?,
            engines: (0..threads).map(engine).collect::<Result<_>>()?,
        })
    }

    pub fn threads(&self) -> usize {
        self.engines.len()
    }

    /// The results come in the order of the jobs.
    pub fn map<J: Sync, T: Send>(&self, jobs: &[J], work: impl Fn(&mut Engine, &J) -> T + Sync) -> Vec<T> {
        let run = |job| {
            let engine = &self.engines[rayon::current_thread_index().unwrap_or(0)];
            work(&mut engine.lock().unwrap_or_else(PoisonError::into_inner), job)
        };
        self.pool.install(|| jobs.par_iter().with_max_len(1).map(run).collect())
    }
}
