//! Reads a win back from the table: its moves, and its main line against the longest defence.

use super::inquiry::Inquiry;
use super::search::Search;
use super::status::{Goal, Quiet, Status};
use crate::board::Move;
use crate::cpu::Portable;

impl Search<'_> {
    /// The length and first move of the attacker's win, which is known to exist within `plies`.
    /// What the table has dropped is proved again, whatever the limits.
    fn recover(&mut self, plies: u8) -> (u8, Move) {
        if let Some(road) = self.position.road_threat(self.attacker) {
            return (1, road);
        }
        let key = self.position.key();
        if self.table.win(key).is_none_or(|(known, _)| known > plies) {
            let share = self.budget.allow(None);
            let mut inquiry = Inquiry::new(plies);
            while inquiry.win.is_none() && !inquiry.is_complete() {
                inquiry.advance(self);
            }
            self.budget.allow(share);
        }
        self.table.win(key).expect("a proved win can be proved again")
    }

    /// In a position lost within `plies`, the defender's moves that do not lose at once.
    pub fn defences(&mut self, plies: u8) -> Vec<Move> {
        let family = self.family(Portable, Goal::new(plies, Quiet::ANY));
        let mut moves = Vec::new();
        self.push_moves(Portable, &family, &mut moves);
        moves.retain(|&mv| !self.child(Portable, &family, mv).status.favours(true));
        moves
    }

    /// The main line of a win within `plies`. No defence lasts longer than the line does.
    /// With `polish`, what is left of the budget goes to shortening the wins along it.
    pub fn main_line(&mut self, plies: u8, polish: bool) -> Vec<Move> {
        if self.position.outcome().is_some() {
            return Vec::new();
        }
        let (mv, mut line) = if self.attacking() {
            let (plies, mv) = self.recover(plies);
            (mv, self.after(mv, |search| search.main_line(plies - 1, polish)))
        } else {
            self.longest_defence(plies, polish)
        };
        line.insert(0, mv);
        line
    }

    /// Stored lengths are only upper bounds, so defences are followed until none could outlast the best.
    fn longest_defence(&mut self, plies: u8, polish: bool) -> (Move, Vec<Move>) {
        let mut defences: Vec<(u8, Move)> = (self.defences(plies).into_iter())
            .map(|mv| (self.after(mv, |search| search.recover(plies - 1).0), mv))
            .collect();
        defences.sort_by_key(|&(plies, _)| std::cmp::Reverse(plies));
        let mut longest: Option<(Move, Vec<Move>)> = None;
        for (bound, mv) in defences {
            let to_beat = longest.as_ref().map_or(0, |(_, line)| line.len());
            if bound as usize <= to_beat {
                break;
            }
            let line = self.after(mv, |search| {
                let bound = if polish { search.shorten(bound, to_beat) } else { bound };
                if bound as usize > to_beat { search.main_line(bound, polish) } else { Vec::new() }
            });
            if line.len() > to_beat {
                longest = Some((mv, line));
            }
        }
        longest.unwrap_or_else(|| {
            let mv = self.last_stand();
            (mv, self.after(mv, |search| search.main_line(1, false)))
        })
    }

    /// Shortens a win of `plies` until it is the shortest, is down to `enough`, or the budget is spent.
    fn shorten(&mut self, plies: u8, enough: usize) -> u8 {
        let mut inquiry = Inquiry::new(plies);
        inquiry.note_win(plies);
        while !inquiry.is_complete() && inquiry.win > Some(enough as u8) && !self.budget.is_spent() {
            inquiry.advance(self);
        }
        inquiry.win.unwrap_or(plies)
    }

    /// A natural move where every move loses at once: one that stops one of the threats, if any does.
    fn last_stand(&mut self) -> Move {
        let family = self.family(Portable, Goal::new(2, Quiet::ANY));
        let moves = self.position.legal_moves().into_iter();
        let best = moves.min_by_key(|&mv| {
            let uncovers_road = self.child(Portable, &family, mv).status == Status::Won { plies: 0 };
            let threat = self.after(mv, |search| search.position.road_threat(search.attacker));
            (uncovers_road, threat == family.threat)
        });
        best.expect("an unfinished game has a move")
    }
}
