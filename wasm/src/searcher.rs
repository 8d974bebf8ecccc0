//! The engine's calls. Each blocks its worker until it is done, or until the host stops it.

use std::time::Duration;

use js_sys::Function;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use waystone::ptn::PtnGame;
use waystone::review::{self, Effort};
use waystone::{
    Call, Clock, Engine, Evaluation, Game, Limits, Network, Stop, Style, TinueQuery, TinueScope, json,
};

use crate::boundary::{Failure, fetch_network, read, stop, write};
use crate::moves;

// As on the command line, for a call that gives no limit.
const SEARCH_MS: u64 = 3_000;
const TINUE_MS: u64 = 10_000;
const FULL_SKILL: u8 = 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct SearchOptions {
    depth: Option<u32>,
    nodes: Option<u64>,
    time_ms: Option<u64>,
    clock_ms: Option<u64>,
    increment_ms: Option<u64>,
    lines: Option<usize>,
    #[serde(default)]
    search_moves: Vec<String>,
    skill: Option<u8>,
    seed: Option<u64>,
    #[serde(default)]
    variety: bool,
    #[serde(default)]
    classic: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scope {
    Position,
    Attacks,
    Defences,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct TinueOptions {
    nodes: Option<u64>,
    time_ms: Option<u64>,
    max_plies: Option<u32>,
    scope: Option<Scope>,
    #[serde(default)]
    proof: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct ReviewOptions {
    nodes: Option<u64>,
    time_ms: Option<u64>,
}

#[derive(Serialize)]
struct Progress {
    done: usize,
    total: usize,
}

#[derive(Serialize)]
struct WithPtn<T> {
    #[serde(flatten)]
    result: T,
    ptn: Option<String>,
}

/// An engine that is made when it is first needed, and that fetches each size's network once.
#[wasm_bindgen]
#[derive(Default)]
pub struct Searcher {
    engine: Option<Engine>,
    loaded_sizes: Vec<u8>,
}

#[wasm_bindgen]
impl Searcher {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = setHash)]
    pub fn set_hash(&mut self, megabytes: &JsValue) -> Result<(), Failure> {
        Ok(self.engine().set_hash_megabytes(read(megabytes)?)?)
    }

    #[wasm_bindgen(js_name = addNetwork)]
    pub fn add_network(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.adopt(Network::from_bytes(bytes).map_err(|error| Failure::new("network", error))?);
        Ok(())
    }

    #[wasm_bindgen(js_name = newGame)]
    pub fn new_game(&mut self) {
        self.engine().new_game();
    }

    pub fn search(&mut self, ptn: &str, options: &JsValue, progress: &Function) -> Result<JsValue, Failure> {
        let (game, options) = (Game::from_ptn(&ptn.parse()?)?, read::<SearchOptions>(options)?);
        let mut limits = Limits::default();
        (limits.depth, limits.nodes) = (options.depth, options.nodes);
        limits.clock = options.clock_ms.map(|remaining| {
            let mut clock = Clock::default();
            clock.remaining = Duration::from_millis(remaining);
            clock.increment = Duration::from_millis(options.increment_ms.unwrap_or(0));
            clock
        });
        let is_endless = limits == Limits::default();
        limits.time = options.time_ms.or(is_endless.then_some(SEARCH_MS)).map(Duration::from_millis);
        for text in &options.search_moves {
            let mv = moves::parse(text)?;
            game.check(mv)
                .map_err(|cause| Failure::new("illegal", format_args!("{mv} is illegal: {cause}")))?;
            limits.search_moves.push(mv);
        }
        let engine = if options.classic { self.engine() } else { self.engine_for(game.rules().size())? };
        engine.set_evaluation(if options.classic { Evaluation::Classic } else { Evaluation::Network });
        engine.set_seed(options.seed);
        let style = Style::default().with_variety(options.variety).with_lines(options.lines.unwrap_or(1))?;
        let style = style.with_skill(options.skill.unwrap_or(FULL_SKILL))?;
        let described = |report: &_| write(&json::Analysis::new(&game, report));
        Ok(described(
            &engine.search_with(style, &game, &limits, &stop(), |report| tell(progress, &described(report))),
        ))
    }

    #[wasm_bindgen(js_name = solveTinue)]
    pub fn solve_tinue(&mut self, ptn: &str, options: &JsValue) -> Result<JsValue, Failure> {
        let (game, options) = (Game::from_ptn(&ptn.parse()?)?, read::<TinueOptions>(options)?);
        let mut query = TinueQuery::default();
        (query.nodes, query.max_plies, query.proof) = (options.nodes, options.max_plies, options.proof);
        query.time =
            options.time_ms.or(options.nodes.is_none().then_some(TINUE_MS)).map(Duration::from_millis);
        query.scope = match options.scope {
            None | Some(Scope::Position) => TinueScope::Position,
            Some(Scope::Attacks) => TinueScope::Attacks,
            Some(Scope::Defences) => TinueScope::Defences,
        };
        let report = self.engine().solve_tinue(&game, &query, &stop());
        let ptn = report.proof.as_ref().map(|proof| proof.to_ptn().to_string());
        Ok(write(&WithPtn { result: json::Tinue::new(&game, &report), ptn }))
    }

    pub fn review(&mut self, ptn: &str, options: &JsValue, progress: &Function) -> Result<JsValue, Failure> {
        let mut record: PtnGame = ptn.parse()?;
        let game = Game::from_ptn(&record)?;
        let effort = match read(options)? {
            ReviewOptions { nodes: None, time_ms: None } => Effort::default(),
            ReviewOptions { nodes: Some(nodes), time_ms: None } => Effort::Nodes(nodes),
            ReviewOptions { nodes: None, time_ms: Some(time) } => Effort::Time(Duration::from_millis(time)),
            _ => return Err(Failure::argument("a review takes `nodes` or `timeMs`, not both")),
        };
        let engine = self.engine_for(game.rules().size())?;
        engine.set_evaluation(Evaluation::Network);
        let review = engine.review(&game, effort, &stop(), |step| {
            tell(progress, &write(&Progress { done: step.done, total: step.total }));
        });
        let review = review.ok_or_else(|| Failure::new("stopped", "the review was stopped"))?;
        review.annotate(&mut record);
        Ok(write(&WithPtn { result: review::Json::new(&review), ptn: Some(record.to_string()) }))
    }

    /// Answers a call of Waystone's own page, which cancels it by ending the worker.
    #[wasm_bindgen(js_name = answerPage)]
    pub fn answer_page(&mut self, request: &str, progress: &Function) -> Result<String, Failure> {
        let call = Call::parse(request).map_err(Failure::argument)?;
        let engine = call.search_size().map(|size| self.engine_for(size)).transpose()?;
        call.answer(engine, &Stop::new(), |step| tell(progress, &step.into())).map_err(Failure::argument)
    }
}

impl Searcher {
    fn engine(&mut self) -> &mut Engine {
        self.engine.get_or_insert_default()
    }

    fn engine_for(&mut self, size: u8) -> Result<&mut Engine, Failure> {
        if !self.loaded_sizes.contains(&size) {
            self.adopt(fetch_network(size).map_err(|cause| Failure::new("network", cause))?);
        }
        Ok(self.engine())
    }

    fn adopt(&mut self, network: Network) {
        self.loaded_sizes.push(network.size());
        self.engine().add_network(network);
    }
}

/// The listeners only post a message, and an exception must not unwind through a search.
pub fn tell(listener: &Function, value: &JsValue) {
    let _ = listener.call1(&JsValue::UNDEFINED, value);
}
