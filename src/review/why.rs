//! Says in one sentence what is wrong with a move. Every claim is read off its two lines by the rules.

use std::fmt;

use serde::Serialize;

use super::Proved;
use crate::board::{Bitboard, Color, Kind, Move, Outcome, Position, Square, bitboard};
use crate::cpu::Portable;

/// What is wrong with a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Why {
    /// The kind of fault, by which faults can be counted.
    pub reason: Reason,
    /// One plain sentence.
    pub text: String,
}

/// A kind of fault. It displays as a short phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The move itself ends the game, and loses it.
    EndsTheGame,
    /// The better move forces a road.
    MissesTinue,
    /// The better move forces a win of another kind.
    MissesWin,
    /// The opponent can now force a road.
    AllowsTinue,
    /// The opponent can now force a win of another kind.
    AllowsWin,
    /// The game is now a certain draw.
    AllowsDraw,
    /// The better move forces a draw.
    MissesDraw,
    /// The opponent captures a stack or a flat, and keeps it.
    LosesStack,
    /// The better line captures a stack or a flat, and keeps it.
    MissesCapture,
    /// The opponent's capstone flattens a wall.
    LosesWall,
    /// A wall is spent on stopping a road threat.
    ForcedWall,
    /// The opponent gets a run of road threats.
    AllowsThreats,
    /// The better line is a run of road threats.
    MissesThreats,
    /// The opponent ends up one or two placements from a road, and much further in the better line.
    AllowsRoad,
    /// The move is a wall, where there was no threat to stop and a flat was better.
    NeedlessWall,
    /// The move is a spread, where a new flat was better.
    NeedlessSpread,
    /// The opponent takes the square of the better move.
    LosesSquare,
    /// The flat count is worse than in the better line.
    LosesFlats,
    /// Nothing concrete was found.
    Other,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::EndsTheGame => "ends the game with a loss",
            Self::MissesTinue => "misses a tinue",
            Self::MissesWin => "misses a forced win",
            Self::AllowsTinue => "allows a tinue",
            Self::AllowsWin => "allows a forced win",
            Self::AllowsDraw => "allows a draw",
            Self::MissesDraw => "misses a draw",
            Self::LosesStack => "loses a stack",
            Self::MissesCapture => "misses a capture",
            Self::LosesWall => "has a wall flattened",
            Self::ForcedWall => "spends a wall on a threat",
            Self::AllowsThreats => "allows road threats",
            Self::MissesThreats => "misses road threats",
            Self::AllowsRoad => "lets a road grow",
            Self::NeedlessSpread => "spreads instead of placing",
            Self::NeedlessWall => "places a needless wall",
            Self::LosesSquare => "gives up a key square",
            Self::LosesFlats => "falls back in flats",
            Self::Other => "nothing concrete",
        })
    }
}

/// `start` is the position before the move, and the proofs are those before and after it.
pub(super) fn explain(
    start: &Position,
    played: &[Move],
    better: &[Move],
    before: Option<Proved>,
    after: Option<Proved>,
) -> Why {
    let case = Case {
        us: start.to_move(),
        plies: played.len().min(better.len()),
        played: Replay::new(start, played),
        better: Replay::new(start, better),
    };
    let (reason, text) = (case.ending(after))
        .or_else(|| case.missed_win(before))
        .or_else(|| case.allowed_result(after))
        .or_else(|| case.missed_draw(before))
        .or_else(|| case.capture())
        .or_else(|| case.flattened_wall())
        .or_else(|| case.forced_wall())
        .or_else(|| case.threats())
        .or_else(|| case.near_road())
        .or_else(|| case.needless_wall())
        .or_else(|| case.needless_spread())
        .or_else(|| case.lost_square())
        .or_else(|| case.lost_flats())
        .unwrap_or_else(|| (Reason::Other, format!("The engine prefers {}", better[0])));
    Why { reason, text: text + "." }
}

