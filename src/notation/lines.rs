//! A file's lines as text. `encoding_rs_io` follows a byte order mark, and `chardetng` names any other encoding.

use std::io::{self, BufRead, BufReader, Read};

/// Of one line, and of one game.
pub const MAX_MEGABYTES: usize = 16;

/// Each line keeps its end, as `\n`. Lines are decoded one by one, since files get joined.
pub struct Lines<R> {
    #[cfg(not(feature = "unstable-utf8-only"))]
    source: BufReader<encoding_rs_io::DecodeReaderBytes<BufReader<R>, Vec<u8>>>,
    #[cfg(feature = "unstable-utf8-only")]
    source: BufReader<R>,
    /// It has heard every line so far that is not UTF-8.
    #[cfg(not(feature = "unstable-utf8-only"))]
    detector: Option<Box<chardetng::EncodingDetector>>,
    is_utf16: bool,
    count: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        let mut source = BufReader::new(source);
        let is_utf16 = matches!(source.fill_buf(), Ok([0xff, 0xfe, ..] | [0xfe, 0xff, ..]));
        #[cfg(not(feature = "unstable-utf8-only"))]
        let source =
            BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source));
        Self {
            source,
            #[cfg(not(feature = "unstable-utf8-only"))]
            detector: None,
            is_utf16,
            count: 0,
        }
    }

    fn decode(&mut self, bytes: Vec<u8>) -> Result<String, String> {
        if bytes.len() > MAX_MEGABYTES << 20 {
            return Err(format!("is longer than the limit of {MAX_MEGABYTES} MB"));
        } else if self.count <= 2 && bytes.contains(&0) {
            return Err(
                "is not text, or is UTF-16 without a byte order mark; save the file as UTF-8".to_owned()
            );
        }
        let mut line = String::from_utf8(bytes).or_else(|error| self.legacy(error.as_bytes()))?;
        if self.is_utf16 && line.contains(char::REPLACEMENT_CHARACTER) {
            return Err("is damaged UTF-16".to_owned());
        }
        line.retain(|c| c != '\u{feff}');
        if line.contains('\r') {
            // A file converted twice ends its lines in CR CR LF.
            line = line.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(line)
    }

    /// A game has too few letters for any guess but Windows-1252 to be trusted.
    #[cfg(not(feature = "unstable-utf8-only"))]
    fn legacy(&mut self, bytes: &[u8]) -> Result<String, String> {
        use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
        let detector =
            self.detector.get_or_insert_with(|| EncodingDetector::new(Iso2022JpDetection::Deny).into());
        detector.feed(bytes, false);
        // A Western domain tells it which encoding to expect.
        match detector.guess(Some(b"de"), Utf8Detection::Deny) {
            guess if guess == encoding_rs::WINDOWS_1252 => Ok(guess.decode(bytes).0.into_owned()),
            guess => {
                Err(format!("seems to be in {}, which is not read; save the file as UTF-8", guess.name()))
            }
        }
    }

    #[cfg(feature = "unstable-utf8-only")]
    fn legacy(&mut self, _: &[u8]) -> Result<String, String> {
        Err("is not UTF-8; save the file as UTF-8".to_owned())
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<io::Result<String>> {
        let mut bytes = Vec::new();
        self.count += 1;
        let count = self.count;
        let refusal = |cause| io::Error::new(io::ErrorKind::InvalidData, format!("line {count} {cause}"));
        match (&mut self.source).take((MAX_MEGABYTES as u64) << 20 | 1).read_until(b'\n', &mut bytes) {
            Ok(0) => None,
            read => Some(read.and_then(|_| self.decode(bytes).map_err(refusal))),
        }
    }
}

/// Decodes a whole file.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    Lines::new(bytes).collect()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::decode;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let text =
            "1. a1\n".repeat(3000) + "Zoë “won” €1\n\n{naïve}\n1. a1 {“x”}\n©®\nÉric, Søren, Größe\n½-½\n";
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let plain = text.replace('\n', end);
            let marked = format!("\u{feff}{plain}");
            let windows = WINDOWS_1252.encode(&plain).0.into_owned();
            for bytes in
                [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), windows, marked.into()]
            {
                assert!(decode(&bytes).unwrap() == text, "{end:?}");
            }
        }
        assert_eq!(decode(b"Zo\xeb\n\xef\xbb\xbfZo\xc3\xab").unwrap(), "Zoë\nZoë");
    }

    #[test]
    fn what_would_be_garbled_is_refused() {
        let cases = [
            (utf16("1. a1", u16::to_le_bytes), "line 1 is not text"),
            (b"\xff\xfea\0\n\0b".to_vec(), "line 2 is damaged UTF-16"),
            (WINDOWS_1251.encode("a1\n{хороший ход}").0.into(), "line 2 seems to be in windows-1251"),
            (SHIFT_JIS.encode("{いい手です}").0.into(), "Shift_JIS"),
            (GBK.encode("{这是一步好棋}").0.into(), "GBK"),
        ];
        for (bytes, cause) in cases {
            let error = decode(&bytes).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
