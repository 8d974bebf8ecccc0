//! `waystone tei`: carries a TEI session on stdin and stdout.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};

use super::play::Strength;
use crate::board::DrawRule;
use crate::files::cut_lines;
use crate::tei::{DRAW_RULES, MAX_LINE_BYTES, Profile, Session};

const EXAMPLES: &str = "\
Examples:
  echo 'go depth 10' | waystone tei                                          Search the empty 6x6 board
  playtak-tei seek --size 6 waystone tei --draw-rule fifty-plies --skill 5   For a client that sets no options";

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    strength: Strength,
    /// What draws a game that goes nowhere: repetition, or fifty-plies as on playtak.com
    #[arg(long, value_name = "RULE", default_value = "repetition", value_parser = parse_draw_rule)]
    draw_rule: DrawRule,
}

fn parse_draw_rule(text: &str) -> Result<DrawRule, &'static str> {
    let found = DRAW_RULES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    found.map(|(_, rule)| rule).ok_or("expected repetition or fifty-plies")
}

pub fn run(args: Args) -> Result<()> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        writeln!(
            io::stderr(),
            "Waystone is waiting for TEI commands. Type `quit`, and see `waystone --help` for the rest."
        )?;
    }
    let profile = Profile { draw_rule: args.draw_rule, ..args.strength.profile() };
    let session = Session::start(profile, |line| writeln!(io::stdout(), "{line}"))?;
    // Enough of an overlong line is kept for the session to refuse it.
    let mut lines = cut_lines(io::stdin().lock(), MAX_LINE_BYTES + 1);
    while session.is_open()
        && let Some(line) = lines.next()
    {
        session.receive(&line.context("cannot read stdin")?);
    }
    session.finish();
    Ok(())
}
