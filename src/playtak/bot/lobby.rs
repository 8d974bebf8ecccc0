//! Between games: our own seek, and the seeks of others.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::Filter;
use crate::playtak::Name;
use crate::playtak::wire::{Command, Listing, Seek, Version};

/// An account's name starts with a letter.
const NOBODY: &str = "_";
const MOST_SEEKS: usize = 1000;
/// A seek that the server does not list after this long is posted again, and an acceptance given up.
const PATIENCE: Duration = Duration::from_secs(15);

/// It lasts for one connection, as the server forgets a seek with its client.
#[derive(Default)]
pub struct Lobby {
    /// Those not yet accepted or declined, oldest first.
    listings: BTreeMap<u64, Listing>,
    posted: Option<(Seek, Instant)>,
    accepted: Option<Instant>,
    /// The server's, once it has listed a seek.
    version: Option<Version>,
}

/// Our answer to another player's seek.
#[derive(Debug, PartialEq)]
pub enum Response {
    Accept(u64),
    Decline(Name, String),
}

impl Lobby {
    pub fn add(&mut self, id: u64, listing: Listing) {
        self.version = Some(listing.version);
        self.listings.insert(id, listing);
        if self.listings.len() > MOST_SEEKS {
            self.listings.pop_first();
        }
    }

    pub fn remove(&mut self, id: u64) {
        self.listings.remove(&id);
    }

    /// Someone else was quicker to accept.
    pub fn on_refusal(&mut self) {
        self.accepted = None;
    }

    pub fn on_game_start(&mut self) {
        (self.posted, self.accepted) = (None, None);
    }

    /// The command that makes `wanted` our seek, unless it is already.
    pub fn post(&mut self, wanted: Option<Seek>, us: &Name, now: Instant) -> Option<Command> {
        let Some(wanted) = wanted else { return self.posted.take().map(|_| Command::WithdrawSeek) };
        let (stated, version) = self.state(&wanted);
        let is_listed = self.listings.values().any(|listing| listing.seeker == *us);
        if let Some((posted, seen)) = &mut self.posted
            && *posted == stated
            && (is_listed || now - *seen < PATIENCE)
        {
            *seen = if is_listed { now } else { *seen };
            return None;
        }
        if self.version.is_some() && stated != wanted {
            log::warn!("this server is too old for {}, so the seek is {}", wanted.terms, stated.terms);
        }
        self.posted = Some((stated.clone(), now));
        Some(Command::Seek(stated, version))
    }

    /// An older server would take a newer form for an open, rated seek on the usual terms. So until its version
    /// is known, we post a seek that nobody can accept, to see how it is listed.
    fn state(&self, wanted: &Seek) -> (Seek, Version) {
        let narrowed = |version: Version| Seek { terms: version.narrow(wanted.terms), ..wanted.clone() };
        match self.version {
            _ if narrowed(Version::Two) == *wanted => (wanted.clone(), Version::Two),
            Some(version) => (narrowed(version), version),
            None => (Seek { opponent: NOBODY.parse().ok(), ..narrowed(Version::Two) }, Version::Two),
        }
    }

    /// A seek that names us is always answered. Open ones are only looked at if `takes_open`, and then
    /// not those of tournaments or, unless the filter names one, of bots, which would never stop playing.
    pub fn respond(
        &mut self,
        filter: &Filter,
        takes_open: bool,
        us: &Name,
        now: Instant,
    ) -> Option<Response> {
        if self.accepted.is_some_and(|time| now - time < PATIENCE) {
            return None;
        }
        let (id, response) =
            self.listings.iter().find_map(|(&id, Listing { seeker, is_bot, seek, .. })| {
                let is_for_us = seek.opponent.as_ref() == Some(us);
                let is_open = takes_open
                    && seek.opponent.is_none()
                    && !seek.terms.tournament
                    && (!is_bot || filter.opponent.is_some());
                if seeker == us || !(is_for_us || is_open) {
                    return None;
                }
                match filter.objection(seeker, seek) {
                    None => Some((id, Response::Accept(id))),
                    Some(reason) => is_for_us.then(|| (id, Response::Decline(seeker.clone(), reason))),
                }
            })?;
        self.remove(id);
        self.accepted = matches!(response, Response::Accept(_)).then_some(now);
        Some(response)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::{Lobby, PATIENCE, Response};
    use crate::playtak::bot::Policy;
    use crate::playtak::wire::{Command, Message};

    fn add(lobby: &mut Lobby, fields: &str) {
        let Some(Message::SeekAdded(id, listing)) = Message::parse(&format!("Seek new {fields}")) else {
            panic!("{fields}")
        };
        lobby.add(id, listing);
    }

    #[test]
    fn only_a_seek_that_passes_is_accepted() {
        let (mut lobby, us, now) = (Lobby::default(), "StoneBot".parse().unwrap(), Instant::now());
        for fields in [
            "1 size 5 600 10 A 4 21 1 0 0 0 0 0 0",
            "2 komi 6 600 10 A 0 30 1 0 0 0 0 0 0",
            "3 time 6 60 10 A 4 30 1 0 0 0 0 0 0",
            "4 private 6 600 10 A 4 30 1 0 0 0 0 carol 0",
            "5 OtherBot 6 600 10 A 4 30 1 0 0 0 0 0 1",
            "6 tournament 6 600 10 A 4 30 1 0 1 0 0 0 0",
            "7 StoneBot 6 600 10 A 4 30 1 0 0 0 0 0 0",
            "0 scaled 6 600 10 1 A 4 30 1 0 0 0 0 0 0 0",
            "8 alice 6 600 10 A 4 30 1 0 0 0 0 0 0",
            "9 carol 6 600 10 A 4 30 1 0 0 0 0 stonebot 0",
        ] {
            add(&mut lobby, fields);
        }
        let filter = Policy::sample().filter;
        assert_eq!(lobby.respond(&filter, false, &us, now), Some(Response::Accept(9)));
        assert_eq!(lobby.respond(&filter, true, &us, now), None);
        lobby.on_refusal();
        assert_eq!(lobby.respond(&filter, true, &us, now), Some(Response::Accept(8)));
        assert_eq!(lobby.respond(&filter, true, &us, now + PATIENCE), None);
    }

    #[test]
    fn a_seek_is_posted_again_only_when_it_has_gone() {
        let (mut lobby, us, start) = (Lobby::default(), "StoneBot".parse().unwrap(), Instant::now());
        let post =
            |lobby: &mut Lobby, periods| lobby.post(Policy::sample().seek, &us, start + PATIENCE * periods);
        assert!(post(&mut lobby, 0).is_some() && post(&mut lobby, 0).is_none());
        add(&mut lobby, "7 StoneBot 6 600 10 A 4 30 1 0 0 0 0 0 0");
        assert!(post(&mut lobby, 9).is_none());
        lobby.remove(7);
        assert!(post(&mut lobby, 9).is_none() && post(&mut lobby, 10).is_some());
        assert_eq!(lobby.post(None, &us, start), Some(Command::WithdrawSeek));
    }
}
