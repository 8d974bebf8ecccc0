//! Runs `waystone playtak` against a mock, and checks its record against the mock's.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Child;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use waystone::Game;
use waystone::ptn::PtnGame;

use crate::common::{self, Finished};
use crate::mock::api::Api;
use crate::mock::{BOT, Mock, PASSWORD};

pub struct Bot {
    pub child: Child,
    folder: TempDir,
}

impl Bot {
    pub fn guest(mock: &Mock, flags: &str) -> Self {
        Self::start(mock, flags, PASSWORD)
    }

    pub fn registered(mock: &Mock, flags: &str) -> Self {
        Self::start(mock, &format!("--name {BOT} {flags}"), PASSWORD)
    }

    pub fn start(mock: &Mock, flags: &str, password: &str) -> Self {
        Self::start_with(mock, flags.split_whitespace(), password)
    }

    /// Every run names the mock and a history API on loopback, and logs all that it can.
    pub fn start_with<'a>(mock: &Mock, flags: impl IntoIterator<Item = &'a str>, password: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let output = |name| File::create(folder.path().join(name)).unwrap();
        let flags: Vec<&str> = flags.into_iter().collect();
        let api = (!flags.contains(&"--api")).then(|| format!("--api={}", Api::start(mock, None).url));
        let child =
            common::command(&["playtak", "--server", &mock.url, "--ptnout", "games.ptn", "--hash", "1"])
                .args(api)
                .args(flags)
                .current_dir(folder.path())
                .env("WAYSTONE_PLAYTAK_PASSWORD", password)
                .env("WAYSTONE_LOG", "trace")
                .stdout(output("stdout"))
                .stderr(output("stderr"))
                .spawn()
                .unwrap();
        Self { child, folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn finish(&mut self) -> Finished {
        let start = Instant::now();
        while self.child.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < Duration::from_secs(90), "the bot stays: {}", self.read("stderr"));
            std::thread::sleep(Duration::from_millis(10));
        }
        let code = self.child.wait().unwrap().code();
        Finished { code, stdout: self.read("stdout"), stderr: self.read("stderr") }
    }

    /// Waits for the bot to leave, and returns its PTN, which must hold exactly the mock's games.
    #[track_caller]
    pub fn record(&mut self, mock: &Mock) -> String {
        let lines = self.finish().success().lines().count();
        let (text, site) = (self.read("games.ptn"), mock.site());
        let games = games(&text);
        assert_eq!((site.illegal_moves, site.time_losses), (0, 0));
        assert_eq!((games.len(), lines), (site.rows.len(), site.rows.len()));
        for (record, row) in games.iter().zip(&site.rows) {
            let moves: Vec<String> = record.main.plies.iter().map(|ply| ply.mv.to_wire()).collect();
            assert_eq!(row["notation"], moves.join(","), "{record}");
            assert_eq!(Some(&*row["id"].to_string()), record.tag("PlayTakID"));
            for (column, tag) in
                [("result", "Result"), ("player_white", "Player1"), ("player_black", "Player2")]
            {
                assert_eq!(row[column].as_str(), record.tag(tag), "{record}");
            }
            assert!(moves.is_empty() || Game::from_ptn(record).is_ok(), "{record}");
        }
        text
    }

    #[cfg(unix)]
    pub fn interrupt(&self) {
        let id = self.child.id().to_string();
        assert!(
            std::process::Command::new("sh").args(["-c", "kill -TERM $0", &id]).status().unwrap().success()
        );
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn games(text: &str) -> Vec<PtnGame> {
    text.split("[Event ").skip(1).map(|rest| format!("[Event {rest}").parse().unwrap()).collect()
}
