//! Sends each reviewed game to the PTN, the report and the terminal.

use std::io::{self, Write};

use anyhow::{Context, Result};
use console::Style;
use serde::Serialize;

use super::player::PlayerSummary;
use super::summary::summary;
use crate::cli::common::{json_line, print_error};
use crate::cli::identity::identified;
use crate::cli::input::{Broken, Loaded, warn_of_komi};
use crate::review::{self, Review};
use crate::web::report::Report;

pub struct Outputs<'a, 'b> {
    ptn_file: Option<&'a mut dyn Write>,
    /// The PTN goes to stdout, and so text for people to stderr.
    prints_ptn: bool,
    report: Option<Report<'b>>,
    json: bool,
    player: Option<PlayerSummary>,
    has_ptn: bool,
    sound: usize,
}

const REPORT_FAILURE: &str = "cannot write the report";

impl<'a, 'b> Outputs<'a, 'b> {
    pub fn new(
        ptn_file: Option<&'a mut dyn Write>,
        html: Option<&'b mut dyn Write>,
        prints_ptn: bool,
        json: bool,
        player: Option<&str>,
    ) -> Result<Self> {
        let report = html.map(Report::begin).transpose().context(REPORT_FAILURE)?;
        Ok(Self {
            ptn_file,
            prints_ptn,
            report,
            json,
            player: player.map(PlayerSummary::new),
            has_ptn: false,
            sound: 0,
        })
    }

    pub fn add_game(&mut self, mut game: Loaded, review: &Review) -> Result<()> {
        self.sound += 1;
        if let Some(player) = &mut self.player {
            player.add(&game, review);
        }
        review::remove_notes(&mut game.record);
        if let Some(report) = &mut self.report {
            report.add_game(&game.record, &game.game, review).context(REPORT_FAILURE)?;
        }
        if self.ptn_file.is_some() || self.prints_ptn {
            warn_of_komi(&game.game.rules());
            review.annotate(&mut game.record);
            self.write_ptn(&game.record.to_string())?;
        }
        if self.json {
            return self.print_json(&identified(&game, review::Json::new(review))?);
        }
        if self.player.is_some() {
            return Ok(());
        }
        let heading = game.heading().unwrap_or_else(|| "White vs Black".to_owned());
        self.tell(|plain| {
            format!("\n{}\n\n{}", plain.clone().bold().apply_to(heading), summary(review, plain))
        })
    }

    pub fn pass_through(&mut self, broken: &Broken) -> Result<()> {
        print_error(&broken.error);
        if let Some(report) = &mut self.report {
            report.add_broken(&format!("{:#}", broken.error)).context(REPORT_FAILURE)?;
        }
        if broken.text.is_empty() {
            return Ok(());
        }
        self.write_ptn(&format!("{}\n", broken.text.trim_matches('\n')))
    }

    /// Returns the number of games that were reviewed.
    pub fn finish(self) -> Result<usize> {
        match &self.player {
            Some(player) if self.json => self.print_json(&player.json())?,
            Some(player) => self.tell(|plain| player.text(plain))?,
            None => {}
        }
        self.report.map(Report::end).transpose().context(REPORT_FAILURE)?;
        Ok(self.sound)
    }

    fn write_ptn(&mut self, game: &str) -> Result<()> {
        let text = format!("{}{game}", if std::mem::replace(&mut self.has_ptn, true) { "\n" } else { "" });
        match &mut self.ptn_file {
            Some(file) => Ok(file.write_all(text.as_bytes())?),
            None if !self.prints_ptn => Ok(()),
            // A broken game is passed on unchecked, and must not drive the terminal.
            None if io::IsTerminal::is_terminal(&io::stdout()) => {
                self.print(&text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}"))
            }
            None => self.print(&text),
        }
    }

    /// Text for people goes to stdout, unless the PTN does.
    fn tell(&self, text: impl FnOnce(&Style) -> String) -> Result<()> {
        if !self.prints_ptn {
            return self.print(&text(&Style::new()));
        }
        let _ = write!(io::stderr(), "{}", text(&Style::new().for_stderr()));
        Ok(())
    }

    fn print_json(&self, value: &impl Serialize) -> Result<()> {
        self.print(&json_line(value)?)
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
