//! One game, opened.

use serde::Serialize;

use super::error::{CallError, check_length};
use super::track::{Step, Track, write_start};
use crate::board::Move;
use crate::game::{Game, KOMI_REMARK, Tree};
use crate::notation::ptn::{Ply, PtnGame};
use crate::notation::{excerpt, write_komi};
use crate::review::remove_notes;

/// Bounds the size of an answer.
const MOST_BRANCH_PLIES_SHOWN: usize = 5000;
/// A ply of a tree takes more memory than its text is charged.
const MOST_BRANCH_PLIES: usize = 50_000;

pub struct Record {
    pub record: PtnGame,
    pub game: Game,
}

impl Record {
    pub fn read(ptn: &str) -> Result<Self, CallError> {
        let record = ptn.parse::<PtnGame>()?;
        check_length(record.main.plies.len())?;
        let branch_plies: usize = record.branches.iter().map(|branch| branch.variation.plies.len()).sum();
        if branch_plies > MOST_BRANCH_PLIES {
            return Err(format!("the page takes up to {MOST_BRANCH_PLIES} plies of variations").into());
        }
        Ok(Self { game: Game::from_ptn(&record)?, record })
    }
}

/// A game to step through.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Game"))]
pub struct GameData {
    names: [String; 2],
    facts: Vec<String>,
    start: String,
    track: Track,
    /// For each position.
    notes: Vec<Note>,
    /// Each is followed by its own.
    variations: Vec<Variation>,
}

/// What people have written on a move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Note {
    marks: String,
    comments: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Variation {
    /// The index of the variation that it leaves, if not the main line.
    parent: Option<usize>,
    /// The plies from the start of the game to where it leaves.
    from: usize,
    /// As far as they are legal.
    steps: Vec<Step>,
    notes: Vec<Note>,
}

impl GameData {
    /// Without the notes of any review.
    pub fn new(mut record: PtnGame, game: &Game) -> Self {
        remove_notes(&mut record);
        let (names, mut facts) = (record.names().map(str::to_owned), facts(&record, game));
        let comments = record.main.comments.iter().filter(|comment| !comment.starts_with(KOMI_REMARK));
        let mut notes = vec![Note { marks: String::new(), comments: comments.cloned().collect() }];
        let note = |ply: &Ply| Note { marks: ply.marks.replace('*', ""), comments: ply.comments.clone() };
        let tree = Tree::new(record);
        notes.extend(tree.main_line().into_iter().map(|node| note(tree.ply(node))));

        let (mut variations, mut plies) = (Vec::new(), 0);
        for line in tree.lines() {
            plies += line.nodes.len();
            if plies > MOST_BRANCH_PLIES_SHOWN {
                facts.push("only its first variations are shown".to_owned());
                break;
            }
            let mut from = game.truncated(0);
            let is_reached = line.before.iter().all(|&mv| from.play(mv).is_ok());
            let moves: Vec<Move> = line.nodes.iter().map(|&node| tree.ply(node).mv).collect();
            variations.push(Variation {
                parent: line.parent,
                from: line.before.len(),
                steps: if is_reached { Step::along(from, &moves) } else { Vec::new() },
                notes: line.nodes.iter().map(|&node| note(tree.ply(node))).collect(),
            });
        }
        Self { names, facts, start: write_start(game), track: Track::new(game, 0), notes, variations }
    }
}

/// A line for a list of games.
pub fn title(record: &PtnGame, game: &Game) -> String {
    let [white, black] = record.names().map(excerpt);
    let length = match game.moves().len().div_ceil(2) {
        0 => "a position".to_owned(),
        1 => "1 move".to_owned(),
        moves => format!("{moves} moves"),
    };
    let facts = [format!("{white} vs {black}")].into_iter().chain(result(record)).chain([size(game), length]);
    facts.collect::<Vec<_>>().join(" · ")
}

fn result(record: &PtnGame) -> Option<String> {
    record.result().map(|result| result.to_string())
}

fn size(game: &Game) -> String {
    format!("{0}×{0}", game.rules().size())
}

fn facts(record: &PtnGame, game: &Game) -> Vec<String> {
    let is_inferred = record.main.comments.iter().any(|comment| comment.starts_with(KOMI_REMARK));
    let komi = match write_komi(game.rules().half_komi()) {
        komi if is_inferred => format!("komi {komi}, inferred from the result"),
        komi if record.tag("Komi").is_none() => format!("komi {komi}, as none is stated"),
        komi => format!("komi {komi}"),
    };
    let tags = ["Event", "Date"].map(|name| record.tag(name).map(str::to_owned));
    [result(record), Some(size(game)), Some(komi)].into_iter().chain(tags).flatten().collect()
}
