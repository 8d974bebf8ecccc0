//! Cuts bytes into lines, in bounded memory.

use std::collections::VecDeque;

/// Only the list of players online, which we do not read, comes near it.
const LONGEST_LINE: usize = 4096;

#[derive(Default)]
pub struct Lines {
    whole: VecDeque<String>,
    partial: Vec<u8>,
}

impl Lines {
    /// Empty and overlong lines are skipped.
    pub fn push(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if byte == b'\n' {
                if (1..=LONGEST_LINE).contains(&self.partial.len()) {
                    self.whole.push_back(String::from_utf8_lossy(&self.partial).into_owned());
                }
                self.partial.clear();
            } else if self.partial.len() <= LONGEST_LINE {
                self.partial.push(byte);
            }
        }
    }

    pub fn pop(&mut self) -> Option<String> {
        self.whole.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::{LONGEST_LINE, Lines};

    #[test]
    fn no_part_of_an_overlong_line_becomes_a_line() {
        let mut lines = Lines::default();
        for piece in [&b"O"[..], b"K\n\n", &[b'x'; 3 * LONGEST_LINE], b"Game#1 Over R-0\nNOK\nhalf"] {
            lines.push(piece);
            assert!(lines.partial.len() <= LONGEST_LINE + 1);
        }
        assert_eq!(Vec::from(lines.whole), ["OK", "NOK"]);
    }
}
