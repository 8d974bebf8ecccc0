//! The runner's side of TEI. It sends only what Racetrack would, since several engines die on anything else.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail, ensure};

use super::process::{Log, Process};
use super::{Conditions, Entrant};
use crate::board::Rules;
use crate::notation::{excerpt, write_komi};

/// How often a waiting client looks whether the match was stopped.
const POLL: Duration = Duration::from_millis(50);
const TIME_TO_QUIT: Duration = Duration::from_secs(1);
/// Declarations past this many are ignored.
const MOST_DECLARATIONS: usize = 1000;
/// The score of a proven win. Others are cut off short of it.
const PROVEN_CP: i32 = 9999;

/// Why an engine gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Crash(String),
    #[error("no `{0}` within {seconds:.1} s", seconds = .1.as_secs_f64())]
    Stall(&'static str, Duration),
    #[error("the match was stopped")]
    Stopped,
}

/// What an engine last said of its best line, from its own side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub cp: Option<i32>,
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
}

impl Info {
    fn update(&mut self, line: &str) {
        let words: Vec<&str> =
            line.split_whitespace().take_while(|word| !["pv", "string", "error"].contains(word)).collect();
        let after =
            |key: &str| words.iter().position(|&word| word == key).map_or(&[][..], |at| &words[at + 1..]);
        let number = |key: &str| after(key).first()?.parse::<u64>().ok();
        if words.first() != Some(&"info") || number("multipv").is_some_and(|rank| rank > 1) {
            return;
        }
        let cp = match after("score") {
            ["cp", cp, ..] => cp.parse::<i32>().ok().map(|cp| cp.clamp(1 - PROVEN_CP, PROVEN_CP - 1)),
            ["mate", moves, ..] => {
                moves.parse::<i32>().ok().map(|n| if n > 0 { PROVEN_CP } else { -PROVEN_CP })
            }
            ["solved", "win", ..] | ["win", ..] => Some(PROVEN_CP),
            ["solved", "loss", ..] | ["loss", ..] => Some(-PROVEN_CP),
            ["solved", "draw", ..] | ["draw", ..] => Some(0),
            _ => None,
        };
        *self = Self {
            cp: cp.or(self.cp),
            depth: number("depth").or(self.depth),
            nodes: number("nodes").or(self.nodes),
        };
    }
}

pub struct Answer {
    /// The word after `bestmove`.
    pub text: String,
    pub info: Info,
    pub time: Duration,
}

