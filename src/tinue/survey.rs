//! A verdict on every legal move.

use super::inquiry::Inquiry;
use super::search::Search;
use super::status::{FOREVER, Goal, Quiet, Status};
use super::{SolverLimits, TinueVerdict, Win};
use crate::board::Move;
use crate::cpu::Portable;

/// Gives the moves equal turns until the budget is spent, and tells `whole` what follows for the position.
pub fn judge_moves(
    search: &mut Search,
    whole: &mut Inquiry,
    longest: u8,
    limits: &SolverLimits,
) -> Vec<(Move, TinueVerdict)> {
    let mut inquiries = first_looks(search, whole, longest);
    while !search.budget.is_spent() && inquiries.iter().any(|(_, inquiry)| inquiry.wants_more(limits)) {
        for (mv, inquiry) in inquiries.iter_mut().filter(|(_, inquiry)| inquiry.wants_more(limits)) {
            search.after(*mv, |search| inquiry.advance(search));
        }
    }
    let wins = inquiries.iter().map(|(_, inquiry)| inquiry.win);
    let safe = inquiries.iter().map(|(_, inquiry)| inquiry.safe());
    let (win, safe) = if search.attacking() {
        (wins.flatten().min(), safe.min())
    } else {
        (wins.reduce(|a, b| Some(a?.max(b?))).flatten(), safe.max())
    };
    if let Some(plies) = win {
        whole.note_win(plies + 1);
    }
    whole.rule_out(safe.unwrap_or(0).saturating_add(1), Quiet::ANY);

    let max_plies = limits.max_plies.map(|plies| plies.saturating_sub(1));
    let judge = |(mv, inquiry): (Move, Inquiry)| {
        let line = |plies| search.after(mv, |search| search.main_line(plies, false));
        let mut verdict = inquiry.verdict(max_plies, line);
        match &mut verdict {
            TinueVerdict::Tinue(win) => win.line.insert(0, mv),
            TinueVerdict::Unknown(ruled_out) => ruled_out.plies += 1,
            TinueVerdict::None => {}
        }
        (mv, verdict)
    };
    inquiries.into_iter().map(judge).collect()
}

fn first_looks(search: &mut Search, whole: &Inquiry, longest: u8) -> Vec<(Move, Inquiry)> {
    let family = search.family(Portable, Goal::new(longest, Quiet::ANY));
    let moves = search.position.legal_moves();
    let look = |mv| {
        let mut inquiry = Inquiry::new(family.goal.plies);
        match search.child(Portable, &family, mv).status {
            Status::Won { plies } => inquiry.note_win(plies),
            Status::Safe { plies, .. } => inquiry.rule_out(plies, Quiet::ANY),
            Status::Open(_) => {}
        }
        if family.attacking {
            let safe = if whole.safe() == FOREVER { FOREVER } else { whole.safe().saturating_sub(1) };
            inquiry.rule_out(safe, Quiet::ANY);
        }
        (mv, inquiry)
    };
    moves.into_iter().map(look).collect()
}

/// The whole position is worked on last, so its win may say more than the verdicts on its moves do.
pub fn adopt_win(search: &mut Search, moves: &mut [(Move, TinueVerdict)], best: &Win) {
    for (mv, verdict) in moves {
        let known = if let TinueVerdict::Tinue(win) = verdict { Some(&*win) } else { None };
        if *mv == best.line[0] && known.is_none_or(|win| best.shortest || !win.shortest) {
            *verdict = TinueVerdict::Tinue(best.clone());
        } else if !search.attacking() && known.is_none_or(|win| win.line.len() > best.line.len()) {
            let rest = search.after(*mv, |search| search.main_line(best.line.len() as u8 - 1, false));
            *verdict = TinueVerdict::Tinue(Win { line: [&[*mv], &rest[..]].concat(), shortest: false });
        }
    }
}
