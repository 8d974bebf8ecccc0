//! A limit on how many of something may be in use at once.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

pub struct Slots {
    free: Mutex<usize>,
    released: Condvar,
}

/// Dropping it gives it back.
pub struct Slot<'a>(&'a Slots);

impl Slots {
    pub fn new(count: usize) -> Self {
        Self { free: Mutex::new(count), released: Condvar::new() }
    }

    pub fn take(&self, patience: Duration) -> Option<Slot<'_>> {
        let (mut free, _) =
            self.released.wait_timeout_while(self.free.lock().ok()?, patience, |free| *free == 0).ok()?;
        *free = free.checked_sub(1)?;
        Some(Slot(self))
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.released.notify_one();
    }
}
