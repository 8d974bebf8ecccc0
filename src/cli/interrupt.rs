//! What Ctrl-C, a termination signal and a hang-up do to a command.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use crate::engine::Stop;
use crate::files;

/// What shells report for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

struct Watch {
    is_listening: bool,
    stop: Option<Stop>,
}

fn watch() -> MutexGuard<'static, Watch> {
    static WATCH: Mutex<Watch> = Mutex::new(Watch { is_listening: false, stop: None });
    WATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A handle that the next signal sets, in place of any earlier one. A second signal ends the process at once.
pub fn stop_on_interrupt() -> Result<Stop> {
    let stop = watch().stop.insert(Stop::new()).clone();
    tidy_on_interrupt().map(|()| stop)
}

/// Makes a signal that ends the process first remove the working files of its [`files::Target`]s.
pub fn tidy_on_interrupt() -> Result<()> {
    if std::mem::replace(&mut watch().is_listening, true) {
        return Ok(());
    }
    listen(|| match &watch().stop {
        Some(stop) if !stop.is_stopped() => stop.stop(),
        _ => {
            files::remove_working_files();
            std::process::exit(INTERRUPTED)
        }
    })
    .context("cannot listen for Ctrl-C")
}

#[cfg(unix)]
fn listen(on_signal: fn()) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let hang_up = (!ignores_hang_up()).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| on_signal()))?;
    Ok(())
}

/// Whether we run under `nohup`. Safe Rust cannot read what a signal is set to do, but a child inherits an
/// ignored one, and so survives sending it to itself.
#[cfg(unix)]
fn ignores_hang_up() -> bool {
    let probe = std::process::Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).output();
    probe.is_ok_and(|probe| probe.status.success())
}

#[cfg(windows)]
fn listen(on_signal: fn()) -> Result<()> {
    Ok(ctrlc::set_handler(on_signal)?)
}
