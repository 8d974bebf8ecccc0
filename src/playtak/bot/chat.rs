//! Private messages: the five requests that we answer.
//!
//! No reply quotes what was said to us, and none is itself a request.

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
    format!("I am Waystone. {} {requests}. Undo is for unrated games.", offer(policy))
}

#[cfg(test)]
mod tests {
    use super::{Policy, Request, Topic, Wishes, help};
    use crate::board::{Opening, Rules};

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
        let mut policy = Policy {
            levels: (1..=10).collect(),
            sizes: (3..=8).map(|size| Rules::new(size).unwrap()).collect(),
            half_komis: (0..=8).collect(),
            any_color: true,
            ..Policy::sample()
        };
        let terms = &mut policy.seek.as_mut().unwrap().terms;
        (terms.opening, terms.unrated, terms.scaled_increment) = (Opening::DoubleBlackStack, true, true);
        (terms.half_komi, terms.time) = (5, 3600);
        assert!((220..=256).contains(&help(&policy).len()), "{}", help(&policy));
    }
}
