//! The play page's files.

use std::borrow::Cow;

use crate::engine::Engine;
use crate::web::board;

/// The media type and the text at this path.
pub fn file(path: &str, level: Option<u8>) -> Option<(&'static str, Cow<'static, str>)> {
    let (media_type, text) = match path {
        "/" => {
            let level = level.unwrap_or(Engine::FULL_SKILL).to_string();
            let page = include_str!("../assets/play/index.html").replace("{level}", &level);
            return Some(("text/html", page.into()));
        }
        "/board.css" => ("text/css", board::STYLE),
        "/board.js" => ("text/javascript", board::SCRIPT),
        "/play.css" => ("text/css", include_str!("../assets/play/play.css")),
        "/play.js" => ("text/javascript", include_str!("../assets/play/play.js")),
        "/server.js" => ("text/javascript", include_str!("../assets/play/server.js")),
        "/spread.js" => ("text/javascript", include_str!("../assets/play/spread.js")),
        "/icon.svg" => ("image/svg+xml", include_str!("../assets/play/icon.svg")),
        _ => return None,
    };
    Some((media_type, text.into()))
}
