//! The findings as `--json` prints them.

use serde::Serialize;

use super::Findings;
use crate::board::Move;
use crate::tinue::Verdict;

#[derive(Serialize)]
pub struct Output {
    tps: String,
    result: Option<String>,
    attacker: String,
    #[serde(flatten)]
    verdict: VerdictFields,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<JudgedMove>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_moves: Option<Vec<JudgedMove>>,
    nodes: u64,
    time_ms: u128,
}

#[derive(Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
enum VerdictFields {
    Tinue { plies: usize, line: Vec<String>, shortest: bool },
    None,
    Unknown { ruled_out: RuledOutFields },
}

#[derive(Serialize)]
struct RuledOutFields {
    plies: u32,
    threat_chains: bool,
}

#[derive(Serialize)]
struct JudgedMove {
    #[serde(rename = "move")]
    mv: String,
    #[serde(flatten)]
    verdict: VerdictFields,
}

impl Output {
    pub fn new(findings: &Findings) -> Self {
        let judged =
            |(mv, verdict): &(Move, Verdict)| JudgedMove { mv: mv.to_string(), verdict: verdict.into() };
        let list =
            |part: usize| findings.moves.as_ref().map(|moves| moves[part].iter().map(judged).collect());
        Self {
            tps: findings.game.tps(),
            result: findings.game.outcome().map(|outcome| outcome.to_string()),
            attacker: findings.attacker.to_string().to_lowercase(),
            verdict: (&findings.verdict).into(),
            moves: list(0),
            other_moves: list(1),
            nodes: findings.nodes,
            time_ms: findings.time.as_millis(),
        }
    }
}

impl From<&Verdict> for VerdictFields {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Tinue(win) => Self::Tinue {
                plies: win.line.len(),
                line: win.line.iter().map(Move::to_string).collect(),
                shortest: win.shortest,
            },
            Verdict::None => Self::None,
            Verdict::Unknown(ruled_out) => Self::Unknown {
                ruled_out: RuledOutFields { plies: ruled_out.plies, threat_chains: ruled_out.threat_chains },
            },
        }
    }
}
