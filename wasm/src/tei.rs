//! The two halves of a TEI session, which live in different workers.

use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use waystone::{Stop, tei};

use crate::boundary::{fetch_network, stop, write};
use crate::searcher::tell;

#[wasm_bindgen(js_name = maxLineBytes)]
pub fn max_line_bytes() -> usize {
    tei::MAX_LINE_BYTES
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Inbox {
    inbox: tei::Inbox,
    /// Of the line that is being obeyed.
    stop: Stop,
}

#[wasm_bindgen]
impl Inbox {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn receive(&mut self, line: &str) {
        self.inbox.receive(line);
    }

    #[wasm_bindgen(js_name = nextLine)]
    pub fn next_line(&mut self) -> Option<String> {
        let (line, stop) = self.inbox.next_line()?;
        self.stop = stop;
        Some(line)
    }

    #[wasm_bindgen(js_name = takeReadies)]
    pub fn take_readies(&mut self) -> usize {
        self.inbox.take_readies()
    }

    pub fn close(&mut self) {
        self.inbox.close();
    }

    #[wasm_bindgen(getter)]
    pub fn stopped(&self) -> bool {
        self.stop.is_stopped()
    }

    #[wasm_bindgen(getter)]
    pub fn listening(&self) -> bool {
        self.inbox.is_listening()
    }

    #[wasm_bindgen(getter)]
    pub fn closed(&self) -> bool {
        self.inbox.is_closed()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BestMove {
    line: String,
    hold_ms: f64,
}

#[wasm_bindgen]
pub struct Interpreter(tei::Interpreter);

#[wasm_bindgen]
impl Interpreter {
    pub fn start() -> Self {
        let mut interpreter = tei::Interpreter::new();
        interpreter.set_network_source(fetch_network);
        Self(interpreter)
    }

    #[wasm_bindgen(unchecked_return_type = "{ line: string, holdMs: number } | null")]
    pub fn obey(&mut self, line: &str, emit: &Function) -> JsValue {
        let best = self.0.obey(line, &stop(), |line| tell(emit, &line.into()));
        write(&best.map(|best| BestMove { line: best.line, hold_ms: best.hold.as_secs_f64() * 1000.0 }))
    }
}
