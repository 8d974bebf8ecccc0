//! Moves, taken apart and put together.

use wasm_bindgen::prelude::*;
use waystone::json::package::MoveParts as Parts;
use waystone::{Move, MoveParts, Square};

use crate::boundary::{Failure, read, write};

pub fn square(name: &str) -> Result<Square, Failure> {
    name.parse().map_err(|error| Failure::new("spelling", error))
}

pub fn parse(text: &str) -> Result<Move, Failure> {
    text.parse().map_err(|error| Failure::new("spelling", error))
}

/// Takes a move in PTN apart.
#[wasm_bindgen(js_name = parseMove, unchecked_return_type = "import('./types.js').MoveParts")]
pub fn parse_move(text: &str) -> Result<JsValue, Failure> {
    Ok(write(&match parse(text)?.parts() {
        MoveParts::Place { square, kind } => Parts::Place { square: square.to_string(), kind },
        MoveParts::Spread { from, direction, drops } => {
            Parts::Spread { square: from.to_string(), direction, drops }
        }
    }))
}

/// Spells a move in the shortest PTN.
#[wasm_bindgen(js_name = formatMove)]
pub fn format_move(
    #[wasm_bindgen(unchecked_param_type = "import('./types.js').MoveParts")] parts: &JsValue,
) -> Result<String, Failure> {
    let mv = match read(parts)? {
        Parts::Place { square: name, kind } => Move::place(square(&name)?, kind),
        Parts::Spread { square: name, direction, drops } => {
            Move::from_drops(square(&name)?, direction, &drops)
                .ok_or_else(|| Failure::argument(format_args!("no spread has the drops {drops:?}")))?
        }
    };
    Ok(mv.to_string())
}
