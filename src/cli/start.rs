//! The position that `explore`, `prepare` and `db games` start from, whose rules a theory or a database can supply.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::input::{Input, Loaded};
use crate::board::Rules;
use crate::game::Game;
use crate::notation::write_komi;
use crate::theory::{Book, Theory, describe, shipped};

pub struct Start {
    input: Input,
    theory: Option<Book>,
}

impl Start {
    /// Without INPUT, what the flags leave open is as the theory has it, or else as `usual` gives it.
    pub fn new(
        input: &Input,
        theory: Option<&Path>,
        usual: impl FnOnce() -> Result<Option<Rules>>,
    ) -> Result<Self> {
        let (mut input, theory) = (input.clone(), theory.map(read_book).transpose()?);
        if input.source.is_none() {
            let rules = theory.as_ref().map_or_else(usual, |theory| Ok(Some(theory.rules())))?;
            let rules = rules.filter(|rules| input.size.is_none_or(|given| given.size() == rules.size()));
            input.source = rules.map(|rules| Game::new(rules).to_ptn().to_string().into());
        }
        Ok(Self { input, theory })
    }

    /// The file that was given, or else the shipped theory for these rules.
    pub fn theory(&self, rules: &Rules) -> Option<&Book> {
        self.theory.as_ref().or_else(|| shipped(rules))
    }

    /// A position that names no komi takes that of the theory file.
    pub fn for_each(&self, mut visit: impl FnMut(Loaded) -> Result<()>) -> Result<()> {
        self.input.for_each(|mut loaded| {
            if let Some(rules) = self.theory.as_ref().map(Book::rules) {
                if loaded.record.tag("Komi").is_none() {
                    loaded.record.set_tag("Komi", write_komi(rules.half_komi()));
                    loaded.game = Game::from_ptn(&loaded.record)?;
                }
                let (ours, theirs) = (describe(&loaded.game.rules()), describe(&rules));
                ensure!(ours == theirs, "the theory is for {theirs}, but the game is {ours}");
            }
            visit(loaded).map(|()| true)
        })
    }
}

pub fn read_book(path: &Path) -> Result<Book> {
    let read = || -> Result<Book> { Ok(Book::read(std::fs::File::open(path)?)?) };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_theory(path: &Path) -> Result<Theory> {
    Theory::from_book(&read_book(path)?).with_context(|| format!("cannot read {}", path.display()))
}
