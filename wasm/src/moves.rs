//! Moves, taken apart and put together.

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use waystone::{Direction, Kind, Move, MoveParts, Square};

use crate::boundary::{Failure, read, write};

#[derive(Deserialize, Serialize)]
#[serde(remote = "Kind", rename_all = "lowercase")]
pub enum KindName {
    Flat,
    Wall,
    Cap,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Direction", rename_all = "lowercase")]
enum DirectionName {
    Up,
    Down,
    Right,
    Left,
}

#[derive(Deserialize, Serialize)]
struct NamedKind(#[serde(with = "KindName")] Kind);

#[derive(Deserialize, Serialize)]
struct NamedDirection(#[serde(with = "DirectionName")] Direction);

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Type {
    Place,
    Spread,
}

/// Not a tagged enum, whose reader would add kilobytes to the module.
#[derive(Deserialize, Serialize)]
struct Parts {
    r#type: Type,
    square: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<NamedKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<NamedDirection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drops: Option<Vec<u8>>,
}

pub fn square(name: &str) -> Result<Square, Failure> {
    name.parse().map_err(|error| Failure::new("spelling", error))
}

pub fn parse(text: &str) -> Result<Move, Failure> {
    text.parse().map_err(|error| Failure::new("spelling", error))
}

/// Takes a move in PTN apart.
#[wasm_bindgen(js_name = parseMove, unchecked_return_type = "import('./types.js').MoveParts")]
pub fn parse_move(text: &str) -> Result<JsValue, Failure> {
    let (r#type, square, kind, direction, drops) = match parse(text)?.parts() {
        MoveParts::Place { square, kind } => (Type::Place, square, Some(NamedKind(kind)), None, None),
        MoveParts::Spread { from, direction, drops } => {
            (Type::Spread, from, None, Some(NamedDirection(direction)), Some(drops))
        }
    };
    Ok(write(&Parts { r#type, square: square.to_string(), kind, direction, drops }))
}

/// Spells a move in the shortest PTN.
#[wasm_bindgen(js_name = formatMove)]
pub fn format_move(
    #[wasm_bindgen(unchecked_param_type = "import('./types.js').MoveParts")] parts: &JsValue,
) -> Result<String, Failure> {
    let parts: Parts = read(parts)?;
    let square = square(&parts.square)?;
    let mv = match (parts.r#type, parts.kind, parts.direction, parts.drops) {
        (Type::Place, Some(kind), ..) => Move::place(square, kind.0),
        (Type::Spread, _, Some(direction), Some(drops)) => Move::from_drops(square, direction.0, &drops)
            .ok_or_else(|| Failure::argument(format_args!("no spread has the drops {drops:?}")))?,
        (Type::Place, ..) => return Err(Failure::argument("a placement needs a `kind`")),
        (Type::Spread, ..) => return Err(Failure::argument("a spread needs a `direction` and `drops`")),
    };
    Ok(mv.to_string())
}
