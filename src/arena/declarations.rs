//! What an engine declares, and how it is told the rules in the words that it knows.

use anyhow::{Context, Result, bail, ensure};

use crate::board::{Color, Opening, Reserve, Rules};
use crate::notation::ptn::opening_name;
use crate::notation::{excerpt, write_komi};

/// Declarations past this many are ignored.
const MOST_DECLARATIONS: usize = 1000;

/// The options that set how many stones, or capstones, the players have.
struct Pieces {
    flag: &'static str,
    /// The playtak bridge's, which holds for every game.
    lasting: &'static str,
    /// PTN Ninja's, which follow each `teinewgame`.
    shared: &'static str,
    by_player: [&'static str; 2],
    count: fn(Reserve) -> u8,
}

const STONES: Pieces = Pieces {
    flag: "--flats",
    lasting: "Flatstones",
    shared: "Flats",
    by_player: ["Flats1", "Flats2"],
    count: |reserve| reserve.stones,
};
const CAPS: Pieces = Pieces {
    flag: "--caps",
    lasting: "Capstones",
    shared: "Caps",
    by_player: ["Caps1", "Caps2"],
    count: |reserve| reserve.caps,
};

impl Pieces {
    fn counts(&self, rules: &Rules) -> [u8; 2] {
        Color::ALL.map(|color| (self.count)(rules.reserve(color)))
    }
}

fn opening_option(opening: Opening) -> Option<&'static str> {
    match opening {
        Opening::Swap => None,
        Opening::NoSwap => Some("NoSwap"),
        Opening::DoubleBlackStack => Some("DoubleBlackStack"),
    }
}

/// Refuses an option that would make an engine play by other rules than the referee's.
pub fn refuse_other_rules(name: &str, value: &str, rules: &Rules) -> Result<()> {
    let is = |option: &str| name.eq_ignore_ascii_case(option);
    let refusal =
        |flag| format!("option.{name} changes the rules for this engine alone; set them with {flag}");
    ensure!(!is("HalfKomi"), refusal("--komi"));
    for opening in [Opening::NoSwap, Opening::DoubleBlackStack] {
        let agrees = value.eq_ignore_ascii_case("true") == (rules.opening() == opening);
        ensure!(agrees || !opening_option(opening).is_some_and(is), refusal("--opening"));
    }
    let standard = Rules::new(rules.size().into())?;
    for pieces in [STONES, CAPS] {
        for (side, (count, usual)) in
            pieces.counts(rules).into_iter().zip(pieces.counts(&standard)).enumerate()
        {
            // -1 stands for the standard count.
            let agrees = value.parse() == Ok(count) || value == "-1" && count == usual;
            let names = [pieces.lasting, pieces.shared, pieces.by_player[side]];
            ensure!(agrees || !names.into_iter().any(is), refusal(pieces.flag));
        }
    }
    Ok(())
}

/// Whole lines of TEI.
pub struct Announcement {
    pub once: String,
    pub each_game: String,
}

pub fn printable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(300).collect()
}

/// What an engine says about itself before `teiok`.
#[derive(Default)]
pub struct Declarations {
    /// Each name, and the words from `type` on.
    options: Vec<(String, Vec<String>)>,
    /// The sizes and the half komis of each `size` line.
    sizes: Vec<[Vec<i32>; 2]>,
}

