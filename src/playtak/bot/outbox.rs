//! The commands that wait to be sent, and how often we speak.

use std::time::{Duration, Instant};

use crate::playtak::Name;
use crate::playtak::wire::Command;

const MINUTE: Duration = Duration::from_secs(60);
const TO_ONE_IN_A_MINUTE: usize = 10;
const TO_ONE_IN_AN_HOUR: usize = 60;
const TO_ALL_IN_A_MINUTE: usize = 30;
/// The newer server drops messages past ten in ten seconds. One more second allows for lag.
const BURST: usize = 10;
const BURST_TIME: Duration = Duration::from_secs(11);

#[derive(Default)]
pub struct Outbox {
    /// Each with the time from which it may be sent.
    waiting: Vec<(Instant, Command)>,
    /// The messages of the last hour, oldest first, and those that are waiting.
    told: Vec<(Instant, Name)>,
}

impl Outbox {
    /// Whether our own limits let us write to `player`.
    pub fn may_tell(&mut self, player: &Name, now: Instant) -> bool {
        self.told.retain(|&(time, _)| now - time < 60 * MINUTE);
        let minute = || self.told.iter().filter(|&&(time, _)| now - time < MINUTE);
        minute().count() < TO_ALL_IN_A_MINUTE
            && minute().filter(|(_, name)| name == player).count() < TO_ONE_IN_A_MINUTE
            && self.told.iter().filter(|(_, name)| name == player).count() < TO_ONE_IN_AN_HOUR
    }

    /// A message past our own limits is dropped.
    pub fn send(&mut self, command: Command, now: Instant) {
        if !matches!(&command, Command::Tell(player, _) if !self.may_tell(player, now)) {
            self.insist(command, now);
        }
    }

    /// A message past the server's limit waits, and holds up no other command.
    pub fn insist(&mut self, command: Command, now: Instant) {
        let mut due = now;
        if let Command::Tell(player, _) = &command {
            due = self.told.iter().nth_back(BURST - 1).map_or(now, |&(time, _)| now.max(time + BURST_TIME));
            self.told.push((due, player.clone()));
        }
        self.waiting.push((due, command));
    }

    pub fn take_due(&mut self, now: Instant) -> Vec<Command> {
        self.waiting.extract_if(.., |&mut (due, _)| due <= now).map(|(_, command)| command).collect()
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::{Command, Outbox};

    /// The second at which each is sent, of a hundred messages.
    fn sent(seconds_apart: u64, players: u64) -> Vec<u64> {
        let (mut outbox, start, mut sent) = (Outbox::default(), Instant::now(), Vec::new());
        for second in 0..100 * seconds_apart + 60 {
            let now = start + Duration::from_secs(second);
            for count in (0..100).filter(|count| count * seconds_apart == second) {
                outbox.send(
                    Command::Tell(format!("p{}", count % players).parse().unwrap(), String::new()),
                    now,
                );
            }
            sent.extend(outbox.take_due(now).iter().map(|_| second));
        }
        sent
    }

    #[test]
    fn messages_run_out_for_one_player_and_for_a_crowd() {
        assert_eq!([sent(0, 1), sent(30, 1), sent(120, 1)].map(|sent| sent.len()), [10, 60, 100]);
        assert_eq!(sent(0, 100), [[0; 10], [11; 10], [22; 10]].concat());
    }
}
