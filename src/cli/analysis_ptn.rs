//! The lines of `waystone analyze --output` as PTN.

use anyhow::Result;

use super::input::Loaded;
use crate::board::Move;
use crate::notation::ptn::{Ply, PtnGame, Variation};

/// The star keeps PTN Ninja from reading numbers out of the prose.
const PREFIX: &str = "*Waystone analysis: ";

/// The game so far and then the best line, with the others as branches. Each comes with its verdict.
pub fn record<'a>(source: &Loaded, lines: impl IntoIterator<Item = (&'a [Move], String)>) -> Result<PtnGame> {
    let (mut record, played) = (source.game.to_ptn(), source.game.moves().len());
    source.name_players_in(&mut record);
    for (index, (moves, verdict)) in lines.into_iter().enumerate() {
        let mut game = source.game.clone();
        moves.iter().try_for_each(|&mv| game.play(mv))?;
        let mut plies = game.to_ptn().main.plies.split_off(played);
        let comment = format!("{PREFIX}{verdict}{}", signature(&plies));
        plies[0].comments.push(comment);
        if index == 0 {
            record.main.plies.extend(plies);
        } else {
            record.add_branch(None, source.game.ply(), Variation { plies, ..Variation::default() });
        }
    }
    Ok(record)
}

/// Whether `record` wrote this, and nobody has changed its lines.
pub fn is_unedited(record: &PtnGame) -> bool {
    record.branches.iter().map(|branch| &branch.variation).chain([&record.main]).all(|line| {
        let first = line.plies.iter().position(|ply| !ply.comments.is_empty());
        first.is_some_and(|first| {
            let ending = signature(&line.plies[first..]);
            matches!(&line.plies[first].comments[..], [text] if text.starts_with(PREFIX) && text.ends_with(&ending))
        })
    })
}

/// It lists the moves, so that an edit shows.
fn signature(plies: &[Ply]) -> String {
    plies.iter().fold(", after".to_owned(), |text, ply| format!("{text} {ply}"))
}