/// A running engine with its options set. Dropping it kills the engine.
pub struct Client<'a> {
    process: Process,
    new_game: String,
    timeout: Duration,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Client<'a> {
    pub fn start(
        entrant: &Entrant,
        conditions: &Conditions,
        log: Log,
        is_stopped: &'a (dyn Fn() -> bool + Sync),
    ) -> anyhow::Result<Self> {
        let Conditions { rules, timeout, .. } = *conditions;
        let process = Process::start(&entrant.path, &entrant.args, log)
            .with_context(|| format!("cannot run {}", entrant.path.display()))?;
        let mut client = Self { process, new_game: String::new(), timeout, is_stopped };
        let mut declared = Declarations::default();
        client.ask("tei", "teiok", timeout, |line| declared.add(line))?;

        let mut commands = String::new();
        for (name, value) in &entrant.options {
            commands += &declared.set_option(name, value)?;
        }
        let (size, half_komi) = (rules.size(), rules.half_komi());
        declared.check_size(&rules)?;
        client.new_game = format!("teinewgame {size}");
        if declared.option("HalfKomi").is_some() {
            commands += &declared
                .set_option("HalfKomi", &half_komi.to_string())
                .with_context(|| format!("it does not play with komi {}", write_komi(half_komi)))?;
        } else if !declared.sizes.is_empty() {
            client.new_game = format!("teinewgame size {size} halfkomi {half_komi}");
        } else {
            ensure!(half_komi == 0, "it has no HalfKomi option, so it cannot play with komi");
        }

        let mut refusal = None;
        client.ask(&(commands + "isready"), "readyok", timeout, |line| {
            if let Some(text) = line.strip_prefix("info error ").or(line.strip_prefix("info string error")) {
                refusal.get_or_insert_with(|| printable(text.trim_start_matches([':', ' '])));
            }
        })?;
        refusal.map_or(Ok(client), |text| Err(anyhow!("it refused its options: {text}")))
    }

    pub fn new_game(&mut self) -> Result<(), Failure> {
        self.ask(&format!("{}\nisready", self.new_game), "readyok", self.timeout, |_| {}).map(drop)
    }

    /// Sends `position` and `go`, and waits for the move.
    pub fn think(&mut self, commands: &str, patience: Duration) -> Result<Answer, Failure> {
        let mut info = Info::default();
        let (line, time) = self.ask(commands, "bestmove", patience, |line| info.update(line))?;
        Ok(Answer { text: line.split_whitespace().nth(1).unwrap_or_default().to_owned(), info, time })
    }

    pub fn quit(mut self) {
        self.process.send("quit");
        self.process.wait(TIME_TO_QUIT);
    }

    /// Returns the line that starts with `reply`, and the time it took. Other lines do not extend the wait.
    fn ask(
        &mut self,
        commands: &str,
        reply: &'static str,
        patience: Duration,
        mut on_other_line: impl FnMut(&str),
    ) -> Result<(String, Duration), Failure> {
        let asked = Instant::now();
        self.process.send(commands);
        while !(self.is_stopped)() {
            match self.process.receive(patience.saturating_sub(asked.elapsed()).min(POLL)) {
                // What was said before the question is no answer to it.
                Ok((arrived, _)) if arrived < asked && reply == "bestmove" => {}
                Ok((arrived, _)) if arrived - asked > patience => {
                    return Err(Failure::Stall(reply, patience));
                }
                Ok((arrived, line)) if line.split_whitespace().next() == Some(reply) => {
                    return Ok((line, arrived - asked));
                }
                Ok((_, line)) => on_other_line(&line),
                Err(RecvTimeoutError::Timeout) if asked.elapsed() < patience => {}
                Err(RecvTimeoutError::Timeout) => return Err(Failure::Stall(reply, patience)),
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
            }
        }
        Err(Failure::Stopped)
    }

    fn crash(&mut self) -> Failure {
        // A scheduler signals the engines along with us, and that is not their fault.
        std::thread::sleep(POLL);
        if (self.is_stopped)() {
            return Failure::Stopped;
        }
        let status = self.process.wait(POLL);
        let end =
            status.map_or("it closed its output".to_owned(), |status| format!("it ended with {status}"));
        Failure::Crash(match printable(&self.process.last_complaint()) {
            complaint if complaint.is_empty() => end,
            complaint => format!("{end}, saying `{complaint}`"),
        })
    }
}

fn printable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(300).collect()
}

/// What an engine says about itself before `teiok`.
#[derive(Default)]
struct Declarations {
    /// Each name, and the words from `type` on.
    options: Vec<(String, Vec<String>)>,
    /// The sizes and the half komis of each `size` line.
    sizes: Vec<[Vec<i32>; 2]>,
}

