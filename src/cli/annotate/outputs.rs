//! Sends each reviewed game to the PTN, the report and the terminal.

use std::io::{self, Write};

use anyhow::{Context, Result};

use super::summary;
use crate::annotate::{Review, notes};
use crate::cli::common::print_error;
use crate::cli::input::{Broken, Games, Loaded};
use crate::web::report::Report;

pub struct Outputs<'a, 'b> {
    /// Without a file, the PTN goes to stdout unless JSON does.
    ptn_file: Option<&'a mut dyn Write>,
    report: Option<Report<'b>>,
    json: bool,
    sound: usize,
    broken: usize,
}

const REPORT_FAILURE: &str = "cannot write the report";

impl<'a, 'b> Outputs<'a, 'b> {
    pub fn new(
        ptn_file: Option<&'a mut dyn Write>,
        html: Option<&'b mut dyn Write>,
        json: bool,
    ) -> Result<Self> {
        let report = html.map(Report::begin).transpose().context(REPORT_FAILURE)?;
        Ok(Self { ptn_file, report, json, sound: 0, broken: 0 })
    }

    pub fn add_game(&mut self, mut loaded: Loaded, review: &Review) -> Result<()> {
        notes::remove(&mut loaded.record);
        if let Some(report) = &mut self.report {
            report.add_game(&loaded.record, &loaded.game, review).context(REPORT_FAILURE)?;
        }
        notes::add(&mut loaded.record, review);
        self.write_ptn(&loaded.record.to_string())?;
        self.sound += 1;
        if self.json {
            self.print(&(summary::json(&loaded, review)? + "\n"))
        } else if self.ptn_file.is_some() {
            self.print(&summary::text(&loaded, review, console::Style::new()))
        } else {
            let _ = write!(
                io::stderr(),
                "{}",
                summary::text(&loaded, review, console::Style::new().for_stderr())
            );
            Ok(())
        }
    }

    pub fn pass_through(&mut self, broken: &Broken) -> Result<()> {
        print_error(&broken.error);
        self.write_ptn(&format!("{}\n", broken.text.trim_matches('\n')))?;
        self.broken += 1;
        Ok(())
    }

    /// Returns the number of broken games. If there is nothing else, no file is worth replacing.
    pub fn finish(self, games: &Games) -> Result<usize> {
        if self.sound == 0 {
            games.refuse_broken(self.broken)?;
        }
        self.report.map(Report::end).transpose().context(REPORT_FAILURE)?;
        Ok(self.broken)
    }

    fn write_ptn(&mut self, game: &str) -> Result<()> {
        let text = format!("{}{game}", if self.sound + self.broken > 0 { "\n" } else { "" });
        match &mut self.ptn_file {
            Some(file) => file.write_all(text.as_bytes()).context("cannot write the annotated PTN"),
            None if self.json => Ok(()),
            // A broken game is passed on unchecked, and must not drive the terminal.
            None if io::IsTerminal::is_terminal(&io::stdout()) => {
                self.print(&text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}"))
            }
            None => self.print(&text),
        }
    }

    /// A closed pipe ends the run only if no file is waiting to be finished.
    fn print(&self, text: &str) -> Result<()> {
        let writes_files = self.ptn_file.is_some() || self.report.is_some();
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && writes_files => Ok(()),
            result => Ok(result?),
        }
    }
}
