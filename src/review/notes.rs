//! Puts a review into a game's PTN, in the form that PTN Ninja reads, and takes it out again.

mod recall;

use ahash::AHashSet;

use super::{Assessment, Judgement, Proved, Review, Verdict, spaced};
use crate::board::Move;
use crate::notation::ptn::{Branch, Ply, PtnGame, Variation};

/// Not plain `Waystone`, the name under which PTN Ninja saves the user's own analysis over TEI.
const EVALUATION_PREFIX: &str = "name:\"Waystone review\"";
/// The star keeps PTN Ninja from reading numbers out of the prose.
const REMARK_PREFIX: &str = "*Waystone review: ";
/// Lists the marks that we put on the move, so that they can be told from the file's own.
const ADDED_MARKS: &str = "added:\"";
/// On the start position: a checksum of each remark, so that an edit shows.
const SEALS: &str = "seals:\"";
const SEAL_LETTERS: usize = 4;

/// Removes the comments, marks and branches of an earlier review. A remark or branch that has been edited stays.
pub fn remove_notes(record: &mut PtnGame) {
    let parents: AHashSet<String> = record
        .branches
        .iter()
        .filter_map(|branch| Some(branch.label.split_once('/')?.0.to_owned()))
        .collect();
    record.branches.retain(|branch| !is_untouched(branch) || parents.contains(&branch.label));
    let is_theirs = |comment: &String| !Review::is_note(comment);
    let seals = field(&record.main.comments, SEALS).map(str::to_owned);
    let seals = seals.as_ref().map(|seals| AHashSet::from_iter(seals.as_bytes().chunks(SEAL_LETTERS)));
    record.main.comments.retain(is_theirs);
    for ply in &mut record.main.plies {
        for comment in &mut ply.comments {
            if let Some(remark) = comment.strip_prefix(REMARK_PREFIX)
                && seals.as_ref().is_some_and(|seals| !seals.contains(seal(remark).as_bytes()))
            {
                *comment = format!("*{remark}");
            }
        }
        if let Some(added) = field(&ply.comments, ADDED_MARKS) {
            ply.marks = ply.marks.replacen('\'', "", added.matches('\'').count());
            // A verdict that has been edited since is the user's.
            if verdict_marks(&ply.marks) == verdict_marks(added) {
                ply.marks.retain(|mark| mark != '?');
            }
        }
        ply.comments.retain(is_theirs);
    }
}

/// A quoted field of the evaluation among `comments`.
fn field<'a>(comments: &'a [String], name: &str) -> Option<&'a str> {
    let evaluation = comments.iter().find(|comment| comment.starts_with(EVALUATION_PREFIX))?;
    Some(evaluation.split_once(name)?.1.split_once('"')?.0)
}

impl Review {
    /// Writes the review into `record`, the game that it is of, in place of any earlier one: an
    /// evaluation after each ply, marks, remarks, and better lines and refutations as branches.
    pub fn annotate(&self, record: &mut PtnGame) {
        remove_notes(record);
        let mut seals = String::new();
        for (index, (ply, judgement)) in record.main.plies.iter_mut().zip(&self.plies).enumerate() {
            let left_theory = self.left_theory.filter(|left| left.ply == index).map(|left| left.remark());
            let (added, remarks) = (add_marks(ply, judgement), [self.remark(index), left_theory]);
            seals.extend(remarks.iter().flatten().map(|remark| seal(remark)));
            ply.comments.push(evaluation(
                &self.positions[index + 1],
                judgement.verdict(),
                (ADDED_MARKS, &added),
            ));
            ply.comments.extend(remarks.iter().flatten().map(|remark| format!("{REMARK_PREFIX}{remark}")));
        }
        record.main.comments.push(evaluation(&self.positions[0], None, (SEALS, &seals)));
        let mut branches = Branches::of(record);
        for (index, judgement) in self.plies.iter().enumerate() {
            branches.add(index, &judgement.better);
        }
        for (index, judgement) in self.plies.iter().enumerate().filter(|(_, ply)| ply.verdict().is_some()) {
            branches.add(index + 1, &judgement.refutation);
        }
    }
}

/// Adds branches to a main line, without reading through all the others for each.
struct Branches<'a> {
    record: &'a mut PtnGame,
    first_ply: u32,
    labels: AHashSet<String>,
    /// Where each branch leaves the main line, and by which move.
    starts: AHashSet<(u32, Move)>,
}