struct Replay<'a> {
    moves: &'a [Move],
    /// Before each move, and after the last.
    positions: Vec<Position>,
}

impl<'a> Replay<'a> {
    fn new(start: &Position, moves: &'a [Move]) -> Self {
        let mut positions = vec![start.clone()];
        for (index, &mv) in moves.iter().enumerate() {
            positions.push(positions[index].clone());
            positions[index + 1].play(mv);
        }
        Self { moves, positions }
    }

    fn end(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The indices of `color`'s moves among the first `plies`.
    fn turns(&self, color: Color, plies: usize) -> impl Iterator<Item = usize> {
        (0..plies.min(self.moves.len())).filter(move |&index| self.positions[index].to_move() == color)
    }

    fn threatens(&self, color: Color, after_plies: usize) -> bool {
        self.positions[after_plies].road_threat(color).is_some()
    }

    /// How many of `color`'s moves, from its first on, each threaten a road.
    fn run_of_threats(&self, color: Color) -> usize {
        self.turns(color, usize::MAX).take_while(|&index| self.threatens(color, index + 1)).count()
    }

    /// The tallest of the opponent's stacks that `taker` covers within `plies`, and then still holds.
    /// One that it holds in `other` too is not what the lines differ by.
    fn capture(&self, taker: Color, plies: usize, other: &Self) -> Option<(Square, u32)> {
        let kept = self.positions[plies].owned(taker) & !other.positions[plies].owned(taker);
        let captures = self.turns(taker, plies).flat_map(|index| {
            let (before, mv) = (&self.positions[index], self.moves[index]);
            let taken = mv.touched() & before.owned(!taker) & self.positions[index + 1].owned(taker) & kept;
            bitboard::squares(taken).map(move |square| (square, before.height(square)))
        });
        captures.min_by_key(|&(_, height)| std::cmp::Reverse(height))
    }
}

type Finding = Option<(Reason, String)>;

struct Case<'a> {
    us: Color,
    /// The move and its refutation.
    played: Replay<'a>,
    better: Replay<'a>,
    /// The length of the shorter line, at which the two are compared.
    plies: usize,
}