impl Declarations {
    pub fn add(&mut self, line: &str) {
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

    /// The lines that tell the engine the rules, or why it cannot play by them.
    pub fn announce(&self, rules: &Rules) -> Result<Announcement> {
        self.check_size(rules)?;
        let (size, half_komi) = (rules.size(), rules.half_komi());
        let (mut once, mut each_game) = (String::new(), format!("teinewgame {size}\n"));
        if !self.sizes.is_empty() {
            each_game = format!("teinewgame size {size} halfkomi {half_komi}\n");
        }
        if self.option("HalfKomi").is_some() {
            once += &self
                .set_option("HalfKomi", &half_komi.to_string())
                .with_context(|| format!("it does not play with komi {}", write_komi(half_komi)))?;
        } else {
            let is_told = half_komi == 0 || !self.sizes.is_empty();
            ensure!(is_told, "it has no HalfKomi option, so it cannot play with komi");
        }
        if let Some(name) = opening_option(rules.opening()) {
            let refusal = || format!("it does not play the {} opening", opening_name(rules.opening()));
            let line = self.set_option(name, "true").with_context(refusal)?;
            once += &line;
            each_game += &line;
        }
        let standard = Rules::new(size.into())?;
        for pieces in [STONES, CAPS] {
            let (counts @ [white, black], usual) = (pieces.counts(rules), pieces.counts(&standard));
            let set = |name: &str, count: u8| {
                let refusal = || format!("it does not play with these {}", pieces.flag);
                self.set_option(name, &count.to_string()).with_context(refusal)
            };
            if counts == usual {
                continue;
            } else if white == black && self.option(pieces.lasting).is_some() {
                once += &set(pieces.lasting, white)?;
            } else if white == black && self.option(pieces.by_player[0]).is_none() {
                each_game += &set(pieces.shared, white)?;
            } else {
                each_game += &(set(pieces.by_player[0], white)? + &set(pieces.by_player[1], black)?);
            }
        }
        Ok(Announcement { once, each_game })
    }

    fn check_size(&self, rules: &Rules) -> Result<()> {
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
    pub fn set_option(&self, name: &str, value: &str) -> Result<String> {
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
    use super::Declarations;
    use crate::board::{Opening, Rules};

    #[test]
    fn the_rules_are_told_in_the_words_that_an_engine_declares() {
        let told = |declared: &str, rules: Rules| {
            let mut declarations = Declarations::default();
            for word in declared.split_whitespace() {
                declarations.add(&match word {
                    "size" => "size 5 halfkomi 0 4".to_owned(),
                    "DoubleBlackStack" => format!("option name {word} type check default false"),
                    _ => format!("option name {word} type spin default 0 min 0 max 30"),
                });
            }
            let lines =
                declarations.announce(&rules).map(|told| format!("{}| {}", told.once, told.each_game));
            lines.unwrap_or_else(|error| error.to_string()).replace("setoption name ", "").replace('\n', "; ")
        };
        let plain = Rules::new(5).unwrap();
        let (komi, double) =
            (plain.with_half_komi(4).unwrap(), plain.with_opening(Opening::DoubleBlackStack));
        let pieces = |stones, caps| plain.with_reserves(stones, caps).unwrap();
        for (declared, rules, expected) in [
            ("Flats Caps", plain, "| teinewgame 5; "),
            ("HalfKomi", komi, "HalfKomi value 4; | teinewgame 5; "),
            ("size", komi, "| teinewgame size 5 halfkomi 4; "),
            ("size HalfKomi", komi, "HalfKomi value 4; | teinewgame size 5 halfkomi 4; "),
            ("", komi, "it has no HalfKomi option, so it cannot play with komi"),
            (
                "DoubleBlackStack",
                double,
                "DoubleBlackStack value true; | teinewgame 5; DoubleBlackStack value true; ",
            ),
            ("", double, "it does not play the double black stack opening"),
            ("Flatstones Flats", pieces([15; 2], [1; 2]), "Flatstones value 15; | teinewgame 5; "),
            ("Flats Caps", pieces([15; 2], [0; 2]), "| teinewgame 5; Flats value 15; Caps value 0; "),
            ("Caps1 Caps2", pieces([21; 2], [2, 1]), "| teinewgame 5; Caps1 value 2; Caps2 value 1; "),
            ("Flatstones", pieces([15, 16], [1; 2]), "it does not play with these --flats"),
            ("Flatstones", pieces([31; 2], [1; 2]), "it does not play with these --flats"),
        ] {
            assert_eq!(told(declared, rules), expected);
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
