//! The page's files, built into the program. `wasm/build` copies the same folder into the static site.

use std::borrow::Cow;

use crate::puzzles::SHIPPED_PTN;

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("assets/", $name))),)*] };
}

/// What shows a review without an engine, which is all that the report holds. Styles are in their order.
#[rustfmt::skip]
pub const REVIEW_FILES: &[(&str, &str)] = files![
    "base.css", "layout.css", "board.css", "panel.css", "review.css", "board-input.js", "board.js",
    "commentary.js", "cursor.js", "dom.js", "frames.js", "graph.js", "marks.js", "motion.js",
    "move-list.js", "pieces.js", "place.js", "players.js", "report.js", "review-view.js", "spread.js",
    "table.js", "tools.js", "words.js",
];

#[rustfmt::skip]
const OTHER_FILES: &[(&str, &str)] = files![
    "dialogs.css", "duel.js", "engine.js", "errand.js", "example.js", "exercise.js", "icon.svg",
    "library.js", "live-lines.js", "main.js", "play.css", "play.js", "practice.js", "puzzle-store.js",
    "puzzles.css", "puzzles.js", "reading.js", "review.js", "rules.js", "saved-game.js", "server.js",
    "setup.js", "storage.js", "study.js", "workers.js",
];

/// The media type and the text at this path. `level` is that of a newcomer's first game, in place of the lowest.
pub fn file(path: &str, level: Option<u8>) -> Option<(&'static str, Cow<'static, str>)> {
    let name = path.strip_prefix('/')?;
    match name {
        "" | "index.html" => {
            let settings = format!(r#"data-engine="server" data-level="{}""#, level.unwrap_or(1));
            let page = include_str!("assets/index.html")
                .replace(r#"data-engine="workers" data-level="1""#, &settings);
            return Some(("text/html", page.into()));
        }
        "puzzles.ptn" => return Some(("text/plain", SHIPPED_PTN.into())),
        _ => {}
    }
    let &(_, text) = REVIEW_FILES.iter().chain(OTHER_FILES).find(|&&(known, _)| known == name)?;
    let media_type = match name.rsplit_once('.')?.1 {
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    Some((media_type, text.into()))
}

#[cfg(test)]
mod tests {
    use super::{REVIEW_FILES, file};

    #[test]
    fn every_file_of_the_folder_is_served() {
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/web/assets")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            assert_eq!(file(&format!("/{name}"), None).is_some(), name != "types.js", "{name}");
        }
        assert!(file("/", Some(7)).unwrap().1.contains(r#"data-engine="server" data-level="7""#));
    }

    #[test]
    fn the_review_imports_only_its_own_files() {
        for (name, text) in REVIEW_FILES {
            for line in text.lines().filter(|line| line.starts_with("import ")) {
                let is_held = |(held, _): &(&str, _)| line.ends_with(&format!(r#" from "./{held}";"#));
                assert!(REVIEW_FILES.iter().any(is_held), "{name}: {line}");
            }
        }
    }
}
