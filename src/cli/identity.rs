//! The fields by which a JSON object says which game it is about.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::input::Loaded;
use crate::notation::write_komi;

#[derive(Serialize)]
struct Identified<T> {
    #[serde(flatten)]
    identity: Map<String, Value>,
    #[serde(flatten)]
    findings: T,
}

/// `findings` with the identity of their game in front. A field that both have is the findings'.
pub fn identified<T: Serialize>(loaded: &Loaded, findings: T) -> Result<impl Serialize + use<T>> {
    let result = loaded.result.map(|result| result.to_string());
    let mut identity: Map<String, Value> = serde_json::from_value(json!({
        "file": loaded.file.as_ref().map(|file| file.to_string_lossy()),
        "game": loaded.number,
        "players": loaded.record.players(),
        // An object about one position has its own `result`, so the game's has a second name.
        "result": result,
        "game_result": result,
        "komi": write_komi(loaded.game.rules().half_komi()).parse::<serde_json::Number>()?,
        "komi_inferred": loaded.is_komi_inferred,
    }))?;
    let own = serde_json::to_value(&findings)?;
    identity.retain(|name, _| own.get(name).is_none());
    Ok(Identified { identity, findings })
}
