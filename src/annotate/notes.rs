//! Puts a review into a game's PTN, in the form that PTN Ninja reads, and takes it out again.

use super::review::spaced;
use super::{Assessment, Judgement, Review, Verdict};
use crate::board::Color;
use crate::notation::ptn::{Ply, PtnGame};

/// Not plain `Waystone`, the name under which PTN Ninja saves the user's own analysis over TEI.
const EVALUATION_PREFIX: &str = "name:\"Waystone review\"";
/// The star keeps PTN Ninja from reading numbers out of the prose.
const REMARK_PREFIX: &str = "*Waystone review: ";
/// Lists the marks that we put on the move, so that they can be told from the file's own.
const ADDED_MARKS: &str = "added:\"";

/// Removes the comments and marks of an earlier review from the main line.
pub fn remove(record: &mut PtnGame) {
    let is_theirs =
        |comment: &String| !comment.starts_with(EVALUATION_PREFIX) && !comment.starts_with(REMARK_PREFIX);
    record.main.comments.retain(is_theirs);
    for ply in &mut record.main.plies {
        let evaluation = ply.comments.iter().find(|comment| comment.starts_with(EVALUATION_PREFIX));
        if let Some((added, _)) =
            evaluation.and_then(|comment| comment.split_once(ADDED_MARKS)?.1.split_once('"'))
        {
            ply.marks = ply.marks.replacen('\'', "", added.matches('\'').count());
            // A verdict that has been edited since is the user's.
            if verdict_marks(&ply.marks) == verdict_marks(added) {
                ply.marks.retain(|mark| mark != '?');
            }
        }
        ply.comments.retain(is_theirs);
    }
}

/// Adds `review` to a game that holds no earlier one.
pub fn add(record: &mut PtnGame, review: &Review) {
    record.main.comments.push(evaluation(&review.positions[0], None, ""));
    for (index, (ply, judgement)) in record.main.plies.iter_mut().zip(&review.plies).enumerate() {
        let added = add_marks(ply, judgement);
        ply.comments.push(evaluation(&review.positions[index + 1], judgement.verdict(), &added));
        ply.comments.extend(review.remark(index).map(|remark| format!("{REMARK_PREFIX}{remark}")));
    }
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

fn evaluation(position: &Assessment, verdict: Option<Verdict>, added: &str) -> String {
    let wdl = position.wdl;
    let advantage = format!("{:+.2}", wdl.cp() as f64 / 100.0);
    let has_tinue = Color::ALL.iter().any(|&color| position.is_tinue_for(color)) && !position.line.is_empty();
    let fields = [
        Some(EVALUATION_PREFIX.to_owned()),
        (!added.is_empty()).then(|| format!("{ADDED_MARKS}{added}\"")),
        verdict.map(|verdict| verdict.mark().to_owned()),
        Some(format!("wdl:{},{},{} cp:{}", wdl.win, wdl.draw, wdl.loss, wdl.cp())),
        has_tinue.then(|| format!("score:R{}", position.line.len())),
        Some(
            position
                .effort
                .map_or(advantage.clone(), |(depth, nodes)| format!("{advantage}/{depth} {nodes} nodes")),
        ),
        (!position.line.is_empty()).then(|| format!("pv> {}", spaced(&position.line))),
    ];
    fields.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
