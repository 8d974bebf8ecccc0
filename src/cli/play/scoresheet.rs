//! The PTN of a terminal game, and the care not to save it over something else.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::board::Move;
use crate::files::write_atomically;
use crate::notation::ptn::PtnGame;
use crate::play::Duel;

pub struct Scoresheet {
    /// The game as it was loaded, with its tags, comments and branches.
    loaded: PtnGame,
    /// The file that holds `loaded` and nothing more.
    source: Option<PathBuf>,
    /// The files written so far, the latest last.
    written: Vec<PathBuf>,
    saved_moves: Vec<Move>,
}

impl Scoresheet {
    pub fn new(loaded: PtnGame, source: Option<&Path>) -> Self {
        let saved_moves = loaded.main.plies.iter().map(|ply| ply.mv).collect();
        Self { loaded, source: source.map(Path::to_owned), written: Vec::new(), saved_moves }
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
        let path = named.or_else(|| self.written.last().or(self.source.as_ref()).cloned());
        let path = path.unwrap_or_else(|| "waystone.ptn".into());
        ensure!(
            replace_anything || self.loses_nothing(duel, &path),
            "{0} holds something else; choose another name, or replace it with `save! {0}`",
            path.display()
        );
        write_atomically(&path, self.record(duel).to_string().as_bytes())
            .context("the game was not saved")?;
        self.written.push(path.clone());
        self.saved_moves = duel.game().moves().to_vec();
        Ok(path)
    }

    fn loses_nothing(&self, duel: &Duel, path: &Path) -> bool {
        let only_adds = self.kept_plies(duel) == self.loaded.main.plies.len();
        let mut ours = self.written.iter().chain(self.source.iter().filter(|_| only_adds));
        !fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
            || ours.any(|own| fs::canonicalize(own).ok() == fs::canonicalize(path).ok())
    }
}

/// No shell stands between the prompt and us to do this.
fn expand_home(name: &str) -> PathBuf {
    let expanded = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    expanded.unwrap_or_else(|| name.into())
}
