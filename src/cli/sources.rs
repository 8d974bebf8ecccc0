//! Several INPUTs at once, folders among them, read as one stream of games.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use same_file::Handle;
use walkdir::WalkDir;

use super::filters::Filters;
use super::input::{Broken, Input, Loaded, walk};
use crate::files::{self, Inventory, is_printed_to, is_same_file};

/// Flatten this into a subcommand's arguments.
#[derive(clap::Args)]
pub struct Inputs {
    #[command(flatten)]
    pub first: Input,
    /// More of the same. A folder stands for every .ptn file in it and below it
    #[arg(value_name = "INPUT")]
    more: Vec<PathBuf>,
    /// Take the games from this database in place of INPUT; --player, --size and --komi are then filters too
    #[arg(long, value_name = "DB", conflicts_with_all = ["source", "moves"])]
    db: Option<PathBuf>,
    #[command(flatten)]
    filters: Filters,
}

/// The inputs one by one, with each folder replaced by its files.
pub struct Sources(Vec<Input>);

impl Inputs {
    /// Only `player`'s games are taken from a database.
    pub fn sources(&self, outputs: &[Option<&Path>], player: Option<&str>) -> Result<Sources> {
        let Some(db) = &self.db else { return Sources::new(&self.first, &self.more, outputs) };
        let is_output = outputs.iter().any(|&output| is_same_file(output, Some(db)));
        ensure!(!is_output, "the output would destroy the database {}", db.display());
        let query =
            self.filters.query(player.map(str::to_owned).as_slice(), self.first.size, self.first.komi)?;
        Ok(Sources(vec![Input { source: Some(db.clone()), query: Some(query), ..self.first.clone() }]))
    }
}

impl Sources {
    /// A folder's files come in the order of their names, without the `outputs` of this run.
    pub fn new(first: &Input, more: &[PathBuf], outputs: &[Option<&Path>]) -> Result<Self> {
        let mut paths = Vec::new();
        for path in first.source.iter().chain(more) {
            if !path.is_dir() {
                paths.push(path.clone());
                continue;
            }
            let before = paths.len();
            for entry in WalkDir::new(path).sort_by_file_name() {
                let file = entry.with_context(|| format!("cannot read {}", path.display()))?.into_path();
                let is_ptn = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ptn"));
                // Such as the `._game.ptn` that macOS leaves beside each file.
                let is_hidden =
                    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                let is_output = outputs.iter().any(|&output| is_same_file(output, Some(&file)));
                if is_ptn
                    && !is_hidden
                    && !is_output
                    && file.is_file()
                    && !is_printed_to(Handle::from_path(&file))
                {
                    paths.push(file);
                }
            }
            ensure!(paths.len() > before, "there is no .ptn file in the folder {}", path.display());
        }
        let input = |path| Input { source: Some(path), ..first.clone() };
        let inputs: Vec<Input> = files::distinct(&paths).into_iter().map(input).collect();
        Ok(Self(if inputs.is_empty() { vec![first.clone()] } else { inputs }))
    }

    pub fn is_single(&self) -> bool {
        self.0.len() == 1
    }

    pub fn includes(&self, path: Option<&Path>) -> bool {
        self.0.iter().any(|input| is_same_file(input.file(), path))
    }

    /// Only files can be read twice.
    pub fn are_files(&self) -> bool {
        self.0.iter().all(|input| input.file().is_some())
    }

    /// Strikes every game, sound or broken, off the inventory of a file that they are to replace.
    pub fn strike_off(&mut self, inventory: &mut Inventory) -> Result<()> {
        self.0.iter_mut().try_for_each(Input::make_repeatable)?;
        let _broken = self.for_each(|game| {
            match game {
                Ok(game) => inventory.strike_off(game.record),
                Err(broken) => inventory.strike_off_text(&broken.text),
            }
            Ok(())
        })?;
        Ok(())
    }

    /// As [`walk`], with whole games wherever a link points.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(Result<Loaded, Broken>) -> Result<()>,
    ) -> Result<Option<Error>> {
        walk(&self.0, false, |game| visit(game).map(|()| true))
    }
}
