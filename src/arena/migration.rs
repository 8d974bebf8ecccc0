//! Recognises the matches that version 0.1 began. Their fingerprint covers the engines and every line of the
//! book, and a game's opening follows from its round.

use super::book::{Book, BookFormat, standard_book};
use super::entrant::Player;
use super::schedule::Schedule;
use super::settings::Settings;
use crate::board::Rules;

/// The book and the schedule of the match, if it had these settings and some of these players: the first so
/// many of them, or those that `has_played`.
pub fn recognise(
    fingerprint: u32,
    settings: &Settings,
    players: &[Player],
    has_played: impl Fn(&str) -> bool,
) -> Option<(Book, Schedule)> {
    let rules = settings.conditions.rules;
    let books = if settings.book.is_embedded {
        let read = |text: &str| Book::read(text.as_bytes(), BookFormat::MoveList, rules).ok();
        let texts = [standard_book(rules)].into_iter().chain(retired_book(rules));
        texts.filter_map(read).map(|book| book.in_order(settings.book.order)).collect()
    } else {
        vec![settings.book.clone()]
    };
    let mut fields: Vec<Vec<usize>> = (1..=players.len()).map(|count| (0..count).collect()).collect();
    fields.push((0..players.len()).filter(|&at| has_played(&players[at].name)).collect());
    let entry = |&at: &usize| format!("\n{} {}", players[at].name, settings.entrants[at].settings());
    books.into_iter().find_map(|book| {
        let lines = book.to_string();
        let contents = |field: &[usize]| lines.clone() + &field.iter().map(entry).collect::<String>();
        let field = fields.iter().find(|field| settings.fingerprint_with(&contents(field)) == fingerprint)?;
        Some((book, Schedule::new(settings.format, field.len()).ok()?))
    })
}

/// The book that commit 927e22a shipped, where it is not the standard one.
fn retired_book(rules: Rules) -> Option<&'static str> {
    match (rules.size(), rules.half_komi() < 2) {
        (5, true) => Some(include_str!("../../openings/retired/5x5-komi0.txt")),
        (5, false) => Some(include_str!("../../openings/retired/5x5.txt")),
        (6, true) => Some(include_str!("../../openings/retired/6x6-komi0.txt")),
        (6, false) => Some(include_str!("../../openings/retired/6x6.txt")),
        _ => None,
    }
}
