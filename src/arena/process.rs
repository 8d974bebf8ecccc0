//! A child process that exchanges lines of text, can never block us, and ends when we do.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use family::Family;

/// The rest of a longer line is dropped.
const LONGEST_LINE: u64 = 16 * 1024;
/// A process that is this many lines ahead of us has to wait.
const BACKLOG: usize = 256;

/// Where a process's traffic is copied, if anywhere.
#[derive(Clone)]
pub struct Log {
    pub file: Option<Arc<Mutex<File>>>,
    pub label: String,
}

impl Log {
    fn write(&self, direction: char, line: &str) {
        if let Some(Ok(mut file)) = self.file.as_ref().map(|file| file.lock()) {
            let entry = format!("{:.3} {} {direction} {line}\n", jiff::Timestamp::now(), self.label);
            // A failing log is no reason to lose a game.
            let _ = file.write_all(entry.as_bytes());
        }
    }
}

pub struct Process {
    child: Child,
    family: Family,
    input: Sender<String>,
    output: Receiver<(Instant, String)>,
    last_complaint: Arc<Mutex<String>>,
    log: Log,
}

impl Process {
    /// A bare name is looked for in the working directory, then in `PATH`.
    pub fn start(path: &Path, args: &[String], log: Log) -> io::Result<Self> {
        let mut command = Command::new(if path.is_file() { std::path::absolute(path)? } else { path.into() });
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let family = Family::around(&mut command);
        let mut child = command.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped")
        };
        let (input, unsent) = mpsc::channel::<String>();
        let (heard, output) = mpsc::sync_channel(BACKLOG);
        let process = Self { child, family, input, output, last_complaint: Arc::default(), log };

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
    pub fn receive(&self, patience: Duration) -> Result<(Instant, String), RecvTimeoutError> {
        self.output.recv_timeout(patience)
    }

    /// Gives the process time to end by itself, and says how it did.
    pub fn wait(&mut self, patience: Duration) -> Option<std::process::ExitStatus> {
        let deadline = Instant::now() + patience;
        loop {
            match self.child.try_wait() {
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

impl Drop for Process {
    fn drop(&mut self) {
        self.family.end(&mut self.child);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The lines of a stream that are not blank, whatever their bytes or their length.
fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(stream);
    let next = move || {
        let mut bytes = Vec::new();
        reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
        if *bytes.last()? != b'\n' {
            reader.skip_until(b'\n').ok()?;
        }
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    };
    std::iter::from_fn(next).filter(|line| !line.is_empty())
}

/// A process and those it starts. They have a group of their own, so Ctrl-C reaches only the runner.
#[cfg(unix)]
mod family {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    /// The group is led by a shell that kills it when its pipe from us closes, which happens even if we are
    /// killed outright. A system without a shell goes without that safeguard.
    pub struct Family(Option<Child>);

    impl Family {
        pub fn around(command: &mut Command) -> Self {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).process_group(0);
            let guard = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
            command.process_group(guard.as_ref().map_or(0, |guard| guard.id() as i32));
            Self(guard)
        }

        pub fn end(&mut self, child: &mut Child) {
            // The id of a process that has been waited for may belong to a stranger by now.
            if self.0.is_some() || matches!(child.try_wait(), Ok(None)) {
                let leader = self.0.as_ref().unwrap_or(child).id();
                let _ = killpg(Pid::from_raw(leader as i32), Signal::SIGKILL);
            }
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            // Waiting closes the guard's pipe first.
            let _ = self.0.as_mut().map(Child::wait);
        }
    }
}

#[cfg(windows)]
mod family {
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub struct Family;

    impl Family {
        pub fn around(command: &mut Command) -> Self {
            command.creation_flags(CREATE_NEW_PROCESS_GROUP);
            Self
        }

        pub fn end(&mut self, child: &mut Child) {
            if matches!(child.try_wait(), Ok(None)) {
                let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
            }
        }
    }
}
