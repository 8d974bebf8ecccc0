//! WebAssembly reads only UTF-8. Its hosts decode text themselves, and the tables of `encoding_rs`
//! would add 150 kB to the download.

use std::borrow::Cow;
use std::io::{Chain, Cursor, Read};

pub type Transcoder<R> = Chain<Cursor<Vec<u8>>, R>;

pub fn transcoder<R: Read>(start: Vec<u8>, rest: R) -> Transcoder<R> {
    Cursor::new(start).chain(rest)
}

pub fn legacy(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}
