//! A child process that exchanges lines of text, can never block us, and ends when we do.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::family::Family;
use crate::files::cut_lines;

/// The rest of a longer line is dropped.
const LONGEST_LINE: usize = 16 * 1024;
/// A process that is this many lines ahead of us has to wait.
const BACKLOG: usize = 256;

/// Where a process's traffic is copied, if anywhere.
#[derive(Clone)]
pub struct Log {
    pub file: Option<Arc<File>>,
    pub label: String,
}

impl Log {
    fn write(&self, direction: char, line: &str) {
        if let Some(mut file) = self.file.as_deref() {
            let entry = format!("{:.3} {} {direction} {line}\n", jiff::Timestamp::now(), self.label);
            // A failing log is no reason to lose a game.
            let _ = file.write_all(entry.as_bytes());
        }
    }
}

pub struct Process {
    family: Family,
    input: Sender<String>,
    output: Receiver<(Instant, String)>,
    last_complaint: Arc<Mutex<String>>,
    log: Log,
    /// Whether it had exited by its first line, and so only started the program that speaks.
    is_launcher: Option<bool>,
    /// It had exited when `receive` last heard nothing.
    has_gone: bool,
}

impl Process {
    pub fn start(mut command: Command, log: Log) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (family, pipes) = Family::start(command)?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped")
        };
        let (input, unsent) = mpsc::channel::<String>();
        let (heard, output) = mpsc::sync_channel(BACKLOG);
        let process = Self {
            family,
            input,
            output,
            last_complaint: Arc::default(),
            log,
            is_launcher: None,
            has_gone: false,
        };

        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        let log = process.log.clone();
        thread::Builder::new().spawn(move || {
            lines(stdout).try_for_each(|line| {
                let arrived = Instant::now();
                log.write('<', &line);
                heard.send((arrived, line))
            })
        })?;
        let (log, last_complaint) = (process.log.clone(), process.last_complaint.clone());
        thread::Builder::new().spawn(move || {
            let mut in_backtrace = false;
            for line in lines(stderr) {
                log.write('!', &line);
                // A Rust panic ends with a backtrace or a note on them, which would hide its message.
                in_backtrace |= line == "stack backtrace:" || line.starts_with("note: run with");
                if !in_backtrace && let Ok(mut last) = last_complaint.lock() {
                    *last = line;
                }
            }
        })?;
        Ok(process)
    }

    /// Sends one or more lines. A process that has died is noticed by `receive`.
    pub fn send(&self, text: &str) {
        text.lines().for_each(|line| self.log.write('>', line));
        let _ = self.input.send(format!("{text}\n"));
    }

    /// The next line, and when it arrived.
    pub fn receive(&mut self, patience: Duration) -> Result<(Instant, String), RecvTimeoutError> {
        let heard = self.output.recv_timeout(patience);
        match heard {
            Ok(_) if self.is_launcher.is_none() => self.is_launcher = Some(self.has_exited()),
            // A child can keep the pipe open after its parent has gone, and on Windows it always does.
            Err(_) if self.has_gone => return Err(RecvTimeoutError::Disconnected),
            Err(_) => self.has_gone = self.is_launcher == Some(false) && self.has_exited(),
            Ok(_) => {}
        }
        heard
    }

    fn has_exited(&mut self) -> bool {
        matches!(self.family.try_wait(), Ok(Some(_)))
    }

    /// Gives the process time to end by itself, and says how it did.
    pub fn wait(&mut self, patience: Duration) -> Option<std::process::ExitStatus> {
        let deadline = Instant::now() + patience;
        loop {
            match self.family.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// The last line that it wrote to stderr.
    pub fn last_complaint(&self) -> String {
        self.last_complaint.lock().map(|line| line.clone()).unwrap_or_default()
    }
}

/// The lines of a stream that are not blank, whatever their bytes or their length.
fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let lines = cut_lines(BufReader::new(stream), LONGEST_LINE).map_while(Result::ok);
    lines.map(|line| line.trim().to_owned()).filter(|line| !line.is_empty())
}
