//! Lets one thread sleep until any of several others has something for it.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

pub struct Bell {
    ringer: Ringer,
    rings: Receiver<()>,
}

#[derive(Clone)]
pub struct Ringer(SyncSender<()>);

impl Bell {
    pub fn new() -> Self {
        let (sender, rings) = mpsc::sync_channel(1);
        Self { ringer: Ringer(sender), rings }
    }

    pub fn ringer(&self) -> Ringer {
        self.ringer.clone()
    }

    /// Returns at once if the bell has rung since the last wait.
    pub fn wait(&self, longest: Duration) {
        let _ = self.rings.recv_timeout(longest);
    }
}

impl Ringer {
    pub fn ring(&self) {
        let _ = self.0.try_send(());
    }
}
