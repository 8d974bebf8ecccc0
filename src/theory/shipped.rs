//! The theory in `theory/`. A native program holds it, and a WebAssembly module fetches each file when it needs it.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::book::{Book, describe};
use crate::board::{Opening, Rules};

/// Gives the bytes of the file of this name, or why it cannot.
pub type Source = fn(&str) -> Result<Vec<u8>, String>;

static SOURCE: OnceLock<Source> = OnceLock::new();

struct File {
    name: &'static str,
    /// The size, the half komi and the opening.
    terms: (i64, i64, Opening),
    bytes: Option<&'static [u8]>,
    book: OnceLock<Book>,
    has_failed: AtomicBool,
}

macro_rules! shipped_file {
    ($name:literal, $terms:expr) => {
        File {
            name: $name,
            terms: $terms,
            #[cfg(target_family = "wasm")]
            bytes: None,
            #[cfg(not(target_family = "wasm"))]
            bytes: Some(include_bytes!(concat!("../../theory/", $name))),
            book: OnceLock::new(),
            has_failed: AtomicBool::new(false),
        }
    };
}

static FILES: [File; 4] = [
    shipped_file!("6x6-komi2.theory", (6, 4, Opening::Swap)),
    shipped_file!("6x6-komi0.theory", (6, 0, Opening::Swap)),
    shipped_file!("6x6-double-black-stack.theory", (6, 0, Opening::DoubleBlackStack)),
    shipped_file!("5x5-komi2.theory", (5, 4, Opening::Swap)),
];

impl File {
    fn find(rules: &Rules) -> Option<&'static Self> {
        FILES.iter().find(|file| file.rules().with_draw_rule(rules.draw_rule()) == *rules)
    }

    fn rules(&self) -> Rules {
        let (size, half_komi, opening) = self.terms;
        Rules::new(size)
            .and_then(|rules| rules.with_half_komi(half_komi))
            .expect("valid rules")
            .with_opening(opening)
    }

    fn read(&self) -> Result<Book, String> {
        let fetched = || SOURCE.get().ok_or("this build holds none")?(self.name).map(Cow::Owned);
        let book = Book::new(self.bytes.map_or_else(fetched, |bytes| Ok(bytes.into()))?);
        match book.map_err(|error| error.to_string())? {
            book if book.suits(&self.rules()) => Ok(book),
            book => Err(format!("the file is for {}", describe(&book.rules()))),
        }
    }

    fn load(&self) -> Result<&Book, String> {
        if let Some(book) = self.book.get() {
            return Ok(book);
        }
        let book = self.read().map_err(|cause| {
            self.has_failed.store(true, Ordering::Relaxed);
            format!("cannot load the theory of {}: {cause}", describe(&self.rules()))
        })?;
        Ok(self.book.get_or_init(|| book))
    }
}

/// Where a build that holds no theory gets it. Only the first source counts.
pub fn set_source(source: Source) {
    SOURCE.get_or_init(|| source);
}

/// The rules that have theory, those of the main tree first.
pub fn shipped_rules() -> [Rules; 4] {
    FILES.each_ref().map(File::rules)
}

/// For a caller that can report a failed download. Each call tries again.
pub fn load_shipped(rules: &Rules) -> Result<Option<&'static Book>, String> {
    File::find(rules).map(File::load).transpose()
}

/// For play and reviews, which do without a theory that cannot be fetched, and must not wait for it again and again.
pub fn shipped(rules: &Rules) -> Option<&'static Book> {
    let file = File::find(rules)?;
    if file.has_failed.load(Ordering::Relaxed) { file.book.get() } else { file.load().ok() }
}
