//! The findings in words.

use console::style;
use indicatif::HumanCount;

use crate::board::Move;
use crate::cli::prose::wrapped;
use crate::game::Game;
use crate::review::spaced;
use crate::tinue::{RuledOut, TinueReport, TinueScope, TinueVerdict, Win, plies};

pub struct Findings<'a> {
    pub game: &'a Game,
    pub report: &'a TinueReport,
    pub max_plies: Option<u32>,
}

pub fn describe(findings: &Findings) -> String {
    let report = findings.report;
    if findings.game.result().is_some() {
        return "The game is over, so there is no tinue to find. In a PTN file, --ply picks an earlier position.\n"
            .to_owned();
    }
    let mut text = match report.scope {
        TinueScope::Defences => defences(findings),
        _ if !report.moves.is_empty() => verdict(findings) + &attacks(findings),
        _ => verdict(findings),
    };
    text += &format!("\n{} nodes in {:.2} s\n", HumanCount(report.nodes), report.time.as_secs_f64());
    text
}

fn verdict(findings: &Findings) -> String {
    let attacker = findings.report.attacker;
    match &findings.report.verdict {
        TinueVerdict::Tinue(win) => {
            let caveat = if win.shortest { "No win is faster." } else { "A faster win is not ruled out." };
            let headline = format!("Tinue: {attacker} forces a road in {}.", plies(win.line.len()));
            format!("{} {caveat}\nMain line: {}\n", style(headline).green().bold(), numbered(findings, win))
        }
        TinueVerdict::None => {
            let headline = format!("No tinue: {attacker} cannot force a road{}.", limit(findings));
            format!("{}\n", style(headline).bold())
        }
        TinueVerdict::Unknown(ruled_out) => format!(
            "{} Ruled out: {}.\n",
            style(format!("Unknown: no tinue was found for {attacker}.")).bold(),
            what_is_ruled_out(findings, ruled_out)
        ),
    }
}

fn attacks(findings: &Findings) -> String {
    let TinueReport { moves: winning, other_moves: others, .. } = findings.report;
    let mut text = "\nWinning moves:\n".to_owned();
    for (mv, verdict) in winning {
        if let TinueVerdict::Tinue(win) = verdict {
            text += &format!("  {:<10} {:<18} {}\n", style(mv).bold(), length(win), numbered(findings, win));
        }
    }
    let open = others.iter().filter_map(|(_, verdict)| match verdict {
        TinueVerdict::Unknown(ruled_out) => Some(ruled_out.plies),
        _ => None,
    });
    text + &match open.min() {
        Some(safe) => {
            format!("No other move wins within {}; longer wins are not ruled out.\n", plies(safe as usize))
        }
        None => format!("No other move wins{}.\n", limit(findings)),
    }
}

fn defences(findings: &Findings) -> String {
    let TinueReport { moves: holding, other_moves: others, .. } = findings.report;
    let mut text = match (&findings.report.verdict, holding.len()) {
        (TinueVerdict::Tinue(_), _) => return format!("No move holds.\n{}", verdict(findings)),
        (_, 0) => format!("{}\n", style("No move is known to hold.").bold()),
        (_, count) => {
            format!("{}\n", style(format!("Moves that hold: {count} of {}", count + others.len())).bold())
        }
    };
    let heading = |verdict: &TinueVerdict| match verdict {
        TinueVerdict::None => format!("Hold against every tinue{}", limit(findings)),
        TinueVerdict::Unknown(ruled_out) if ruled_out.threat_chains => {
            format!("Hold against {}", what_is_ruled_out(findings, ruled_out))
        }
        TinueVerdict::Unknown(_) => "Undecided".to_owned(),
        TinueVerdict::Tinue(win) => format!("Lose within {}", plies(win.line.len())),
    };
    let (at_once, lasting): (Vec<_>, Vec<_>) = (holding.iter().chain(others))
        .partition(|(_, verdict)| matches!(verdict, TinueVerdict::Tinue(win) if win.line.len() <= 2));
    for group in lasting.chunk_by(|a, b| heading(&a.1) == heading(&b.1)) {
        let moves: Vec<Move> = group.iter().map(|(mv, _)| *mv).collect();
        text += &format!("{}:\n{}", heading(&group[0].1), wrapped(&spaced(&moves), "  ", "  "));
    }
    if !at_once.is_empty() {
        text += "Every other move loses at once.\n";
    }
    text
}

fn what_is_ruled_out(findings: &Findings, ruled_out: &RuledOut) -> String {
    let short = format!("every tinue within {}", plies(ruled_out.plies as usize));
    if ruled_out.threat_chains {
        format!("{short}, and every chain of threats{}", limit(findings))
    } else {
        short
    }
}

fn limit(findings: &Findings) -> String {
    findings.max_plies.map_or(String::new(), |most| format!(" within {}", plies(most as usize)))
}

fn length(win: &Win) -> String {
    format!("{}{}", plies(win.line.len()), if win.shortest { "" } else { " or fewer" })
}

/// The line with its move numbers, as in PTN.
fn numbered(findings: &Findings, win: &Win) -> String {
    let first = findings.game.ply();
    let word = |(mv, ply): (&Move, u32)| match ply % 2 {
        0 => format!("{}. {mv}", ply / 2 + 1),
        _ if ply == first => format!("{}. -- {mv}", ply / 2 + 1),
        _ => mv.to_string(),
    };
    win.line.iter().zip(first..).map(word).collect::<Vec<_>>().join(" ")
}
