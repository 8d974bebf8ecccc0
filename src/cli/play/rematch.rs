//! Reads the words after `new`, such as `6 komi 2 black`.

use anyhow::{Context, Error, Result, bail};

use crate::board::{Color, Rules};
use crate::cli::common::{parse_color, parse_komi, parse_size};
use crate::notation::excerpt;

/// Whatever the words leave out stays as it is.
pub fn terms(words: &str, mut rules: Rules, mut person: Color) -> Result<(Rules, Color)> {
    let (mut words, mut half_komi) = (words.split_whitespace(), i64::from(rules.half_komi()));
    while let Some(word) = words.next() {
        if word.eq_ignore_ascii_case("komi") {
            half_komi =
                parse_komi(words.next().context("`komi` needs a number, such as 2")?).map_err(Error::msg)?;
        } else if let Ok(color) = parse_color(word) {
            person = color;
        } else if word.starts_with(|c: char| c.is_ascii_digit()) {
            let side =
                word.split_once('x').filter(|(files, ranks)| files == ranks).map_or(word, |(files, _)| files);
            rules = parse_size(side).map_err(Error::msg)?;
        } else {
            bail!("`{}` is not a size, `komi` or a colour; try `new 6 komi 2 black`", excerpt(word));
        }
    }
    Ok((rules.with_half_komi(half_komi)?, person))
}
