//! Several INPUTs at once, folders among them, read as one stream of games.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use same_file::Handle;
use walkdir::WalkDir;

use super::filters::Filters;
use super::input::{Broken, Input, Loaded};
use crate::board::Color;
use crate::files::{self, Inventory, is_printed_to, is_same_file};
use crate::notation::printable;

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

pub struct Sourced {
    pub loaded: Loaded,
    pub file: Option<PathBuf>,
    pub is_from_one_of_several: bool,
    /// Says which game it is, if that needs saying or its players have names.
    pub heading: Option<String>,
}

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
                Ok(game) => inventory.strike_off(game.loaded.record),
                Err(broken) => inventory.strike_off_text(&broken.text),
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Calls `visit` with each game. One that is broken comes as an `Err`, and so does a whole input that
    /// cannot be read, unless it is all there is. Returns the last word on those, if there were any.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(Result<Sourced, Broken>) -> Result<()>,
    ) -> Result<Option<Error>> {
        let (mut count, mut broken) = (0, 0);
        for input in &self.0 {
            let mut games = match input.games() {
                Ok(games) => games,
                Err(error) if self.is_single() => return Err(error),
                Err(error) => {
                    (count, broken) = (count + 1, broken + 1);
                    visit(Err(Broken { error, text: String::new() }))?;
                    continue;
                }
            };
            while let Some(game) = games.next() {
                let game = match game {
                    Err(error) if self.is_single() => return Err(error),
                    Err(error) => Err(Broken { error, text: String::new() }),
                    Ok(Err(Broken { error, .. })) if self.is_single() && !games.has_several() => {
                        return Err(error);
                    }
                    Ok(game) => game.map(|loaded| self.sourced(loaded)),
                };
                (count, broken) = (count + 1, broken + usize::from(game.is_err()));
                visit(game)?;
            }
            if self.is_single() {
                return Ok(games.refuse_broken(broken).err());
            }
        }
        Ok((broken > 0).then(|| anyhow!("{broken} of {count} games could not be read")))
    }

    fn sourced(&self, loaded: Loaded) -> Sourced {
        let file = loaded.file.clone();
        let name = file.as_ref().filter(|_| !self.is_single());
        let name = name.map(|file| printable(&file.to_string_lossy()));
        let heading =
            [name, loaded.heading()].into_iter().flatten().reduce(|file, game| format!("{file}: {game}"));
        Sourced { loaded, file, is_from_one_of_several: !self.is_single(), heading }
    }
}

impl Sourced {
    pub fn player(&self, color: Color) -> Option<&str> {
        self.loaded.record.tag(["Player1", "Player2"][color.index()])
    }

    /// The colours that `name`, in any letter case, plays.
    pub fn sides_of(&self, name: &str) -> impl Iterator<Item = Color> {
        let name = name.trim().to_lowercase();
        Color::ALL
            .into_iter()
            .filter(move |&color| self.player(color).is_some_and(|player| player.to_lowercase() == name))
    }
}
