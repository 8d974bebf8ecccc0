//! The findings of the tinue solver.

use serde::Serialize;

use super::state::State;
use crate::board::{Color, Move};
use crate::game::Game;
use crate::tinue::{TinueReport, TinueScope, TinueVerdict};

/// What `waystone tinue --json` prints.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Tinue {
    #[serde(flatten)]
    state: State,
    attacker: Color,
    #[serde(flatten)]
    verdict: VerdictFields,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<JudgedMove>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_moves: Option<Vec<JudgedMove>>,
    nodes: u64,
    time_ms: u64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Verdict"))]
#[serde(tag = "verdict", rename_all = "lowercase")]
enum VerdictFields {
    Tinue { plies: usize, line: Vec<Move>, shortest: bool },
    None,
    Unknown { ruled_out: RuledOutFields },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "RuledOut"))]
struct RuledOutFields {
    plies: u32,
    threat_chains: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct JudgedMove {
    #[serde(rename = "move")]
    mv: Move,
    #[serde(flatten)]
    verdict: VerdictFields,
}

impl Tinue {
    /// `report` must be about `game`.
    pub fn new(game: &Game, report: &TinueReport) -> Self {
        let judged = |(mv, verdict): &(Move, TinueVerdict)| JudgedMove { mv: *mv, verdict: verdict.into() };
        let list =
            |moves: &[_]| (report.scope != TinueScope::Position).then(|| moves.iter().map(judged).collect());
        Self {
            state: State::of(game),
            attacker: report.attacker,
            verdict: (&report.verdict).into(),
            moves: list(&report.moves),
            other_moves: list(&report.other_moves),
            nodes: report.nodes,
            time_ms: report.time.as_millis() as u64,
        }
    }
}

impl From<&TinueVerdict> for VerdictFields {
    fn from(verdict: &TinueVerdict) -> Self {
        match verdict {
            TinueVerdict::Tinue(win) => {
                Self::Tinue { plies: win.line.len(), line: win.line.clone(), shortest: win.shortest }
            }
            TinueVerdict::None => Self::None,
            TinueVerdict::Unknown(ruled_out) => Self::Unknown {
                ruled_out: RuledOutFields { plies: ruled_out.plies, threat_chains: ruled_out.threat_chains },
            },
        }
    }
}
