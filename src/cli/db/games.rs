//! `waystone db games`

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::common::note;
use crate::cli::drawing::counted;
use crate::cli::filters::Selection;
use crate::cli::input::Input;
use crate::cli::start::Start;
use crate::database::Database;

#[derive(clap::Args)]
#[command(after_help = "--size and --komi are filters too.")]
pub struct Args {
    db: PathBuf,
    #[command(flatten)]
    input: Input,
    /// Only the game with this number, as `explore` lists it; repeat it for several
    #[arg(long, value_name = "N")]
    id: Vec<u32>,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<()> {
    let (database, input) = (Database::open(&args.db)?, &args.input);
    let filter = database.filter(&args.selection.query(input.size, input.komi)?)?;
    let (mut ids, mut broken) = (Vec::new(), Ok(()));
    if input.source.is_some() || input.moves.is_some() {
        broken = Start::new(input, None, || database.commonest_board(&filter))?.for_each(|loaded| {
            ids.extend(database.ids(Some(loaded.game.position()), &filter)?);
            Ok(())
        });
        ids.sort_unstable();
        ids.dedup();
    } else {
        ensure!(input.ply.is_none(), "--ply needs a game to pick a position from");
        ids = database.ids(None, &filter)?;
    }
    for id in args.id.iter().filter(|id| ids.binary_search(id).is_err()) {
        log::warn!("no game with the id {id} passes the filters");
    }
    ids.retain(|id| args.id.is_empty() || args.id.contains(id));
    let found = counted(ids.len() as u32, "game");
    io::copy(&mut database.ptn(ids), &mut io::stdout().lock())?;
    broken?;
    note(format!("Found {found}."));
    Ok(())
}
