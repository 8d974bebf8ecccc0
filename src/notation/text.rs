//! Bytes as editors really save them, to text whose lines end in `\n`.
//!
//! UTF-16 is known by its byte order mark or its zero bytes. Anything else is UTF-8, in which bytes
//! that do not fit are taken for Windows-1252, so files joined from both kinds read well too.

use std::io::{self, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK_BYTES: u64 = 1 << 16;

/// Decodes a stream piece by piece.
pub struct Decoder<R> {
    source: R,
    /// Bytes read but not decoded: the start of a character that the last chunk cut.
    bytes: Vec<u8>,
    utf16: Option<encoding_rs::Decoder>,
    started: bool,
    /// Carriage returns that are line ends unless a line feed follows.
    returns: usize,
}

impl<R: Read> Decoder<R> {
    pub fn new(source: R) -> Self {
        Self { source, bytes: Vec::new(), utf16: None, started: false, returns: 0 }
    }

    /// Appends some more text, and tells whether the stream may have more still.
    pub fn read_more(&mut self, text: &mut String) -> io::Result<bool> {
        let last =
            (self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.bytes)? as u64) < CHUNK_BYTES;
        if !std::mem::replace(&mut self.started, true) {
            self.utf16 = utf16_decoder(&self.bytes);
        }
        let mut decoded = String::with_capacity(2 * self.bytes.len() + 16);
        if let Some(utf16) = &mut self.utf16 {
            let _ = utf16.decode_to_string(&self.bytes, &mut decoded, last);
            self.bytes.clear();
        } else {
            let whole = if last { self.bytes.len() } else { last_boundary(&self.bytes) };
            for chunk in self.bytes[..whole].utf8_chunks() {
                decoded += chunk.valid();
                decoded += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
            }
            self.bytes.drain(..whole);
        }
        for c in decoded.chars() {
            self.push(c, text);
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

fn utf16_decoder(start: &[u8]) -> Option<encoding_rs::Decoder> {
    let mostly_zero = |side: usize| {
        let zeros = start.chunks_exact(2).filter(|pair| pair[side] == 0 && pair[1 - side] != 0).count();
        4 * zeros > start.len()
    };
    let encoding = match start {
        [0xff, 0xfe, ..] => UTF_16LE,
        [0xfe, 0xff, ..] => UTF_16BE,
        _ if mostly_zero(1) => UTF_16LE,
        _ if mostly_zero(0) => UTF_16BE,
        _ => return None,
    };
    Some(encoding.new_decoder_without_bom_handling())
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
    fn every_line_ending_becomes_a_line_feed() {
        assert_eq!(decode(b"a\rb\r\nc\r\r\nd\r\r\re\n\nf\r"), "a\nb\nc\nd\n\n\ne\n\nf\n");
    }
}
