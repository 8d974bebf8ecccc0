//! playtak.com on loopback: its game server, with an opponent whom the test controls, and its history API.

pub mod api;
mod line;
mod seek;
mod site;
mod table;

use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

pub use line::{Certificate, Transport};
pub use seek::Seek;
pub use site::{BOT, OPPONENT, PASSWORD, Site};

/// Long enough for a machine that is doing much else.
const PATIENCE: Duration = Duration::from_secs(90);

#[derive(Clone)]
pub struct Mock {
    site: Arc<Mutex<Site>>,
    pub url: String,
}

impl Mock {
    pub fn start(transport: Transport) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("{}://{}", transport.scheme(), listener.local_addr().unwrap());
        let mock = Self { site: Arc::default(), url };
        let shared = mock.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (mock, transport) = (shared.clone(), transport.clone());
                thread::spawn(move || line::serve(&mock, stream, &transport));
            }
        });
        mock
    }

    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// Returns the site as it is when `holds` is first true.
    #[track_caller]
    pub fn when(&self, holds: impl Fn(&Site) -> bool) -> MutexGuard<'_, Site> {
        let start = Instant::now();
        loop {
            let site = self.site();
            if holds(&site) {
                return site;
            }
            assert!(start.elapsed() < PATIENCE, "waited in vain; the bot sent {:#?}", site.heard);
            drop(site);
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Waits for a line from the bot that holds `text`, and forgets all up to it.
    #[track_caller]
    pub fn hear(&self, text: &str) -> String {
        let place = |site: &Site| site.heard.iter().position(|line| line.contains(text));
        let mut site = self.when(|site| place(site).is_some());
        let place = place(&site).unwrap();
        site.heard.drain(..=place).next_back().unwrap()
    }

    #[track_caller]
    pub fn accept(&self) {
        self.when(Site::has_seek_for_opponent).accept();
    }

    #[track_caller]
    pub fn at_our_turn(&self) -> MutexGuard<'_, Site> {
        self.when(Site::is_opponents_turn)
    }

    /// Plays random moves to the end of the game in hand.
    #[track_caller]
    pub fn play_out(&self) {
        loop {
            let mut site = self.when(|site| site.table.is_none() || site.is_opponents_turn());
            if site.table.is_none() {
                return;
            }
            site.play_at_random();
        }
    }
}
