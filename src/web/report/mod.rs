//! Reviewed games as one self-contained page: the Review view without the engine, and the games as data.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;

use super::assets::report_files;
use crate::calls::{GameData, ReviewData, title};
use crate::game::Game;
use crate::notation::printable;
use crate::notation::ptn::PtnGame;
use crate::review::Review;

const ESCAPED_IN_ADDRESS: &AsciiSet = &CONTROLS.add(b'%').add(b'#');

/// Writes the page game by game, so that none stays in memory.
pub struct Report<'a>(&'a mut dyn Write);

#[derive(Serialize)]
struct Reviewed {
    game: GameData,
    review: ReviewData,
}

impl<'a> Report<'a> {
    pub fn begin(output: &'a mut dyn Write) -> io::Result<Self> {
        let (mut style, mut modules) = (String::new(), serde_json::Map::new());
        for (folder, name, text) in report_files() {
            if name.ends_with(".css") {
                style += text;
            } else if name.ends_with(".js") {
                // A module at a `data:` address has no folder, so it finds the others through the import map.
                let text = (text.replace(r#" from "../"#, r#" from "waystone/"#))
                    .replace(r#" from "./"#, &format!(r#" from "waystone/{folder}/"#));
                let address =
                    format!("data:text/javascript,{}", utf8_percent_encode(&text, ESCAPED_IN_ADDRESS));
                modules.insert(format!("waystone/{folder}/{name}"), address.into());
            }
        }
        let map = inert(&json!({ "imports": modules }))?;
        let files = format!("<style>\n{style}</style>\n<script type=\"importmap\">{map}</script>");
        output.write_all(include_str!("report.html").replace("<!-- files -->", &files).as_bytes())?;
        Ok(Self(output))
    }

    pub fn add_game(&mut self, record: &PtnGame, game: &Game, review: &Review) -> io::Result<()> {
        let data = Reviewed { game: GameData::new(record.clone(), game), review: ReviewData::new(review) };
        self.add(&format!("{}\n{}", inert(&json!({ "title": title(record, game) }))?, inert(&data)?))
    }

    /// Keeps the place of a game that could not be reviewed, with the reason.
    pub fn add_broken(&mut self, note: &str) -> io::Result<()> {
        self.add(&inert(&json!({ "error": note }))?)
    }

    pub fn end(self) -> io::Result<()> {
        writeln!(self.0, "</html>")
    }

    fn add(&mut self, lines: &str) -> io::Result<()> {
        writeln!(self.0, "<script type=\"text/plain\" class=\"game\">{lines}</script>")
    }
}

/// JSON without a `<`, so that no name or comment can end its element or open another.
fn inert(value: &impl Serialize) -> io::Result<String> {
    Ok(printable(&serde_json::to_string(value)?).replace('<', "\\u003c"))
}