impl Declarations {
    fn add(&mut self, line: &str) {
        let numbers = |text: &str| text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            _ if self.options.len() + self.sizes.len() >= MOST_DECLARATIONS => {}
            ["option", "name", words @ ..] => {
                let (name, rest) = words.split_at(words.iter().take_while(|&&word| word != "type").count());
                self.options.push((name.join(" "), rest.iter().map(|&word| word.to_owned()).collect()));
            }
            ["size", first, ..] if first.parse::<u8>().is_ok() => {
                self.sizes
                    .push(<[&str; 2]>::from(line.split_once("halfkomi").unwrap_or((line, ""))).map(numbers));
            }
            _ => {}
        }
    }

    fn option(&self, name: &str) -> Option<&(String, Vec<String>)> {
        self.options.iter().find(|(declared, _)| declared.eq_ignore_ascii_case(name))
    }

    fn check_size(&self, rules: &Rules) -> anyhow::Result<()> {
        let (size, half_komi) = (rules.size().into(), rules.half_komi());
        let any_komi = self.option("HalfKomi").is_some();
        let fits = |[sizes, komis]: &[Vec<i32>; 2]| {
            sizes.contains(&size)
                && (any_komi || komis.contains(&half_komi) || komis.is_empty() && half_komi == 0)
        };
        let playable = self.sizes.is_empty() || self.sizes.iter().any(fits);
        ensure!(playable, "it does not play size {size} with komi {}", write_komi(half_komi));
        Ok(())
    }

    /// The line that sets an option, if the engine has it and allows the value.
    fn set_option(&self, name: &str, value: &str) -> anyhow::Result<String> {
        let Some((name, words)) = self.option(name) else {
            let names: Vec<_> = self.options.iter().map(|(name, _)| name.as_str()).collect();
            bail!("it has no option `{}` among [{}]", excerpt(name), printable(&names.join(", ")));
        };
        let field = |key: &str| words.iter().skip_while(|&word| word != key).nth(1).map(String::as_str);
        let bound = |key: &str| field(key)?.parse::<i64>().ok();
        let allowed = match field("type") {
            Some("spin") => value.parse::<i64>().is_ok_and(|value| {
                (bound("min").unwrap_or(i64::MIN)..=bound("max").unwrap_or(i64::MAX)).contains(&value)
            }),
            Some("check") => ["true", "false"].contains(&value),
            Some("combo") => words
                .split(|word| word == "var")
                .skip(1)
                .any(|choice| choice.join(" ").eq_ignore_ascii_case(value)),
            Some("button") => return Ok(format!("setoption name {name}\n")),
            _ => !value.contains(char::is_control),
        };
        let declaration = printable(&format!("{name} {}", words.join(" ")));
        ensure!(allowed, "`{}` does not fit its option `{declaration}`", excerpt(value));
        Ok(format!("setoption name {name} value {value}\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::{Declarations, Info, PROVEN_CP};
    use crate::board::Rules;

    #[test]
    fn every_dialect_of_score_is_read() {
        for (line, cp) in [
            ("info depth 3 score cp -15 lowerbound pv a1", -15),
            ("info score cp 2147483647", PROVEN_CP - 1),
            ("info score mate 2", PROVEN_CP),
            ("info score mate 0", -PROVEN_CP),
            ("info score solved loss 4", -PROVEN_CP),
            ("info score win 3", PROVEN_CP),
            ("info score solved draw 1", 0),
            ("info multipv 2 score cp 50", 7),
            ("info string score cp 50", 7),
            ("info score cp", 7),
            ("score cp 50", 7),
        ] {
            let mut info = Info { cp: Some(7), ..Info::default() };
            info.update(line);
            assert_eq!(info.cp, Some(cp), "{line}");
        }
    }

    #[test]
    fn options_and_sizes_are_checked_against_their_declarations() {
        let mut declared = Declarations::default();
        declared.add("option name Move Overhead type spin default 5 min 0 max 9");
        declared.add("option name Style type combo default calm var calm var very wild");
        declared.add("option name File type string default <empty>");
        declared.add("size 5 6 halfkomi 0 4");
        assert_eq!(
            declared.set_option("move overhead", "9").unwrap(),
            "setoption name Move Overhead value 9\n"
        );
        assert!(declared.set_option("Style", "very wild").is_ok());
        for (name, value) in [("Move Overhead", "10"), ("Style", "wild"), ("File", "a\nquit"), ("Hash", "1")]
        {
            assert!(declared.set_option(name, value).is_err(), "{name}");
        }
        let plays =
            |size, komi| declared.check_size(&Rules::new(size).unwrap().with_half_komi(komi).unwrap());
        assert!(plays(6, 4).is_ok() && plays(6, 3).is_err() && plays(7, 0).is_err());
    }
}
