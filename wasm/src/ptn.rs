//! Games as PTN, with their tags, comments and branches.

use js_sys::Function;
use wasm_bindgen::prelude::*;
use waystone::json::package::{ReadOptions, Variation};
use waystone::{InputOptions, Move, ptn};

use crate::boundary::{Failure, half_komi, read, write};
use crate::game::Game;
use crate::moves;

/// Reads PTN, lines of TPS, links that carry a game, or the moves of the playtak.com server.
/// A broken game throws, unless `onBroken` is there to take its error.
#[wasm_bindgen(js_name = readGames)]
pub fn read_games(
    text: &str,
    #[wasm_bindgen(unchecked_optional_param_type = "import('./types.js').ReadOptions")] options: &JsValue,
    #[wasm_bindgen(js_name = onBroken, unchecked_optional_param_type = "(error: Error) => void")]
    on_broken: Option<Function>,
) -> Result<Vec<PtnGame>, JsValue> {
    let ReadOptions { size, komi } = read(options)?;
    let mut options = InputOptions::default();
    (options.size, options.half_komi) = (size, komi.map(half_komi).transpose()?);
    let mut records = Vec::new();
    for game in waystone::read_games(text.as_bytes(), options) {
        match (game.map_err(|broken| JsValue::from(Failure::from(broken.error))), &on_broken) {
            (Ok(game), _) => records.push(PtnGame(game.record)),
            (Err(error), Some(on_broken)) => drop(on_broken.call1(&JsValue::UNDEFINED, &error)?),
            (Err(error), None) => return Err(error),
        }
    }
    Ok(records)
}

/// A game as PTN has it. `readGames` and `Game.toPtn` make one. Plies count from the empty board.
#[wasm_bindgen]
pub struct PtnGame(pub(crate) ptn::PtnGame);

#[wasm_bindgen]
impl PtnGame {
    /// Names and values, in the order of the text.
    #[wasm_bindgen(getter, unchecked_return_type = "[name: string, value: string][]")]
    pub fn tags(&self) -> JsValue {
        write(&self.0.tags.iter().map(|tag| [&tag.name, &tag.value]).collect::<Vec<_>>())
    }

    /// The value of a tag, in any letter case.
    pub fn tag(&self, name: &str) -> Option<String> {
        self.0.tag(name).map(str::to_owned)
    }

    /// Replaces the value of a tag, or adds the tag.
    #[wasm_bindgen(js_name = setTag)]
    pub fn set_tag(&mut self, name: &str, value: &str) {
        self.0.set_tag(name, value);
    }

    /// The game as it was played.
    #[wasm_bindgen(getter, unchecked_return_type = "import('./types.js').Variation")]
    pub fn main(&self) -> JsValue {
        write(&Variation::new(None, self.0.first_ply(), self.0.main.clone()))
    }

    /// The alternatives, each after the line that it leaves.
    #[wasm_bindgen(getter, unchecked_return_type = "import('./types.js').Variation[]")]
    pub fn branches(&self) -> JsValue {
        let branches = self.0.branches.iter().cloned();
        let lines =
            branches.map(|branch| Variation::new(Some(branch.label), branch.first_ply, branch.variation));
        write(&lines.collect::<Vec<_>>())
    }

    /// Adds a comment after a ply of the main line, or of the branch with this label.
    #[wasm_bindgen(js_name = addComment)]
    pub fn add_comment(&mut self, ply: u32, text: String, branch: Option<String>) -> Result<(), Failure> {
        let line = match branch {
            None => Some((self.0.first_ply(), &mut self.0.main)),
            Some(label) => (self.0.branches.iter_mut().find(|branch| branch.label == label))
                .map(|branch| (branch.first_ply, &mut branch.variation)),
        };
        let found = line.and_then(|(first, line)| line.plies.get_mut(ply.checked_sub(first)? as usize));
        found.ok_or_else(|| no_such_ply(ply))?.comments.push(text);
        Ok(())
    }

    /// Adds legal moves as an alternative to a ply of the main line, or of the branch `parent`. Returns their label.
    #[wasm_bindgen(js_name = addBranch)]
    pub fn add_branch(
        &mut self,
        ply: u32,
        moves: Vec<String>,
        parent: Option<String>,
    ) -> Result<String, Failure> {
        let moves = moves.iter().map(|text| moves::parse(text)).collect::<Result<Vec<Move>, _>>()?;
        if moves.is_empty() {
            return Err(Failure::argument("a branch needs a move"));
        }
        let added = self.0.add_branch(parent.as_deref(), ply, moves.into_iter().collect());
        let label = added.ok_or_else(|| no_such_ply(ply))?.label.clone();
        if let Err(error) = waystone::Game::from_ptn_branch(&self.0, &label) {
            self.0.branches.pop();
            return Err(error.into());
        }
        Ok(label)
    }

    /// The game at the end of the main line, or of the branch with this label.
    #[wasm_bindgen(js_name = toGame)]
    pub fn to_game(&self, branch: Option<String>) -> Result<Game, Failure> {
        Ok(Game(match branch {
            Some(label) => waystone::Game::from_ptn_branch(&self.0, &label)?,
            None => waystone::Game::from_ptn(&self.0)?,
        }))
    }

    /// The text, as PTN Ninja reads it.
    #[wasm_bindgen(js_name = toString)]
    pub fn to_text(&self) -> String {
        self.0.to_string()
    }
}

#[wasm_bindgen]
impl Game {
    /// A record of the game, to add tags, comments and branches to, or to write out.
    #[wasm_bindgen(js_name = toPtn)]
    pub fn to_ptn(&self) -> PtnGame {
        PtnGame(self.0.to_ptn())
    }
}

fn no_such_ply(ply: u32) -> Failure {
    Failure::argument(format_args!("that line has no ply {ply}"))
}