impl<'a> Branches<'a> {
    fn of(record: &'a mut PtnGame) -> Self {
        let off_main = record.branches.iter().filter(|branch| !branch.label.contains('/'));
        Self {
            starts: off_main
                .filter_map(|branch| Some((branch.first_ply, branch.variation.plies.first()?.mv)))
                .collect(),
            labels: record.branches.iter().map(|branch| branch.label.clone()).collect(),
            first_ply: record.first_ply(),
            record,
        }
    }

    /// Adds `line`, which starts after `plies` of the main line, from where it leaves the game.
    fn add(&mut self, plies: usize, line: &[Move]) {
        let game = self.record.main.plies.get(plies..).unwrap_or_default();
        let shared = game.iter().zip(line).take_while(|(ply, mv)| ply.mv == **mv).count();
        let (Some(replaced), rest @ [first, ..]) = (game.get(shared), &line[shared..]) else { return };
        let first_ply = self.first_ply + (plies + shared) as u32;
        if self.starts.insert((first_ply, *first)) {
            let mut variation: Variation = rest.iter().copied().collect();
            variation.plies[0].doubled = replaced.doubled;
            let signature = signature(&variation);
            variation.plies[0].comments.push(signature);
            let stem = format!("{}{}", first_ply / 2 + 1, ["w", "b"][first_ply as usize % 2]);
            let label =
                (1..).map(|serial| format!("{stem}{serial}")).find(|label| self.labels.insert(label.clone()));
            self.record.branches.extend(label.map(|label| Branch { label, first_ply, variation }));
        }
    }
}

/// The comment on a branch of ours. It lists the moves, so that an edit shows.
fn signature(variation: &Variation) -> String {
    let moves: Vec<Move> = variation.plies.iter().map(|ply| ply.mv).collect();
    format!("{REMARK_PREFIX}best play is {}", spaced(&moves))
}

fn is_untouched(Branch { variation, .. }: &Branch) -> bool {
    let comments = variation.comments.iter().chain(variation.plies.iter().flat_map(|ply| &ply.comments));
    comments.eq([&signature(variation)])
        && variation.plies.iter().all(|ply| verdict_marks(&ply.marks).is_empty())
}

fn verdict_marks(marks: &str) -> String {
    marks.matches(['?', '!']).collect()
}

/// Adds the marks that the move lacks, and returns them. The file's own verdict has precedence.
fn add_marks(ply: &mut Ply, judgement: &Judgement) -> String {
    let threat = judgement.threat_mark.get(ply.marks.matches('\'').count()..).unwrap_or_default();
    let verdict =
        judgement.verdict().filter(|_| verdict_marks(&ply.marks).is_empty()).map_or("", Verdict::mark);
    ply.marks.insert_str(ply.marks.find('\'').unwrap_or(0), threat);
    ply.marks += verdict;
    format!("{threat}{verdict}")
}

/// In letters, as PTN Ninja would take digits for an evaluation. Wrapping the lines anew is no edit.
fn seal(remark: &str) -> String {
    let sum = crc32fast::hash(remark.replace(char::is_whitespace, "").as_bytes());
    (0..SEAL_LETTERS).map(|place| char::from(b'k' + (sum >> (4 * place) & 15) as u8)).collect()
}

fn evaluation(position: &Assessment, verdict: Option<Verdict>, (name, value): (&str, &str)) -> String {
    let wdl = position.wdl;
    let advantage = format!("{:+.2}", wdl.cp() as f64 / 100.0);
    let score = match position.proof.filter(|_| !position.line.is_empty()) {
        Some(Proved::Tinue(_)) => Some('R'),
        Some(Proved::Draw) => Some('D'),
        Some(Proved::Win(_)) | None => None,
    };
    let fields = [
        Some(EVALUATION_PREFIX.to_owned()),
        (!value.is_empty()).then(|| format!("{name}{value}\"")),
        verdict.map(|verdict| verdict.mark().to_owned()),
        Some(format!("wdl:{},{},{} cp:{}", wdl.win, wdl.draw, wdl.loss, wdl.cp())),
        score.map(|kind| format!("score:{kind}{}", position.line.len())),
        Some(
            position
                .effort
                .map_or(advantage.clone(), |(depth, nodes)| format!("{advantage}/{depth} {nodes} nodes")),
        ),
        (!position.line.is_empty()).then(|| format!("pv> {}", spaced(&position.line))),
    ];
    fields.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
