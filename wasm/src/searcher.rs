//! The engine's calls. Each blocks its worker until it is done, or until the host stops it.

use std::time::Duration;

use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use waystone::json::package::{Progress, ReviewOptions, Scope, SearchOptions, TinueOptions};
use waystone::ptn::PtnGame;
use waystone::review::{self, Effort};
use waystone::{
    Clock, Engine, Evaluation, Game, Limits, Network, Stop, Style, TinueQuery, TinueScope, calls, json,
};

use crate::boundary::{Failure, fetch_network, read, stop, write};
use crate::moves;

// As on the command line, for a call that gives no limit.
const SEARCH_MS: u64 = 3_000;
const TINUE_MS: u64 = 10_000;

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
        self.adopt(Network::from_bytes(bytes).map_err(no_network)?);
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
        for text in options.search_moves.iter().flatten() {
            let mv = moves::parse(text)?;
            game.check(mv)
                .map_err(|cause| Failure::new("illegal", format_args!("{mv} is illegal: {cause}")))?;
            limits.search_moves.push(mv);
        }
        let style = Style::default()
            .with_lines(options.lines.unwrap_or(1))?
            .with_skill(options.skill.unwrap_or(10))?
            .with_variety(options.variety == Some(true));
        let classic = options.classic == Some(true);
        let engine =
            if classic { self.engine() } else { self.engine_for(game.rules().size()).map_err(no_network)? };
        engine.set_evaluation(if classic { Evaluation::Classic } else { Evaluation::Network });
        engine.set_seed(options.seed);
        let described = |report: &_| write(&json::Analysis::new(&game, report));
        Ok(described(
            &engine.search_with(style, &game, &limits, &stop(), |report| tell(progress, &described(report))),
        ))
    }

    #[wasm_bindgen(js_name = solveTinue)]
    pub fn solve_tinue(&mut self, ptn: &str, options: &JsValue) -> Result<JsValue, Failure> {
        let (game, options) = (Game::from_ptn(&ptn.parse()?)?, read::<TinueOptions>(options)?);
        let mut query = TinueQuery::default();
        (query.nodes, query.max_plies, query.proof) =
            (options.nodes, options.max_plies, options.proof == Some(true));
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
        let engine = self.engine_for(game.rules().size()).map_err(no_network)?;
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
    pub fn answer_page(&mut self, request: &str, progress: &Function) -> String {
        calls::answer(
            request.as_bytes(),
            |size| self.engine_for(size),
            &Stop::new(),
            |line| tell(progress, &line.into()),
        )
    }
}

impl Searcher {
    fn engine(&mut self) -> &mut Engine {
        self.engine.get_or_insert_default()
    }

    fn engine_for(&mut self, size: u8) -> Result<&mut Engine, String> {
        if !self.loaded_sizes.contains(&size) {
            self.adopt(fetch_network(size)?);
        }
        Ok(self.engine())
    }

    fn adopt(&mut self, network: Network) {
        self.loaded_sizes.push(network.size());
        self.engine().add_network(network);
    }
}

fn no_network(cause: impl std::fmt::Display) -> Failure {
    Failure::new("network", cause)
}

/// The listeners only post a message, and an exception must not unwind through a search.
pub fn tell(listener: &Function, value: &JsValue) {
    let _ = listener.call1(&JsValue::UNDEFINED, value);
}
