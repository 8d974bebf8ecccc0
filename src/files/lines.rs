//! Lines from a person or a program, who may send anything.

use std::io::{self, BufRead, Read};

/// Each line without its `\n`, and cut to `longest` bytes. Bytes that are not UTF-8 are replaced.
pub fn cut_lines(mut input: impl BufRead, longest: usize) -> impl Iterator<Item = io::Result<String>> {
    let mut next = move || {
        let mut line = Vec::new();
        let length = input.by_ref().take(longest as u64).read_until(b'\n', &mut line)?;
        if line.pop_if(|last| *last == b'\n').is_none() && length == longest {
            input.skip_until(b'\n')?;
        }
        Ok((length > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
    };
    std::iter::from_fn(move || next().transpose())
}
