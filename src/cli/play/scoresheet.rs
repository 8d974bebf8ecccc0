//! The PTN of a terminal game, and the care not to save it over something else.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::board::Move;
use crate::cli::input::warn_of_komi;
use crate::files::{Stamp, Target, is_same_file};
use crate::notation::ptn::PtnGame;
use crate::play::Duel;

/// A file, and what it held when it was last read or written.
pub struct Sighting {
    path: PathBuf,
    stamp: Stamp,
}

impl Sighting {
    /// Take it before reading the file.
    pub fn of(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), stamp: Stamp::of(path)? })
    }
}

pub struct Scoresheet {
    /// The game as it was loaded, with its tags, comments and branches.
    loaded: PtnGame,
    /// The file that holds `loaded` and nothing more.
    source: Option<Sighting>,
    /// The files written so far, the latest last.
    written: Vec<Sighting>,
    saved_moves: Vec<Move>,
}

impl Scoresheet {
    pub fn new(loaded: PtnGame, source: Option<Sighting>) -> Self {
        let saved_moves = loaded.main.plies.iter().map(|ply| ply.mv).collect();
        Self { loaded, source, written: Vec::new(), saved_moves }
    }

    /// How many of the loaded plies still stand.
    fn kept_plies(&self, duel: &Duel) -> usize {
        self.loaded.main.plies.iter().zip(duel.game().moves()).take_while(|(ply, mv)| ply.mv == **mv).count()
    }

    pub fn lacks_moves_of(&self, duel: &Duel) -> bool {
        !self.saved_moves.starts_with(duel.game().moves())
    }

    /// What was loaded, as far as it still stands, and then the new moves.
    pub fn record(&self, duel: &Duel) -> PtnGame {
        let (mut record, kept) = (self.loaded.clone(), self.kept_plies(duel));
        if kept < record.main.plies.len().max(duel.game().moves().len()) {
            record.truncate(kept);
        }
        record.main.plies.extend(duel.game().to_ptn().main.plies.into_iter().skip(kept));
        duel.sign(&mut record);
        record
    }

    /// Without a name, the file is the last one written, or else the one loaded.
    pub fn save(&mut self, duel: &Duel, name: &str, replace_anything: bool) -> Result<PathBuf> {
        let named = (!name.is_empty()).then(|| expand_home(name));
        let latest = self.written.last().or(self.source.as_ref());
        let path = named.or(latest.map(|file| file.path.clone())).unwrap_or_else(|| "waystone.ptn".into());
        let stamp = self.write(duel, &path, replace_anything).context("the game was not saved")?;
        warn_of_komi(&duel.game().rules());
        self.written.push(Sighting { path: path.clone(), stamp });
        self.saved_moves = duel.game().moves().to_vec();
        Ok(path)
    }

    fn write(&self, duel: &Duel, path: &Path, replace_anything: bool) -> Result<Stamp> {
        let mut target = Target::claim(path)?;
        if !replace_anything && !target.is_empty() {
            let name = path.display();
            let advice = format!("choose another name, or replace it with `save! {name}`");
            let seen = self
                .own_sighting(duel, path)
                .with_context(|| format!("{name} holds something else; {advice}"))?;
            ensure!(
                seen.stamp == target.stamp(),
                "{name} has changed since it was loaded or saved; {advice}"
            );
        }
        target.write(self.record(duel).to_string().as_bytes())?;
        Ok(target.stamp())
    }

    /// The latest sighting of this file, if it then held nothing but this game.
    fn own_sighting(&self, duel: &Duel, path: &Path) -> Option<&Sighting> {
        let only_adds = self.kept_plies(duel) == self.loaded.main.plies.len();
        let mut ours = self.written.iter().rev().chain(self.source.iter().filter(|_| only_adds));
        ours.find(|own| is_same_file(Some(&own.path), Some(path)))
    }
}

/// No shell stands between the prompt and us to do this.
fn expand_home(name: &str) -> PathBuf {
    let expanded = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    expanded.unwrap_or_else(|| name.into())
}
