//! Limits the commands that wait behind a search, and charges their text to the server's memory.

use super::capacity::Share;

const MAX_COMMANDS: usize = 1024;

pub struct Backlog {
    share: Share,
    /// No less than the text of the waiting commands.
    bytes: usize,
    /// The longest line since none was waiting.
    longest: usize,
}

impl Backlog {
    pub fn new(share: Share) -> Self {
        Self { share, bytes: 0, longest: 0 }
    }

    /// Whether `line` may join this many waiting commands. The first megabyte is in the engine's own share.
    pub fn admit(&mut self, line: &str, waiting: usize) -> Result<(), String> {
        if waiting >= MAX_COMMANDS {
            return Err(format!("{MAX_COMMANDS} commands may wait for the engine"));
        }
        self.bytes = self.bytes.min(waiting * self.longest) + line.len();
        self.longest = if waiting == 0 { line.len() } else { self.longest.max(line.len()) };
        self.share.resize(self.bytes >> 20)
    }
}
