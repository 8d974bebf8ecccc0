//! The runner's side of TEI. It sends only what Racetrack would or what an engine declares, since
//! several engines die on anything else.

use std::process::Command;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};

use super::declarations::{Declarations, printable};
use super::entrant::Entrant;
use super::info::Info;
use super::process::{Log, Process};
use crate::board::Rules;

/// How often a waiting client looks whether the match was stopped.
const POLL: Duration = Duration::from_millis(50);
const TIME_TO_QUIT: Duration = Duration::from_secs(1);

/// Why an engine gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Crash(String),
    #[error("no `{0}` within {seconds:.1} s", seconds = .1.as_secs_f64())]
    Stall(&'static str, Duration),
    #[error("the match was stopped")]
    Stopped,
}

/// A running engine with its options set. Dropping it kills the engine.
pub struct Client<'a> {
    process: Process,
    new_game: String,
    timeout: Duration,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Client<'a> {
    pub fn start(
        entrant: &Entrant,
        rules: Rules,
        timeout: Duration,
        log: Log,
        is_stopped: &'a (dyn Fn() -> bool + Sync),
    ) -> anyhow::Result<Self> {
        let mut command = Command::new(entrant.program().unwrap_or_else(|| entrant.path.clone()));
        command.args(&entrant.args);
        if let Some(folder) = &entrant.folder {
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
            command.current_dir(folder);
        }
        let process =
            Process::start(command, log).with_context(|| format!("cannot run {}", entrant.path.display()))?;
        let mut client = Self { process, new_game: String::new(), timeout, is_stopped };
        let mut declared = Declarations::default();
        client.ask("tei", "teiok", timeout, |line| declared.add(line))?;

        let mut commands = String::new();
        for (name, value) in &entrant.options {
            commands += &declared.set_option(name, value)?;
        }
        let announcement = declared.announce(&rules)?;
        commands += &announcement.once;
        client.new_game = announcement.each_game;

        let mut refusal = None;
        client.ask(&(commands + "isready"), "readyok", timeout, |line| {
            if let Some(text) = line.strip_prefix("info error ").or(line.strip_prefix("info string error")) {
                refusal.get_or_insert_with(|| printable(text.trim_start_matches([':', ' '])));
            }
        })?;
        refusal.map_or(Ok(client), |text| Err(anyhow!("it refused its options: {text}")))
    }

    pub fn new_game(&mut self) -> Result<(), Failure> {
        self.ask(&format!("{}isready", self.new_game), "readyok", self.timeout, |_| {}).map(drop)
    }

    /// Sends `position` and `go`, and waits for the word after `bestmove`.
    pub fn think(&mut self, commands: &str, patience: Duration) -> Result<(String, Info), Failure> {
        let mut info = Info::default();
        let (line, time) = self.ask(commands, "bestmove", patience, |line| info.update(line))?;
        info.time = time;
        Ok((line.split_whitespace().nth(1).unwrap_or_default().to_owned(), info))
    }

    pub fn quit(mut self) {
        self.process.send("quit");
        self.process.wait(TIME_TO_QUIT);
    }

    /// Returns the line that starts with `reply`, and the time it took. Other lines do not extend the wait.
    fn ask(
        &mut self,
        commands: &str,
        reply: &'static str,
        patience: Duration,
        mut on_other_line: impl FnMut(&str),
    ) -> Result<(String, Duration), Failure> {
        let asked = Instant::now();
        self.process.send(commands);
        while !(self.is_stopped)() {
            match self.process.receive(patience.saturating_sub(asked.elapsed()).min(POLL)) {
                // What was said before the question is no answer to it.
                Ok((arrived, _)) if arrived < asked && reply == "bestmove" => {}
                Ok((arrived, _)) if arrived - asked > patience => {
                    return Err(Failure::Stall(reply, patience));
                }
                Ok((arrived, line)) if line.split_whitespace().next() == Some(reply) => {
                    return Ok((line, arrived - asked));
                }
                Ok((_, line)) => on_other_line(&line),
                Err(RecvTimeoutError::Timeout) if asked.elapsed() < patience => {}
                Err(RecvTimeoutError::Timeout) => return Err(Failure::Stall(reply, patience)),
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
            }
        }
        Err(Failure::Stopped)
    }

    fn crash(&mut self) -> Failure {
        // A scheduler signals the engines along with us, and that is not their fault.
        std::thread::sleep(POLL);
        if (self.is_stopped)() {
            return Failure::Stopped;
        }
        let status = self.process.wait(POLL);
        let end =
            status.map_or("it closed its output".to_owned(), |status| format!("it ended with {status}"));
        Failure::Crash(match printable(&self.process.last_complaint()) {
            complaint if complaint.is_empty() => end,
            complaint => format!("{end}, saying `{complaint}`"),
        })
    }
}
