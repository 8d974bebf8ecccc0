//! Takes a line apart, and leaves the spaces inside its parts alone.

/// Splits off the first word. Both parts come back trimmed.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The text before and after the first word that equals `keyword`, trimmed.
pub fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        if word == keyword {
            return (text[..text.trim_end().len() - rest.trim().len()].trim(), after);
        }
        rest = after;
    }
    (text.trim(), "")
}
