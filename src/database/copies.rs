//! Whether two records are copies of one game, and one record with the notes of both.

use ahash::{AHashMap, AHashSet};

use crate::board::{Color, Move};
use crate::explorer::{Day, time_of_day};
use crate::game::{Game, KOMI_REMARK};
use crate::notation::ptn::{self, Branch, PtnGame, Variation};
use crate::notation::tps;

/// The tags that tell games with the same moves apart, each in one spelling.
pub struct Heading {
    pub playtak_id: Option<i64>,
    players: [Option<String>; 2],
    date: Option<String>,
    time: Option<String>,
    round: Option<String>,
    /// Each program has its own name for the same event, so it counts only where the time is unknown.
    event: Option<String>,
}

impl Heading {
    pub fn of(record: &PtnGame) -> Self {
        let lower = |tag| record.tag(tag).map(str::to_lowercase);
        let date = record.tag("Date").and_then(|text| text.parse::<Day>().ok());
        let time = record.tag("Time").and_then(time_of_day);
        Self {
            playtak_id: record.tag("PlayTakID").or(record.tag("playtak_id")).and_then(|id| id.parse().ok()),
            players: [lower("Player1"), lower("Player2")],
            date: date.map(|day| day.to_string()).or_else(|| lower("Date")),
            time: time.map(|seconds| seconds.to_string()).or_else(|| lower("Time")),
            round: lower("Round"),
            event: lower("Event"),
        }
    }

    fn is_timed(&self) -> bool {
        self.date.is_some() && self.time.is_some()
    }

    fn marks(&self) -> [&Option<String>; 5] {
        [&self.players[0], &self.players[1], &self.date, &self.time, &self.round]
    }

    /// Stored, to find a copy quickly among many games with the same moves.
    pub fn checksum(&self) -> u32 {
        let event = if self.is_timed() { &None } else { &self.event };
        let texts = self.marks().into_iter().chain([event]).map(|text| text.as_deref().unwrap_or_default());
        crc32fast::hash(texts.collect::<Vec<_>>().join("\n").as_bytes())
    }
}

/// Stored, to find the games that may have the same moves.
pub fn moves_checksum(game: &Game) -> u32 {
    let moves = game.moves().iter().flat_map(|mv| mv.bits().to_le_bytes());
    crc32fast::hash(&start(game).into_bytes().into_iter().chain(moves).collect::<Vec<_>>())
}

fn start(game: &Game) -> String {
    format!("{} {}", tps::write(game.start()), ptn::opening_name(game.rules().opening()))
}

/// Players do repeat whole games, so equal moves are not enough. playtak.com's number decides if both have one;
/// otherwise no tag that both have may differ.
pub fn are_copies((record, game): (&PtnGame, &Game), (other, other_game): (&PtnGame, &Game)) -> bool {
    fn agree<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
        a.is_none() || b.is_none() || a == b
    }
    let (ours, theirs) = (Heading::of(record), Heading::of(other));
    let terms = |game: &Game| (game.rules().half_komi(), Color::ALL.map(|color| game.rules().reserve(color)));
    let are_timed = ours.is_timed() && theirs.is_timed();
    let is_same_occasion = || match (ours.playtak_id, theirs.playtak_id) {
        (Some(ours), Some(theirs)) => ours == theirs,
        _ if !ours.marks().into_iter().zip(theirs.marks()).all(|(a, b)| agree(a, b)) => false,
        // Some exports leave the komi out.
        _ if are_timed && !(states_komi(record) && states_komi(other)) => true,
        _ => {
            terms(game) == terms(other_game)
                && agree(&record.result(), &other.result())
                && (are_timed || agree(&ours.event, &theirs.event))
        }
    };
    game.moves() == other_game.moves() && start(game) == start(other_game) && is_same_occasion()
}

fn states_komi(record: &PtnGame) -> bool {
    record.tag("Komi").is_some() && !record.main.comments.iter().any(|text| text.starts_with(KOMI_REMARK))
}

/// Adds the tags, marks, comments and branches of a copy that `record` lacks.
pub fn merge(record: &mut PtnGame, mut copy: PtnGame) {
    // A stated komi outranks an inferred one.
    let stated = [&*record, &copy].into_iter().find(|game| states_komi(game));
    if let Some(komi) = stated.and_then(|game| game.tag("Komi")).map(str::to_owned) {
        record.set_tag("Komi", komi);
        for game in [&mut *record, &mut copy] {
            game.main.comments.retain(|text| !text.starts_with(KOMI_REMARK));
        }
    }
    let named = record.tags.iter().filter(|tag| !matches!(tag.value.trim(), "" | "?"));
    let known: AHashSet<String> = named.map(|tag| tag.name.to_lowercase()).collect();
    let added: Vec<_> =
        copy.tags.into_iter().filter(|tag| !known.contains(&tag.name.to_lowercase())).collect();
    let filled: AHashSet<String> = added.iter().map(|tag| tag.name.to_lowercase()).collect();
    record.tags.retain(|tag| !filled.contains(&tag.name.to_lowercase()));
    record.tags.extend(added);
    merge_notes(&mut record.main, copy.main);

    let mut places: AHashMap<_, _> = (record.branches.iter().enumerate())
        .map(|(place, branch)| (course(parent(&branch.label), branch), place))
        .collect();
    let mut taken: AHashSet<String> = record.branches.iter().map(|branch| branch.label.clone()).collect();
    let mut new_labels = AHashMap::<String, String>::new();
    for branch in copy.branches {
        let prefix = new_labels.get(parent(&branch.label)).cloned().unwrap_or_default();
        let place = *places.entry(course(&prefix, &branch)).or_insert(record.branches.len());
        if let Some(same) = record.branches.get_mut(place) {
            merge_notes(&mut same.variation, branch.variation);
        } else {
            let name = branch.label.rsplit('/').next().unwrap_or_default();
            let mut label = if prefix.is_empty() { name.to_owned() } else { format!("{prefix}/{name}") };
            while !taken.insert(label.clone()) {
                label += &format!("-{place}");
            }
            record.branches.push(Branch { label, first_ply: branch.first_ply, variation: branch.variation });
        }
        new_labels.insert(branch.label, record.branches[place].label.clone());
    }
}

/// Empty for the main line.
fn parent(label: &str) -> &str {
    label.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn course(parent: &str, branch: &Branch) -> (String, u32, Vec<Move>) {
    (parent.to_owned(), branch.first_ply, branch.variation.plies.iter().map(|ply| ply.mv).collect())
}

/// Both have the same moves.
fn merge_notes(line: &mut Variation, copy: Variation) {
    let add = |comments: &mut Vec<String>, more: Vec<String>| {
        let known: AHashSet<String> = comments.iter().filter(|_| !more.is_empty()).cloned().collect();
        comments.extend(more.into_iter().filter(|comment| !known.contains(comment)));
    };
    add(&mut line.comments, copy.comments);
    line.result = line.result.take().or(copy.result);
    for (ply, other) in line.plies.iter_mut().zip(copy.plies) {
        add(&mut ply.comments, other.comments);
        for kind in ["*", "'", "!?"] {
            if !ply.marks.contains(|mark| kind.contains(mark)) {
                ply.marks.extend(other.marks.chars().filter(|&mark| kind.contains(mark)));
            }
        }
    }
}
