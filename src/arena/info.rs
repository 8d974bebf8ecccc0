//! Reads the `info` lines of one search. Fields come in any order, and unknown words are skipped.

use std::time::Duration;

/// The score of a proven win. Others are cut off short of it.
const PROVEN_CP: i32 = 9999;

/// What an engine has said of its best line, from its own side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Info {
    /// Its last exact score, unless a later bound rules that out.
    pub cp: Option<i32>,
    /// That of the score, where there is one.
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    /// From `go` to `bestmove`, by our clock.
    pub time: Duration,
    latest_depth: Option<u64>,
}

impl Info {
    pub fn update(&mut self, line: &str) {
        // Free text runs to the end of the line. No move of a `pv` is spelled like a field.
        let words: Vec<&str> =
            line.split_whitespace().take_while(|word| !["string", "error"].contains(word)).collect();
        let ["info", fields @ ..] = &words[..] else { return };
        let number = |key| after(fields, key).first()?.parse::<u64>().ok();
        self.nodes = number("nodes").or(self.nodes);
        if number("multipv").is_some_and(|rank| rank > 1) {
            return;
        }
        self.latest_depth = number("depth").or(self.latest_depth);
        match score(after(fields, "score")) {
            Some(least) if fields.contains(&"lowerbound") => self.cp = self.cp.filter(|&cp| cp >= least),
            Some(most) if fields.contains(&"upperbound") => self.cp = self.cp.filter(|&cp| cp <= most),
            Some(cp) => (self.cp, self.depth) = (Some(cp), self.latest_depth),
            None => self.depth = self.depth.or(self.latest_depth),
        }
    }
}

fn after<'a>(words: &'a [&'a str], key: &str) -> &'a [&'a str] {
    words.iter().position(|&word| word == key).map_or(&[], |at| &words[at + 1..])
}

/// A proof counts for more than an estimate on the same line.
fn score(words: &[&str]) -> Option<i32> {
    let number = |key| after(words, key).first()?.parse::<f64>().ok().filter(|value| value.is_finite());
    let proof = match after(words, "solved").first().or(words.first()) {
        Some(&"win") => Some(PROVEN_CP),
        Some(&"loss") => Some(-PROVEN_CP),
        Some(&"draw") => Some(0),
        _ => number("mate").map(|moves| if moves > 0.0 { PROVEN_CP } else { -PROVEN_CP }),
    };
    proof.or(number("cp").map(|cp| (cp.round() as i32).clamp(1 - PROVEN_CP, PROVEN_CP - 1)))
}

#[cfg(test)]
mod tests {
    use super::{Info, PROVEN_CP};

    fn read(lines: &[&str]) -> Info {
        let mut info = Info::default();
        lines.iter().for_each(|line| info.update(line));
        info
    }

    #[test]
    fn every_dialect_of_score_is_read() {
        for (line, cp) in [
            ("info depth 3 score cp -15 pv a1", -15),
            ("info pv a1 b2 score cp +15", 15),
            ("info\tscore  wdl 1 2 997 novel 3 cp -99", -99),
            ("info score cp 20 string lowerbound", 20),
            ("info score cp 99999999999", PROVEN_CP - 1),
            ("info score mate 2", PROVEN_CP),
            ("info score cp 30 mate -2", -PROVEN_CP),
            ("info score mate 0", -PROVEN_CP),
            ("info score solved loss 4", -PROVEN_CP),
            ("info score win 3", PROVEN_CP),
            ("info score solved draw 1", 0),
            ("info multipv 2 score cp 50", 7),
            ("info score cp 50 pv a1 multipv 2", 7),
            ("info string score cp 50", 7),
            ("info score cp", 7),
            ("info score cp nan", 7),
            ("score cp 50", 7),
        ] {
            assert_eq!(read(&["info score cp 7", line]).cp, Some(cp), "{line}");
        }
    }

    #[test]
    fn a_bound_is_no_score_but_can_rule_one_out() {
        for (line, cp) in [
            ("info score cp 95 upperbound", Some(7)),
            ("info score upperbound cp 95", Some(7)),
            ("info score cp -95 nodes 4 lowerbound", Some(7)),
            ("info score mate 3 upperbound", Some(7)),
            ("info score cp 6 upperbound", None),
            ("info score cp 8 lowerbound", None),
        ] {
            assert_eq!((read(&["info score cp 7", line]).cp, read(&[line]).cp), (cp, None), "{line}");
        }
    }

    #[test]
    fn the_depth_is_that_of_the_score_and_the_nodes_are_the_latest() {
        let lines = ["info depth 3", "info score cp 7", "info depth 4 nodes 8", "info multipv 2 nodes 9"];
        let info = read(&lines);
        assert_eq!((info.cp, info.depth, info.nodes), (Some(7), Some(3), Some(9)));
    }
}
