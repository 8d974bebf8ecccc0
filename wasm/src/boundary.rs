//! What crosses to and from JavaScript: plain data, errors, and the calls that the host answers.

use std::fmt::Display;

use js_sys::JSON;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use waystone::ptn::PtnError;
use waystone::{GameError, GameErrorKind, Network, RulesError, SettingError, Stop};

#[wasm_bindgen(raw_module = "./boundary.js")]
extern "C" {
    type WaystoneError;

    #[wasm_bindgen(constructor)]
    fn new(code: &str, message: &str) -> WaystoneError;

    #[wasm_bindgen(catch, js_name = toJson)]
    fn to_json(value: &JsValue) -> Result<String, JsValue>;

    #[wasm_bindgen(js_name = recordPanic)]
    pub fn record_panic(message: &str);

    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;

    #[wasm_bindgen(catch, js_name = readNetwork)]
    fn read_network(size: u8) -> Result<Vec<u8>, js_sys::Error>;

    #[wasm_bindgen(catch, js_name = readTheory)]
    fn read_theory(name: &str) -> Result<Vec<u8>, js_sys::Error>;
}

/// Thrown as a `WaystoneError`.
pub struct Failure {
    code: &'static str,
    message: String,
}

impl Failure {
    pub fn new(code: &'static str, cause: impl Display) -> Self {
        Self { code, message: cause.to_string() }
    }

    pub fn argument(cause: impl Display) -> Self {
        Self::new("argument", cause)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        WaystoneError::new(failure.code, &failure.message).into()
    }
}

impl From<GameError> for Failure {
    fn from(error: GameError) -> Self {
        let code = match error.kind() {
            GameErrorKind::Rules(_) => "rules",
            GameErrorKind::Spelling(_) => "spelling",
            GameErrorKind::Illegal(..) => "illegal",
            _ => "position",
        };
        Self::new(code, error)
    }
}

impl From<RulesError> for Failure {
    fn from(error: RulesError) -> Self {
        Self::new("rules", error)
    }
}

impl From<PtnError> for Failure {
    fn from(error: PtnError) -> Self {
        Self::new("ptn", error)
    }
}

impl From<SettingError> for Failure {
    fn from(error: SettingError) -> Self {
        Self::argument(error)
    }
}

/// `undefined` reads as an empty object.
pub fn read<T: DeserializeOwned>(value: &JsValue) -> Result<T, Failure> {
    let text = to_json(value).map_err(|_| Failure::argument("expected plain data"))?;
    serde_json::from_str(&text).map_err(misread)
}

/// The place in the JSON means nothing to a caller who gave an object.
fn misread(error: serde_json::Error) -> Failure {
    let (message, place) = (error.to_string(), format!(" at line 1 column {}", error.column()));
    Failure::argument(message.strip_suffix(&place).unwrap_or(&message))
}

pub fn write(value: &impl Serialize) -> JsValue {
    JSON::parse(&serde_json::to_string(value).expect("plain data")).expect("valid JSON")
}

pub fn spelled<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

/// Komi is in flats for JavaScript, and in half flats for the core.
pub fn half_komi(komi: f64) -> Result<i64, Failure> {
    if (komi * 2.0).fract() == 0.0 {
        Ok((komi * 2.0) as i64)
    } else {
        Err(Failure::new("rules", format_args!("komi goes in steps of 0.5, and cannot be {komi}")))
    }
}

/// Stops when the host says so.
pub fn stop() -> Stop {
    Stop::polling(is_stopped)
}

pub fn fetch_theory(name: &str) -> Result<Vec<u8>, String> {
    read_theory(name).map_err(|error| error.message().into())
}

pub fn fetch_network(size: u8) -> Result<Network, String> {
    let fetched = read_network(size).map_err(|error| String::from(error.message()));
    let network = fetched.and_then(|bytes| Network::from_bytes(&bytes).map_err(|error| error.to_string()));
    let fitting = network.and_then(|network| match network.size() {
        other if other != size => Err(format!("the file is for {other}x{other}")),
        _ => Ok(network),
    });
    fitting.map_err(|cause| format!("cannot load the {size}x{size} network: {cause}"))
}
