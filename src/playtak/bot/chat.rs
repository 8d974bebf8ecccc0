//! Private messages: the five requests that we answer, and how often we speak.
//!
//! No reply quotes what was said to us, and none is itself a request.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Policy;
use super::policy::Wishes;
use crate::board::Color;
use crate::notation::{parse_komi, write_komi};
use crate::playtak::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Help,
    Level,
    Size,
    Komi,
    Color,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Request {
    pub topic: Topic,
    pub value: Option<String>,
}

impl Request {
    /// A word and at most one value, perhaps after our name, as other bots want it.
    pub fn parse(text: &str, us: Option<&Name>) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let mut words = text.split_whitespace().peekable();
        words.next_if(|word| us.is_some_and(|us| us.is(word.trim_end_matches([':', ',']))));
        let topic = match words.next()?.trim_matches(['!', '?']) {
            "help" => Topic::Help,
            "level" => Topic::Level,
            "size" => Topic::Size,
            "komi" => Topic::Komi,
            "color" | "colour" => Topic::Color,
            _ => return None,
        };
        let value = words.next().map(str::to_owned);
        words.next().is_none().then_some(Self { topic, value })
    }

    /// Adds the request to `wishes` if the operator allows it. The error is the reply.
    pub fn grant(&self, policy: &Policy, wishes: &mut Wishes) -> Result<(), String> {
        let value = self.value.as_deref().unwrap_or_default();
        let choices = choices(self.topic, policy);
        let is_granted = match self.topic {
            Topic::Help => return Err(help(policy)),
            _ if choices.is_empty() => false,
            Topic::Level => {
                let level =
                    if value == "max" { policy.levels.iter().copied().max() } else { value.parse().ok() };
                let level = level.filter(|level| policy.levels.contains(level));
                level.map(|level| wishes.level = Some(level)).is_some()
            }
            Topic::Size => {
                let is_named = |size| value == format!("{size}") || value == format!("{size}x{size}");
                let rules = policy.sizes.iter().find(|rules| is_named(rules.size()));
                rules.map(|&rules| wishes.size = Some(rules)).is_some()
            }
            Topic::Komi => {
                let asked = parse_komi(value).ok();
                let half_komi = policy.half_komis.iter().find(|&&half_komi| Some(half_komi.into()) == asked);
                half_komi.map(|&half_komi| wishes.half_komi = Some(half_komi)).is_some()
            }
            // The player names their own colour.
            Topic::Color => {
                let ours = match value {
                    "white" => Some(Some(Color::Black)),
                    "black" => Some(Some(Color::White)),
                    "any" | "either" | "random" => Some(None),
                    _ => None,
                };
                ours.map(|ours| wishes.color = Some(ours)).is_some()
            }
        };
        match (is_granted, choices.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => Err(format!("The {} cannot be changed. {}", self.topic.word(), offer(policy))),
            (false, false) => Err(format!("You can ask for {} {}.", self.topic.word(), choices.join("/"))),
        }
    }
}

impl Topic {
    fn word(self) -> &'static str {
        ["help", "level", "size", "komi", "color"][self as usize]
    }
}

fn choices(topic: Topic, policy: &Policy) -> Vec<String> {
    match topic {
        Topic::Level => policy.levels.iter().map(u8::to_string).collect(),
        // The rest are terms of our own seek.
        _ if policy.seek.is_none() => Vec::new(),
        Topic::Size => policy.sizes.iter().map(|rules| rules.size().to_string()).collect(),
        Topic::Komi => policy.half_komis.iter().map(|&half_komi| write_komi(half_komi as i32)).collect(),
        Topic::Color if policy.any_color => ["white", "black", "any"].map(str::to_owned).into(),
        Topic::Color | Topic::Help => Vec::new(),
    }
}

fn offer(policy: &Policy) -> String {
    match &policy.seek {
        Some(seek) => format!("I play {}, at level {} of 10.", seek.terms, policy.level),
        None => format!("I accept seeks, at level {} of 10.", policy.level),
    }
}

