//! Reads the person's lines: with editing and history at a terminal, and plainly from a pipe.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::engine::Stop;
use crate::files::cut_lines;

const PROMPT: &str = "> ";
const MAX_LINE_BYTES: usize = 4096;
/// How often a wait for input looks for a signal.
const GLANCE: Duration = Duration::from_millis(50);

pub enum Prompt {
    Editor(Box<DefaultEditor>),
    /// Another thread reads, since no signal ends a wait on a pipe.
    Pipe(Receiver<io::Result<String>>),
}

impl Prompt {
    pub fn new() -> Result<Self> {
        if io::stdin().is_terminal() && io::stdout().is_terminal() && !console::is_dumb() {
            let config = Config::builder().auto_add_history(true).build();
            return Ok(Self::Editor(Box::new(DefaultEditor::with_config(config)?)));
        }
        let (sender, lines) = sync_channel(0);
        thread::Builder::new().spawn(move || {
            cut_lines(io::stdin().lock(), MAX_LINE_BYTES).try_for_each(|line| sender.send(line))
        })?;
        Ok(Self::Pipe(lines))
    }

    /// The next line, or several if they were pasted. `None` at the end of input, on Ctrl-C, or once `stop` is set.
    pub fn ask(&mut self, stop: &Stop) -> Result<Option<String>> {
        match self {
            Self::Editor(editor) => edit(editor, stop),
            Self::Pipe(lines) => {
                write!(io::stdout(), "{PROMPT}")?;
                io::stdout().flush()?;
                let Some(line) = wait_for(lines, stop) else { return Ok(None) };
                Ok(Some(line.context("cannot read stdin")?.trim_start_matches('\u{feff}').to_owned()))
            }
        }
    }
}

/// For text that ends its own lines.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    Ok(write!(io::stdout(), "{text}")?)
}

pub fn say(text: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// `None` if the sender has gone or `stop` is set.
fn wait_for<T>(receiver: &Receiver<T>, stop: &Stop) -> Option<T> {
    while !stop.is_stopped() {
        match receiver.recv_timeout(GLANCE) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return received.ok(),
        }
    }
    None
}

fn edit(editor: &mut DefaultEditor, stop: &Stop) -> Result<Option<String>> {
    let (done, editing) = channel();
    let line = thread::scope(|scope| {
        // The editor knows only SIGINT, so a termination signal is passed on to it as one.
        scope.spawn(move || {
            if wait_for(&editing, stop).is_none() {
                #[cfg(unix)]
                let _ = nix::sys::signal::kill(nix::unistd::getpid(), nix::sys::signal::SIGINT);
            }
        });
        let line = editor.readline(PROMPT);
        let _ = done.send(());
        line
    });
    match line {
        Ok(line) => Ok(Some(line)),
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
        // A key that is not UTF-8 costs only its line.
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            Ok(Some(String::new()))
        }
        Err(error) => Err(error).context("cannot read from the terminal"),
    }
}
