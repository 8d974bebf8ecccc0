//! Waystone's bindings for JavaScript. The data that crosses is the core's, in `waystone::json`.
//!
//! Everything here is synchronous. The scripts in `js/` put the searches in a worker.

mod boundary;
mod game;
mod moves;
mod ptn;
mod searcher;
mod tei;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start, private)]
fn start() {
    // A panic traps, and the trap does not carry its message.
    std::panic::set_hook(Box::new(|panic| boundary::record_panic(&panic.to_string())));
    waystone::calls::set_theory_source(boundary::fetch_theory);
}
