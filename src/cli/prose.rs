//! Sentences that fit the terminal.

use textwrap::{Options, WordSeparator, WordSplitter};

/// Wider lines are hard to read, and a pipe has no width.
const WIDEST: usize = 100;

/// Starts with `first`, goes on with `indent`, and ends in a line feed. No move or other word is ever split.
pub fn wrapped(text: &str, first: &str, indent: &str) -> String {
    let width =
        console::Term::stdout().size_checked().map_or(WIDEST, |(_, columns)| WIDEST.min(columns.into()));
    let options = Options::new(width)
        .initial_indent(first)
        .subsequent_indent(indent)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options) + "\n"
}
