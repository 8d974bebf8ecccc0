//! The page's files, built into the program. `wasm/build` copies the same folder into the static site.

use std::borrow::Cow;

use include_dir::{Dir, include_dir};

use crate::puzzles::SHIPPED_PTN;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/assets");

/// What shows a review without an engine, which is all that the report holds. Styles are in their order.
const REPORT_FOLDERS: [&str; 3] = ["common", "board", "review"];

/// The folder, the name and the text of each.
pub fn report_files() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    REPORT_FOLDERS.into_iter().flat_map(|folder| {
        let files = FILES.get_dir(folder).into_iter().flat_map(Dir::files);
        files
            .filter_map(move |file| Some((folder, file.path().file_name()?.to_str()?, file.contents_utf8()?)))
    })
}

/// The media type and the text at this path. `level` is that of a newcomer's first game, in place of the lowest.
pub fn file(path: &str, level: Option<u8>) -> Option<(&'static str, Cow<'static, str>)> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let text = if name == "puzzles.ptn" { SHIPPED_PTN } else { FILES.get_file(name)?.contents_utf8()? };
    Some(match name.rsplit_once('.')?.1 {
        "html" => {
            let settings = format!(r#"data-engine="server" data-level="{}""#, level.unwrap_or(1));
            ("text/html", text.replace(r#"data-engine="workers" data-level="1""#, &settings).into())
        }
        "css" => ("text/css", text.into()),
        "js" => ("text/javascript", text.into()),
        "svg" => ("image/svg+xml", text.into()),
        _ => ("text/plain", text.into()),
    })
}

#[cfg(test)]
mod tests {
    use super::{REPORT_FOLDERS, file, report_files};

    #[test]
    fn the_page_is_told_its_engine_and_level() {
        assert!(file("/", Some(7)).unwrap().1.contains(r#"data-engine="server" data-level="7""#));
    }

    #[test]
    fn the_report_imports_only_its_own_files() {
        assert!(report_files().any(|(_, name, _)| name == "report.js"));
        for (_, name, text) in report_files() {
            for (_, path) in text
                .lines()
                .filter(|line| line.ends_with(';'))
                .filter_map(|line| line.split_once(r#" from "../"#))
            {
                assert!(REPORT_FOLDERS.contains(&path.split('/').next().unwrap()), "{name}: {path}");
            }
        }
    }
}