fn help(policy: &Policy) -> String {
    let requests: Vec<String> = [Topic::Level, Topic::Size, Topic::Komi, Topic::Color]
        .into_iter()
        .map(|topic| (topic.word(), choices(topic, policy).join("/")))
        .filter(|(_, choices)| !choices.is_empty())
        .map(|(word, choices)| format!("{word} {choices}"))
        .collect();
    let requests = if requests.is_empty() {
        "My level, size, komi and color are fixed".to_owned()
    } else {
        format!("Tell me: {}", requests.join(", "))
    };
    format!("I am Waystone. {} {requests}. I allow undo in unrated games.", offer(policy))
}

/// Whom we have written to in the last hour.
#[derive(Default)]
pub struct Restraint(VecDeque<(Instant, Name)>);

impl Restraint {
    const TO_ONE_IN_A_MINUTE: usize = 10;
    const TO_ONE_IN_AN_HOUR: usize = 60;
    const TO_ALL_IN_A_MINUTE: usize = 30;

    /// Whether we may write to `player` now. If so, the message is counted.
    pub fn allows(&mut self, player: &Name, now: Instant) -> bool {
        self.0.retain(|&(time, _)| now - time < Duration::from_secs(3600));
        let minute = || self.0.iter().filter(|&&(time, _)| now - time < Duration::from_secs(60));
        let allows = minute().count() < Self::TO_ALL_IN_A_MINUTE
            && minute().filter(|(_, name)| name == player).count() < Self::TO_ONE_IN_A_MINUTE
            && self.0.iter().filter(|(_, name)| name == player).count() < Self::TO_ONE_IN_AN_HOUR;
        if allows {
            self.0.push_back((now, player.clone()));
        }
        allows
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::{Policy, Request, Restraint, Topic, Wishes, help};
    use crate::board::Rules;

    #[test]
    fn only_a_word_and_a_value_make_a_request() {
        let us = "StoneBot".parse().unwrap();
        for text in ["size 5", "SIZE  5", "stonebot: size 5", "!size 5"] {
            let request = Request { topic: Topic::Size, value: Some("5".to_owned()) };
            assert_eq!(Request::parse(text, Some(&us)), Some(request));
        }
        for text in ["", "StoneBot", "good game", "size 5 is my favourite", "OtherBot size 5"] {
            assert_eq!(Request::parse(text, Some(&us)), None, "{text}");
        }
    }

    #[test]
    fn a_refused_request_changes_nothing() {
        let open = Policy { levels: vec![3], sizes: vec![Rules::new(5).unwrap()], ..Policy::sample() };
        let none = Wishes::none("alice".parse().unwrap());
        for text in ["level 2", "level -1", "level", "size 9", "size 4", "komi 0", "color white", "help"] {
            let mut wishes = none.clone();
            let reply = Request::parse(text, None).unwrap().grant(&open, &mut wishes).unwrap_err();
            assert_eq!((wishes, Request::parse(&reply, None)), (none.clone(), None));
        }
    }

    #[test]
    fn the_longest_help_fits_in_a_message() {
        let policy = Policy {
            levels: (1..=10).collect(),
            sizes: (3..=8).map(|size| Rules::new(size).unwrap()).collect(),
            half_komis: (0..=8).collect(),
            any_color: true,
            ..Policy::sample()
        };
        assert!((200..240).contains(&help(&policy).len()), "{}", help(&policy));
    }

    #[test]
    fn replies_run_out_for_one_player_and_for_a_crowd() {
        let allowed = |seconds_apart: u64, players: u64| {
            let (mut restraint, start) = (Restraint::default(), Instant::now());
            let allows = |&count: &u64| {
                let player = format!("p{}", count % players).parse().unwrap();
                restraint.allows(&player, start + Duration::from_secs(count * seconds_apart))
            };
            (0..100).filter(allows).count()
        };
        assert_eq!([allowed(0, 1), allowed(30, 1), allowed(0, 100), allowed(120, 1)], [10, 60, 30, 100]);
    }
}