impl Case<'_> {
    fn ending(&self, after: Option<Proved>) -> Finding {
        let (them, end) = (!self.us, self.played.end());
        if self.played.moves.len() > 1 {
            return None;
        }
        Some(match (end.outcome(), after?) {
            (Some(Outcome::Road(_)), _) => (Reason::EndsTheGame, format!("Completes {them}'s road")),
            (Some(Outcome::Flats(_)), _) => {
                (Reason::EndsTheGame, format!("Ends the game, which {them} wins {}", count(end, them)))
            }
            (Some(Outcome::Draw), _) => {
                (Reason::AllowsDraw, "Ends the game with the flat count level".to_owned())
            }
            (None, _) => (Reason::AllowsDraw, "Repeats the position a third time, which draws".to_owned()),
        })
    }

    fn missed_win(&self, before: Option<Proved>) -> Finding {
        let (first, plies) = (self.better.moves[0], self.better.moves.len());
        Some(match (before.filter(|proof| proof.winner() == Some(self.us))?, self.better.end().outcome()) {
            (_, Some(Outcome::Road(_))) if plies == 1 => {
                (Reason::MissesTinue, format!("Misses a road in one, with {first}"))
            }
            (Proved::Tinue(_), _) => {
                (Reason::MissesTinue, format!("Misses a tinue: {first} forces a road in {plies} plies"))
            }
            (_, Some(Outcome::Flats(_))) => {
                let count = count(self.better.end(), self.us);
                (Reason::MissesWin, format!("Misses a forced win: {first} wins {count}"))
            }
            _ => (Reason::MissesWin, format!("Misses a forced win that starts with {first}")),
        })
    }

    fn allowed_result(&self, after: Option<Proved>) -> Finding {
        let (them, reply, plies) = (!self.us, *self.played.moves.get(1)?, self.played.moves.len() - 1);
        let end = self.played.end();
        Some(match (after.filter(|proof| proof.winner() != Some(self.us))?, end.outcome()) {
            (Proved::Draw, Some(_)) => {
                (Reason::AllowsDraw, format!("Lets {them} draw, with the flat count level"))
            }
            (Proved::Draw, None) => {
                (Reason::AllowsDraw, format!("Lets {them} force a draw, starting with {reply}"))
            }
            (_, Some(Outcome::Road(_))) if plies == 1 && self.played.threatens(them, 0) => {
                (Reason::AllowsTinue, format!("Does not stop {them}'s road threat, and {reply} wins"))
            }
            (_, Some(Outcome::Road(_))) if plies == 1 => {
                (Reason::AllowsTinue, format!("Opens a road for {them}, and {reply} wins"))
            }
            (Proved::Tinue(_), _) => {
                (Reason::AllowsTinue, format!("Allows a tinue: {reply} forces a road in {plies} plies"))
            }
            (_, Some(Outcome::Flats(_))) => {
                (Reason::AllowsWin, format!("Allows a forced win: {reply} wins {}", count(end, them)))
            }
            _ => (Reason::AllowsWin, format!("Allows a forced win that starts with {reply}")),
        })
    }

    fn missed_draw(&self, before: Option<Proved>) -> Finding {
        let text = || format!("Misses a forced draw that starts with {}", self.better.moves[0]);
        (before == Some(Proved::Draw)).then(|| (Reason::MissesDraw, text()))
    }

    /// By how many flats the better line ends ahead. It is 0 if the last ply alone makes the difference,
    /// as the lines may stop in the middle of an exchange.
    fn swing(&self) -> i32 {
        let at = |plies: usize| {
            let lead = |line: &Replay<'_>| line.positions[plies].half_flat_lead(self.us);
            (lead(&self.better) - lead(&self.played)) / 2
        };
        if self.plies >= 2 && at(self.plies - 1) > 0 { at(self.plies) } else { 0 }
    }

    fn with_swing(&self, least: i32, reason: Reason, start: String) -> Finding {
        let swing = self.swing();
        (swing >= least).then(|| (reason, format!("{start}, a swing of {}", counted(swing as usize, "flat"))))
    }

    fn capture(&self) -> Finding {
        let lost = self.played.capture(!self.us, self.plies, &self.better);
        let missed = self.better.capture(self.us, self.plies, &self.played);
        let name = |(square, height): (Square, u32)| {
            format!("the {} on {square}", if height > 1 { "stack" } else { "piece" })
        };
        match (lost, missed) {
            (Some(lost), _) if missed.is_none_or(|missed| missed.1 <= lost.1) => self.with_swing(
                if lost.1 > 1 { 1 } else { 2 },
                Reason::LosesStack,
                format!("Loses {}", name(lost)),
            ),
            _ => {
                self.with_swing(2, Reason::MissesCapture, format!("Misses the capture of {}", name(missed?)))
            }
        }
    }

    fn flattened_wall(&self) -> Finding {
        let flattened = |line: &Replay<'_>| {
            line.turns(!self.us, usize::MAX).find_map(|index| {
                let (before, target) = (&line.positions[index], line.moves[index].destination());
                (before.walls() & before.owned(self.us) & target.bit() != 0).then_some(target)
            })
        };
        let square = flattened(&self.played).filter(|_| flattened(&self.better).is_none())?;
        Some((Reason::LosesWall, format!("Lets {}'s capstone flatten the wall on {square}", !self.us)))
    }

    fn forced_wall(&self) -> Finding {
        let spent = |line: &Replay<'_>| {
            let stops_a_road = |&index: &usize| {
                is_placement(line.moves[index], Kind::Wall)
                    && line.threatens(!self.us, index)
                    && !line.threatens(!self.us, index + 1)
            };
            line.turns(self.us, self.plies).skip(1).find(stops_a_road).map(|index| line.moves[index].square())
        };
        let square = spent(&self.played).filter(|_| spent(&self.better).is_none())?;
        self.with_swing(
            1,
            Reason::ForcedWall,
            format!("Runs into a road threat that costs a wall on {square}"),
        )
    }

    fn threats(&self) -> Finding {
        let gained = |color, line: &Replay<'_>, other: &Replay<'_>| {
            Some(line.run_of_threats(color)).filter(|&run| run >= 2 && other.run_of_threats(color) == 0)
        };
        if let Some(run) = gained(!self.us, &self.played, &self.better) {
            let (threats, reply) = (counted(run, "road threat"), self.played.moves[1]);
            return Some((
                Reason::AllowsThreats,
                format!("Lets {} make {threats} in a row, starting with {reply}", !self.us),
            ));
        }
        let threats = counted(gained(self.us, &self.better, &self.played)?, "road threat");
        Some((
            Reason::MissesThreats,
            format!("Passes up {threats} in a row, starting with {}", self.better.moves[0]),
        ))
    }

    fn needless_wall(&self) -> Finding {
        let is_needless = is_placement(self.played.moves[0], Kind::Wall)
            && is_placement(self.better.moves[0], Kind::Flat)
            && !self.played.threatens(!self.us, 0);
        let start = is_needless.then(|| "Places a wall with no road threat to stop".to_owned())?;
        self.with_swing(1, Reason::NeedlessWall, start)
    }

    fn needless_spread(&self) -> Finding {
        let is_needless = self.played.moves[0].is_spread() && is_placement(self.better.moves[0], Kind::Flat);
        self.with_swing(
            1,
            Reason::NeedlessSpread,
            is_needless.then(|| "Spreads instead of adding a flat".to_owned())?,
        )
    }

    fn near_road(&self) -> Finding {
        let is_within = |line: &Replay<'_>, placements| {
            let end = &line.positions[self.plies];
            could_bridge(end, end.road_pieces(!self.us), end.empty(), placements)
        };
        let needed = (0..=2).find(|&placements| is_within(&self.played, placements))?;
        let text = format!("Lets {} come within {} of a road", !self.us, counted(needed, "placement"));
        (needed > 0 && !is_within(&self.better, needed + 1)).then_some((Reason::AllowsRoad, text))
    }

    fn lost_square(&self) -> Finding {
        let (ours, theirs) = (self.better.moves[0], *self.played.moves.get(1)?);
        let is_taken = !ours.is_spread() && !theirs.is_spread() && ours.square() == theirs.square();
        (is_taken && !self.played.positions[0].in_swap())
            .then(|| (Reason::LosesSquare, format!("Lets {} take {} first", !self.us, ours.square())))
    }

    fn lost_flats(&self) -> Finding {
        self.with_swing(2, Reason::LosesFlats, "Loses ground in the flat race".to_owned())
    }
}

/// Whether `pieces` and at most so many of the `free` squares make a road.
fn could_bridge(position: &Position, pieces: Bitboard, free: Bitboard, placements: usize) -> bool {
    let with = |square: Square| {
        could_bridge(position, pieces | square.bit(), free & (square.bit() - 1), placements - 1)
    };
    position.road_among(Portable, pieces) != 0 || (placements > 0 && bitboard::squares(free).any(with))
}

fn is_placement(mv: Move, kind: Kind) -> bool {
    !mv.is_spread() && mv.kind() == kind
}

/// The final count, such as "on flats, 12 to 10".
fn count(end: &Position, winner: Color) -> String {
    let flats = |color| end.flats(color).count_ones();
    let komi = if end.rules().half_komi() == 0 { "" } else { " before komi" };
    format!("on flats, {} to {}{komi}", flats(winner), flats(!winner))
}

fn counted(count: usize, noun: &str) -> String {
    const WORDS: [&str; 10] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    let number = WORDS.get(count).map_or_else(|| count.to_string(), |&word| word.to_owned());
    format!("{number} {noun}{}", if count == 1 { "" } else { "s" })
}
