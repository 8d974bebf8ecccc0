//! The arguments of `go`.

use std::time::Duration;

use crate::board::{Color, Move};
use crate::engine::{Clock, Limits};
use crate::notation::excerpt;

#[derive(Debug, Default)]
pub struct Go {
    /// All but the clock, which depends on who is to move.
    limits: Limits,
    /// White's and Black's. Some clients leave out the fields that are zero.
    clocks: Option<[Clock; 2]>,
    moves_to_go: Option<u32>,
    /// No limit counts, and `bestmove` must wait for `stop`.
    pub infinite: bool,
    /// The first thing that could not be read.
    pub fault: Option<String>,
}

type Setter = fn(&mut Go, u64);

const NUMBERS: [(&str, Setter); 10] = [
    ("depth", |go, plies| go.limit_depth(plies)),
    // The search looks two plies beyond a win before it counts a position as solved.
    ("win", |go, plies| go.limit_depth(plies.saturating_add(2))),
    ("nodes", |go, nodes| go.limits.nodes = Some(nodes)),
    ("softnodes", |go, nodes| go.limits.soft_nodes = Some(nodes)),
    ("movetime", |go, time| go.limits.time = Some(Duration::from_millis(time))),
    ("movestogo", |go, moves| go.moves_to_go = (moves > 0).then_some(narrowed(moves))),
    ("wtime", |go, time| go.clock(Color::White).remaining = Duration::from_millis(time)),
    ("btime", |go, time| go.clock(Color::Black).remaining = Duration::from_millis(time)),
    ("winc", |go, time| go.clock(Color::White).increment = Duration::from_millis(time)),
    ("binc", |go, time| go.clock(Color::Black).increment = Duration::from_millis(time)),
];

impl Go {
    pub fn parse(arguments: &str) -> Self {
        let mut go = Self::default();
        let mut lost_a_limit = false;
        let mut words = arguments.split_whitespace().peekable();
        while let Some(word) = words.next() {
            if let Some((_, set)) = NUMBERS.iter().find(|(name, _)| *name == word) {
                match words.next_if(|value| number(value).is_some()).and_then(number) {
                    Some(value) => set(&mut go, value),
                    None => {
                        lost_a_limit = true;
                        go.fault.get_or_insert_with(|| format!("`{word}` needs a number"));
                    }
                }
            } else if word == "searchmoves" {
                while let Some(mv) = words.peek().and_then(|word| word.parse::<Move>().ok()) {
                    go.limits.search_moves.push(mv);
                    words.next();
                }
            } else if word == "infinite" {
                go.infinite = true;
            } else if word != "solved" {
                // Every search ends once it is solved, so that word asks for nothing new.
                go.fault.get_or_insert_with(|| format!("`{}` is unknown and was skipped", excerpt(word)));
            }
        }
        if go.infinite {
            go.limits = Limits { search_moves: go.limits.search_moves, ..Limits::default() };
            go.clocks = None;
        } else if lost_a_limit && !go.has_limit() {
            // A client that meant to give a limit will never send `stop`.
            go.limit_depth(1);
        }
        go
    }

    fn limit_depth(&mut self, plies: u64) {
        self.limits.depth = Some(narrowed(plies).min(self.limits.depth.unwrap_or(u32::MAX)));
    }

    fn clock(&mut self, color: Color) -> &mut Clock {
        &mut self.clocks.get_or_insert_default()[color.index()]
    }

    pub fn has_clock(&self) -> bool {
        self.clocks.is_some()
    }

    /// Whether the search ends without a `stop`.
    pub fn has_limit(&self) -> bool {
        let Limits { depth, nodes, soft_nodes, time, .. } = self.limits;
        depth.is_some() || nodes.is_some() || soft_nodes.is_some() || time.is_some() || self.has_clock()
    }

    pub fn limits(&self, mover: Color) -> Limits {
        let clock =
            self.clocks.map(|clocks| Clock { moves_to_go: self.moves_to_go, ..clocks[mover.index()] });
        Limits { clock, ..self.limits.clone() }
    }
}

/// Negative numbers, such as a clock that has run out, count as 0, and huge ones saturate.
fn number(text: &str) -> Option<u64> {
    text.parse::<f64>().ok().filter(|value| value.is_finite()).map(|value| value as u64)
}

fn narrowed(value: u64) -> u32 {
    value.try_into().unwrap_or(u32::MAX)
}
