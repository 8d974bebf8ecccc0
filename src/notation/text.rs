//! Bytes as editors really save them, to text whose lines end in `\n`.
//!
//! `encoding_rs_io` finds the encoding and transcodes. Two kinds of file that it would garble have
//! always been read, so they keep a rule each: UTF-16 without a byte order mark, and Windows-1252,
//! even where it is joined to UTF-8.

use std::io::{self, BufReader, Chain, Cursor, Read, Take};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const CHUNK_BYTES: u64 = 1 << 16;

type Rewound<R> = Chain<Cursor<Vec<u8>>, Take<R>>;

/// Decodes a stream piece by piece.
pub struct Decoder<R> {
    /// Buffered, since a read of a few bytes can lose the end of the last character.
    source: BufReader<DecodeReaderBytes<Rewound<R>, Vec<u8>>>,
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
        let source = DecodeReaderBytesBuilder::new()
            .encoding(unmarked_utf16(&start))
            .bom_override(true)
            .utf8_passthru(true)
            .build(Cursor::new(start).chain(rest));
        Self { source: BufReader::new(source), failure, bytes: Vec::new(), returns: 0 }
    }

    /// Appends some more text, and tells whether the stream may have more still.
    pub fn read_more(&mut self, text: &mut String) -> io::Result<bool> {
        self.failure.take().map_or(Ok(()), Err)?;
        let mut bytes = std::mem::take(&mut self.bytes);
        let last = (self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes)? as u64) < CHUNK_BYTES;
        self.bytes = bytes.split_off(if last { bytes.len() } else { last_boundary(&bytes) });
        for chunk in bytes.utf8_chunks() {
            let legacy = WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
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

/// Tak's notation is ASCII, so in UTF-16 every other byte is zero.
fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    let zeros =
        |side: usize| start.chunks_exact(2).filter(|pair| pair[side] == 0 && pair[1 - side] != 0).count();
    [(UTF_16LE, 1), (UTF_16BE, 0)]
        .into_iter()
        .find(|&(_, side)| 4 * zeros(side) > start.len())
        .map(|found| found.0)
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
