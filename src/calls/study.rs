//! A study: a game with the lines, comments and marks that its user has added. Its PTN is all of it.

use serde::{Deserialize, Serialize};

use super::error::CallError;
use super::games::{GameData, Record, title};
use super::reviews::ReviewData;
use super::track::played;
use crate::board::Move;
use crate::game::{Game, KOMI_REMARK, Tree};
use crate::notation::ptn::{PtnGame, komi_warning};
use crate::review::{Review, remove_notes};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edit {
    /// The moves from the start to the position that it concerns. They are added if the study lacks them.
    at: Vec<String>,
    change: Change,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
enum Change {
    Play,
    /// The same, but moves past the end of the main line carry it on.
    Extend,
    Promote,
    Delete,
    Note {
        comment: String,
        mark: String,
    },
    /// In flats, for the whole study.
    Komi(f64),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    game: GameData,
    title: String,
    ptn: String,
    /// The one that the PTN holds, if there were no edits.
    review: Option<ReviewData>,
    /// The main line or the komi has changed, so any review is void, and its notes are gone.
    is_another_game: bool,
    /// About the PTN.
    warning: Option<String>,
}

/// Edits name their places by moves, so they can be made again on the PTN that a review returns.
pub fn open(ptn: &str, edits: &[Edit]) -> Result<Opened, CallError> {
    let Record { mut record, mut game } = Record::read(ptn)?;
    let (mut review, mut is_another_game) = (None, false);
    if edits.is_empty() {
        review =
            Review::recall(&record, &game).map(|review| ReviewData::with_puzzles(&review, &record, &game));
    } else {
        let mut changed = edited(record.clone(), &game, edits)?;
        let after = Game::from_ptn(&changed)?;
        is_another_game = after.moves() != game.moves() || after.rules() != game.rules();
        if is_another_game {
            remove_notes(&mut record);
            changed = edited(record, &game, edits)?;
        }
        (record, game) = (changed, after);
    }
    Ok(Opened {
        title: title(&record, &game),
        ptn: record.to_string(),
        review,
        is_another_game,
        warning: komi_warning(game.rules().half_komi()),
        game: GameData::new(record, &game),
    })
}

fn edited(record: PtnGame, game: &Game, edits: &[Edit]) -> Result<PtnGame, CallError> {
    let (mut tree, mut komi) = (Tree::new(record), None);
    for Edit { at, change } in edits {
        let moves: Vec<Move> = played(game.truncated(0), at)?.moves().to_vec();
        if let Change::Delete = change {
            tree.find(&moves).into_iter().for_each(|node| tree.delete(node));
            continue;
        }
        let (nodes, main) = (tree.play(&moves), tree.main_line());
        let shared = nodes.iter().zip(&main).take_while(|(one, other)| one == other).count();
        // A line of the review's is now the user's, and the next review leaves it alone.
        for &node in &nodes[shared..] {
            tree.comments_mut(node).retain(|comment| !Review::is_note(comment));
        }
        let node = tree.find(&moves).expect("the moves were just added");
        match change {
            Change::Promote => tree.promote(node),
            Change::Extend if shared == main.len() => tree.promote(node),
            Change::Note { comment, mark } => {
                let comments = tree.comments_mut(node);
                comments.retain(|comment| Review::is_note(comment) || comment.starts_with(KOMI_REMARK));
                comments.splice(..0, Some(comment.trim().to_owned()).filter(|comment| !comment.is_empty()));
                if !moves.is_empty() {
                    let marks = &mut tree.ply_mut(node).marks;
                    marks.retain(|sign| !"!?".contains(sign));
                    marks.extend(mark.matches(['!', '?']));
                }
            }
            Change::Komi(flats) => komi = Some(flats),
            Change::Play | Change::Extend | Change::Delete => {}
        }
    }
    let mut record = tree.to_ptn();
    if let Some(flats) = komi {
        record.set_tag("Komi", flats);
        record.main.comments.retain(|comment| !comment.starts_with(KOMI_REMARK));
    }
    Ok(record)
}
