//! Prints refusals where the server runs, since browsers and PTN Ninja keep them from their users.

use std::collections::VecDeque;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};
use std::{io, thread};

const MAX_WAITING: usize = 64;
/// A client that analyses a game repeats its fault at every position, and once is enough.
const QUIET_FOR: Duration = Duration::from_secs(10);
const MAX_REMEMBERED: usize = 16;

/// It prints on a thread of its own, so that a paused terminal or a full pipe holds up no client.
#[derive(Clone)]
pub struct Complaints(SyncSender<String>);

impl Complaints {
    pub fn start() -> io::Result<Self> {
        let (sender, waiting) = sync_channel::<String>(MAX_WAITING);
        thread::Builder::new().name("complaints".to_owned()).spawn(move || {
            let mut recent = VecDeque::<(Instant, String)>::new();
            for complaint in waiting {
                if !recent.iter().any(|(printed, text)| *text == complaint && printed.elapsed() < QUIET_FOR) {
                    log::warn!("{complaint}");
                    recent.push_front((Instant::now(), complaint));
                    recent.truncate(MAX_REMEMBERED);
                }
            }
        })?;
        Ok(Self(sender))
    }

    pub fn add(&self, complaint: String) {
        let _ = self.0.try_send(complaint);
    }
}
