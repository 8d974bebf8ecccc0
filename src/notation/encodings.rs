//! The encodings that are read besides UTF-8.
//!
//! `encoding_rs_io` finds the encoding and transcodes. Two kinds of file that it would garble have
//! always been read, so they keep a rule each: UTF-16 without a byte order mark, and Windows-1252,
//! even where it is joined to UTF-8.

use std::borrow::Cow;
use std::io::{Chain, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub type Transcoder<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>;

/// Turns UTF-16 into UTF-8, and passes anything else on.
pub fn transcoder<R: Read>(start: Vec<u8>, rest: R) -> Transcoder<R> {
    DecodeReaderBytesBuilder::new()
        .encoding(unmarked_utf16(&start))
        .bom_override(true)
        .utf8_passthru(true)
        .build(Cursor::new(start).chain(rest))
}

/// Reads bytes that are not UTF-8.
pub fn legacy(bytes: &[u8]) -> Cow<'_, str> {
    WINDOWS_1252.decode_without_bom_handling(bytes).0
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
