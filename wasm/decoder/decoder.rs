//! The core's decoding as a module of its own, since few files need its 170 kB of tables.

#[path = "../../src/notation/lines.rs"]
mod lines;

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen]
pub fn decode(file: &[u8]) -> Result<String, JsError> {
    Ok(lines::decode(file)?)
}
