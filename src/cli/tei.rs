//! `waystone tei`: carries a TEI session on stdin and stdout.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::{Context, Result};

use crate::tei::{MAX_LINE_BYTES, Profile, Session};

pub fn run() -> Result<()> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        writeln!(
            io::stderr(),
            "Waystone is waiting for TEI commands. Type `quit`, and see `waystone --help` for the rest."
        )?;
    }
    let session = Session::start(Profile::default(), |line| writeln!(io::stdout(), "{line}"))?;
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    while session.is_open() && read_line(&mut input, &mut line).context("cannot read stdin")? {
        session.receive(&String::from_utf8_lossy(&line));
    }
    session.finish();
    Ok(())
}

/// Keeps only enough of an overlong line for the session to refuse it. False at the end of input.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let length = input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)?;
    if line.pop_if(|last| *last == b'\n').is_none() && length > MAX_LINE_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok(length > 0)
}
