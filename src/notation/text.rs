//! Bytes as editors really save them, to text whose lines end in `\n`.

use std::io::{self, BufReader, Read, Take};

use super::encodings::{self, Transcoder};

const CHUNK_BYTES: u64 = 1 << 16;

/// Decodes a stream piece by piece.
pub struct Decoder<R> {
    /// Buffered, since a read of a few bytes can lose the end of the last character.
    source: BufReader<Transcoder<Take<R>>>,
    /// Why the start of the stream could not be read.
    failure: Option<io::Error>,
    /// Bytes read but not decoded: the start of a character that the last chunk cut.
    bytes: Vec<u8>,
    /// Carriage returns that are line ends unless a line feed follows.
    returns: usize,
}

impl<R: Read> Decoder<R> {
    pub fn new(mut source: R) -> Self {
        let mut start = Vec::new();
        let failure = source.by_ref().take(CHUNK_BYTES).read_to_end(&mut start).err();
        // A terminal would wait for a second end of input.
        let rest = source.take(if (start.len() as u64) < CHUNK_BYTES { 0 } else { u64::MAX });
        let source = encodings::transcoder(start, rest);
        Self { source: BufReader::new(source), failure, bytes: Vec::new(), returns: 0 }
    }

    /// Appends some more text, and tells whether the stream may have more still.
    pub fn read_more(&mut self, text: &mut String) -> io::Result<bool> {
        self.failure.take().map_or(Ok(()), Err)?;
        let mut bytes = std::mem::take(&mut self.bytes);
        let last = (self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes)? as u64) < CHUNK_BYTES;
        self.bytes = bytes.split_off(if last { bytes.len() } else { last_boundary(&bytes) });
        for chunk in bytes.utf8_chunks() {
            let legacy = encodings::legacy(chunk.invalid());
            chunk.valid().chars().chain(legacy.chars()).for_each(|c| self.push(c, text));
        }
        if last {
            text.extend(std::iter::repeat_n('\n', std::mem::take(&mut self.returns)));
        }
        Ok(!last)
    }

    fn push(&mut self, c: char, text: &mut String) {
        match c {
            '\u{feff}' => {}
            // A file converted twice ends its lines in CR CR LF.
            '\r' if self.returns < 2 => self.returns += 1,
            '\r' => text.push('\n'),
            _ => {
                let returns = std::mem::take(&mut self.returns);
                text.extend(std::iter::repeat_n('\n', if c == '\n' { 0 } else { returns }));
                text.push(c);
            }
        }
    }
}

/// Decodes a whole file.
pub fn decode(bytes: &[u8]) -> String {
    let (mut decoder, mut text) = (Decoder::new(bytes), String::new());
    while matches!(decoder.read_more(&mut text), Ok(true)) {}
    text
}

/// A length at which `bytes` can be cut without cutting a UTF-8 character.
fn last_boundary(bytes: &[u8]) -> usize {
    (bytes.len().saturating_sub(3)..bytes.len()).rfind(|&index| bytes[index] >= 0xc0).unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text_across_chunks() {
        let text = "Zoë “won” €1\n".repeat(12_000);
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>();
        let windows = encoding_rs::WINDOWS_1252.encode(&text).0.into_owned();
        for bytes in [little(&marked), little(&text), big(&marked), big(&text), windows, marked.into_bytes()]
        {
            assert!(decode(&bytes) == text);
        }
    }

    #[test]
    fn files_joined_from_two_encodings_read_whole() {
        assert_eq!(decode(b"\xef\xbb\xbfZo\xc3\xab \xbd Zo\xeb \xef\xbb\xbf\xe2\x82\xac"), "Zoë ½ Zoë €");
    }

    #[test]
    fn utf16_that_is_cut_off_ends_in_one_replacement_character() {
        for length in 1..40 {
            let bytes = [b"\xff\xfe", &b"a\0".repeat(length)[..], b"b"].concat();
            assert_eq!(decode(&bytes), "a".repeat(length) + "\u{fffd}");
        }
    }

    #[test]
    fn every_line_ending_becomes_a_line_feed() {
        assert_eq!(decode(b"a\rb\r\nc\r\r\nd\r\r\re\n\nf\r"), "a\nb\nc\nd\n\n\ne\n\nf\n");
    }
}
