//! Obeys the commands of the terminal game, and shows what comes of them.

use std::io::{self, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use console::{Style, style};

use super::prompt::{Prompt, print, say};
use super::scoresheet::Scoresheet;
use super::{help, rematch};
use crate::board::Move;
use crate::cli::annotate::{review_on_all_cores, summary};
use crate::cli::common::{is_closed_pipe, print_error, stop_on_interrupt};
use crate::cli::drawing::{LEGEND, draw};
use crate::cli::prose::wrapped;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::notation::printable;
use crate::play::{Duel, PlayError};
use crate::review::Effort;

const REVIEW_EFFORT: Effort = Effort::Time(Duration::from_millis(200));
const WHAT_NEXT: &str = "`new`, `undo`, `save` or `quit`";

pub struct Table {
    duel: Duel,
    sheet: Scoresheet,
    /// Set by Ctrl-C.
    stop: Stop,
}

impl Table {
    pub fn new(duel: Duel, sheet: Scoresheet) -> Result<Self> {
        Ok(Self { duel, sheet, stop: stop_on_interrupt()? })
    }

    /// However it ends, unsaved moves are printed.
    pub fn play(mut self) -> Result<()> {
        let played = self.converse();
        played.and(self.print_unsaved())
    }

    fn converse(&mut self) -> Result<()> {
        let mut prompt = Prompt::new()?;
        self.begin()?;
        while !self.stop.is_stopped()
            && let Some(lines) = prompt.ask(&self.stop)?
        {
            for line in lines.lines() {
                match self.obey(line.trim()) {
                    Ok(Break(())) => return Ok(()),
                    Ok(Continue(())) => {}
                    Err(error) if is_closed_pipe(&error) => return Err(error),
                    Err(error) => print_error(&error),
                }
            }
        }
        Ok(())
    }

    fn obey(&mut self, line: &str) -> Result<ControlFlow<()>> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = rest.trim();
        match word.to_ascii_lowercase().as_str() {
            _ if self.stop.is_stopped() => return Ok(Break(())),
            "quit" | "exit" => return Ok(Break(())),
            "" => {}
            "help" | "?" => print(help::help(&self.duel.game().rules()))?,
            "rules" => print(help::rules(&self.duel.game().rules()))?,
            "board" => self.show()?,
            "new" => self.new_game(rest)?,
            "level" => self.level(rest)?,
            "review" => {
                self.review()?;
                self.show()?;
            }
            "undo" => {
                ensure!(self.duel.undo(), "you have made no move to take back");
                self.show()?;
            }
            command @ ("save" | "save!") => {
                let path = self.sheet.save(&self.duel, rest.trim_matches(['"', '\'']), command == "save!")?;
                say(format_args!("Saved to {}.", printable(&path.display().to_string())))?;
            }
            _ if self.duel.ending().is_some() => bail!("the game is over; type {WHAT_NEXT}"),
            "hint" => self.hint()?,
            "moves" => {
                print(help::moves(self.duel.game(), (!rest.is_empty()).then(|| rest.parse()).transpose()?))?
            }
            "threats" => print(help::threats(self.duel.game()))?,
            "resign" => {
                self.duel.resign();
                self.conclude()?;
            }
            _ => self.play_move(line)?,
        }
        Ok(Continue(()))
    }

    fn begin(&mut self) -> Result<()> {
        let (person, level) = (self.duel.person(), self.duel.level());
        let welcome = format!(
            "You play {person} against Waystone at level {level} of 10. Type `help` for the rules and commands."
        );
        print(wrapped(&welcome, "", ""))?;
        print(style(wrapped(LEGEND, "", "")).dim())?;
        if self.duel.awaits_engine() { self.advance() } else { self.show() }
    }

    fn new_game(&mut self, words: &str) -> Result<()> {
        let (rules, person) = rematch::terms(words, self.duel.game().rules(), self.duel.person())?;
        self.print_unsaved()?;
        self.duel.new_game(Game::new(rules), person);
        self.sheet = Scoresheet::new(self.duel.game().to_ptn(), None);
        self.begin()
    }

    fn level(&mut self, number: &str) -> Result<()> {
        if !number.is_empty() {
            self.duel.set_level(number.parse().map_err(|_| PlayError::Level)?)?;
        }
        say(format_args!("Waystone plays at level {} of {}.", self.duel.level(), Engine::FULL_SKILL))
    }

    fn hint(&mut self) -> Result<()> {
        let hint = self.duel.hint(&self.stop).context("there is no move")?;
        // An engine of its own, so that the opponent forgets nothing.
        let purpose = Engine::new().purpose(self.duel.game(), hint, &self.stop);
        let reason = purpose.map_or(String::new(), |purpose| format!(" {}", purpose.text));
        if self.stop.is_stopped() { Ok(()) } else { print(wrapped(&format!("Try {hint}.{reason}"), "", "")) }
    }

    fn play_move(&mut self, text: &str) -> Result<()> {
        if let Err(error) = self.duel.play_ptn(text) {
            let pointer = if text.parse::<Move>().is_err() { ". Type `help` for examples" } else { "" };
            bail!("{error}{pointer}");
        }
        self.advance()
    }

    /// Lets the engine move if it is its turn, and shows where the game stands.
    fn advance(&mut self) -> Result<()> {
        if self.duel.awaits_engine() {
            write!(io::stdout(), "Waystone plays ")?;
            io::stdout().flush()?;
            let mv = self.duel.reply(None, &self.stop).context("there is no move")?;
            if self.stop.is_stopped() {
                return say("");
            }
            self.duel.play(mv)?;
            say(style(mv).bold())?;
        }
        write!(io::stdout(), "\n{}", draw(self.duel.game()))?;
        self.conclude()
    }

    fn show(&self) -> Result<()> {
        write!(io::stdout(), "\n{}", draw(self.duel.game()))?;
        let Some(ending) = self.duel.ending() else { return Ok(()) };
        say(format_args!("{} Type `review`, {WHAT_NEXT}.", style(ending).bold()))
    }

    /// If the game has just ended, says how, and reviews it.
    fn conclude(&mut self) -> Result<()> {
        let Some(ending) = self.duel.ending() else { return Ok(()) };
        say(style(&ending).bold())?;
        if self.has_moves_to_review() {
            self.review()?;
            // The review is long, and the last board must stay in sight.
            write!(io::stdout(), "{}", draw(self.duel.game()))?;
            say(style(ending).bold())?;
        }
        say(format_args!("Type {WHAT_NEXT}."))
    }

    fn has_moves_to_review(&self) -> bool {
        self.duel.plies_after_undo().is_some()
    }

    fn review(&mut self) -> Result<()> {
        ensure!(self.has_moves_to_review(), "you have made no move to review");
        say(style("Reviewing the game; Ctrl-C skips this.").dim())?;
        let review = review_on_all_cores(self.duel.game(), REVIEW_EFFORT, &self.stop);
        if self.stop.is_stopped() {
            self.stop = stop_on_interrupt()?;
        }
        say(review?
            .map_or_else(|| "\nThe review was skipped.".to_owned(), |review| summary(&review, &Style::new())))
    }

    fn print_unsaved(&self) -> Result<()> {
        if !self.sheet.lacks_moves_of(&self.duel) {
            return Ok(());
        }
        say(format_args!("\nThe game was not saved, so here it is:\n\n{}", self.sheet.record(&self.duel)))
    }
}
