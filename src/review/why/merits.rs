//! What one move achieves.

use super::claim::{Claim, Fact};
use super::route::{self, PLACEMENT, Route};
use super::scene::{Line, Scene, placed};
use super::words::{self, counted, gains, spaced};
use crate::board::{Bitboard, Color, Kind, Move, bitboard};
use crate::cpu::{Portable, Tier};
use crate::game::Game;
use crate::review::analyst::{Allowance, Analyst};

/// A merit of this weight is worth a word beside another.
pub const NOTABLE: i32 = 30;
/// A road that costs more than this is too far off for a tinue to be looked for.
const NEAR_ROAD: u32 = 3 * PLACEMENT;

/// The engine, for the short questions that an explanation asks.
pub struct Inquiry<'a, 'b> {
    pub analyst: &'a mut Analyst<'b>,
    pub allowance: Allowance,
}

impl Inquiry<'_, '_> {
    /// What `color` would play, given the turn.
    pub(super) fn choice(&mut self, scene: &Scene, color: Color) -> Option<(Scene, Move)> {
        let given = scene.given_to(color)?;
        let best = self.analyst.search(&Game::from_position((*given).clone()), Vec::new(), self.allowance);
        Some((given, best.line[0]))
    }

    /// The first move of a tinue that `color` would have, given the turn.
    fn tinue(&mut self, scene: &Scene, color: Color) -> Option<Move> {
        let given = scene.given_to(color).filter(|_| route::cost(scene, color) <= NEAR_ROAD)?;
        Some(self.analyst.prove(&Game::from_position((*given).clone()), color, self.allowance)?.line[0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Threaten,
    Build,
    Block,
    Capture,
    Flatten,
    Attack,
    Guard,
    Gain,
    Harden,
    Join,
}

#[derive(Clone)]
pub struct Merit {
    pub aim: Aim,
    /// How much of a move's worth it is likely to explain, up to about 80.
    pub weight: i32,
    /// It follows "which" or the move's name.
    pub phrase: String,
    pub claims: Vec<Claim>,
}

fn merit(aim: Aim, weight: i32, phrase: String, claims: impl Into<Vec<Claim>>) -> Option<Merit> {
    Some(Merit { aim, weight, phrase, claims: claims.into() })
}

/// Those of the line's move at `index`, the weightiest first.
pub fn of(line: &Line, index: usize, inquiry: &mut Inquiry<'_, '_>) -> Vec<Merit> {
    let Some(&mv) = line.moves.get(index) else { return Vec::new() };
    let (before, after) = (line.at(index), line.at(index + 1));
    if before.in_swap() || after.outcome().is_some() {
        return Vec::new();
    }
    let step = Step { before, mv, after, answered: line.at(index + 2), us: before.to_move() };
    let threat = threat(line, index).or_else(|| step.tinue_threat(inquiry));
    let build = step.build().filter(|_| after.threat(step.us).is_none());
    let merits = [
        threat,
        build,
        step.block().filter(|_| before.threat(!step.us).is_none()),
        step.flatten().or_else(|| step.capture()),
        step.attack(inquiry),
        step.guard(),
        step.gain(),
        step.harden(),
        step.join(),
    ];
    let mut merits: Vec<Merit> = merits.into_iter().flatten().collect();
    merits.iter_mut().for_each(|merit| merit.claims.push(before.playable(mv)));
    merits.sort_by_key(|merit| -merit.weight);
    merits
}

fn threat(line: &Line, index: usize) -> Option<Merit> {
    let (run, them) = (line.run_of_threats(index), !line.at(index).to_move());
    let road = words::road(&run.first()?.road, line.at(0).size());
    if run.len() == 1 {
        return merit(Aim::Threaten, 42, format!("threatens a {road}, so {them} must answer"), run);
    }
    let sequel = spaced(&line.moves[index + 1..index + 2 * run.len() - 1]);
    let phrase = format!("threatens a {road}, and keeps {them} answering with a new threat after {sequel}");
    merit(Aim::Threaten, 48 + 4 * run.len() as i32, phrase, run)
}

struct Step<'a> {
    before: &'a Scene,
    mv: Move,
    after: &'a Scene,
    /// After the reply, if the line has one.
    answered: &'a Scene,
    us: Color,
}

impl Step<'_> {
    fn tinue_threat(&self, inquiry: &mut Inquiry<'_, '_>) -> Option<Merit> {
        let first = inquiry.tinue(self.after, self.us)?;
        let phrase = format!("threatens to force a road, starting with {first}, so {} must defend", !self.us);
        merit(Aim::Threaten, 56, phrase, [self.after.claim(Fact::Tinue, self.us).by(first)])
    }

    /// How much a road of this cost matters.
    fn urgency(&self, cost: u32) -> Option<i32> {
        (cost <= PLACEMENT * (u32::from(self.before.size()) - 2).clamp(2, 5))
            .then(|| 58 - 4 * cost.max(3) as i32)
    }

    fn build(&self) -> Option<Merit> {
        let route = Route::of(self.after, self.us, 0)
            .filter(|route| route.cost < route::cost(self.before, self.us))?;
        let phrase = format!("builds {} (then lacking only {})", route.name, route.lacks);
        merit(Aim::Build, self.urgency(route.cost)?, phrase, [route.claim])
    }

    fn block(&self) -> Option<Merit> {
        let (them, ours) = (!self.us, self.after.owned(self.us) & !self.before.owned(self.us));
        let route = Route::of(self.before, them, ours)?;
        let square = bitboard::squares(route.squares() & ours).next()?;
        let setback = route::cost(self.after, them).saturating_sub(route.cost).min(4) as i32;
        let weight = self.urgency(route.cost)? + if setback == 0 { -10 } else { 2 * setback };
        // A capture cuts more than a placement blocks, but can often be undone.
        let weight = if self.mv.is_spread() { weight - 8 } else { weight };
        let phrase = match self.before.height(square) {
            0 => format!("blocks {} (lacking only {})", route.name, route.lacks),
            _ => format!("cuts {} at {square}", route.name),
        };
        merit(Aim::Block, weight, phrase, [route.claim, self.after.tops(self.us, square.bit())])
    }

    fn flatten(&self) -> Option<Merit> {
        let (square, claim) = self.before.flattened_by(self.mv)?;
        merit(Aim::Flatten, 58, format!("flattens the wall on {square}"), [claim])
    }

    fn capture(&self) -> Option<Merit> {
        let kept = self.before.taken_by(self.mv) & self.answered.owned(self.us);
        let square = self.before.tallest(kept & self.before.tall())?;
        let (ours, captives) = self.before.captives(!self.us, square);
        let freed =
            if ours == 0 { String::new() } else { format!(" and wins back {}", counted(ours, "captive")) };
        let weight = 42 + 4 * self.before.height(square).min(7) as i32;
        let phrase = format!("takes the stack on {square}{freed}");
        merit(Aim::Capture, weight, phrase, [self.before.capture(self.mv, square), captives])
    }

    /// The piece that has just arrived would take something next, and the engine would do it.
    fn attack(&self, inquiry: &mut Inquiry<'_, '_>) -> Option<Merit> {
        let (after, square) = (self.after, self.mv.destination());
        let walls =
            if after.top_kind(square) == Kind::Cap { after.owned(!self.us) & after.walls() } else { 0 };
        let prey = after.around(square) & (after.flats(!self.us) & after.tall() | walls);
        let (given, next) =
            (prey != 0 && after.threat(self.us).is_none()).then(|| inquiry.choice(after, self.us))??;
        let target = after.tallest(given.taken_by(next) & prey).filter(|_| next.square() == square)?;
        let phrase = format!("attacks the {}, threatening {next}", after.name(target));
        merit(Aim::Attack, 38 + 3 * after.height(target).min(6) as i32, phrase, [given.capture(next, target)])
    }

    /// A new piece stands by a stack of ours that the opponent can take, ready to take it back.
    fn guard(&self) -> Option<Merit> {
        let (after, square) = (self.after, self.mv.square());
        let takers = bitboard::neighbours(after.flats(!self.us));
        let stack = after.tallest(after.around(square) & after.flats(self.us) & after.tall() & takers)?;
        let phrase = format!("guards the stack on {stack}, which {} could take", !self.us);
        let taker = bitboard::first(after.around(stack) & after.flats(!self.us));
        let claims = [
            after.placed(Fact::Beside, stack, square.bit() | taker.bit()),
            after.tops(!self.us, taker.bit()),
        ];
        placed(self.mv).and(merit(Aim::Guard, 24 + 3 * after.height(stack).min(6) as i32, phrase, claims))
    }

    fn gain(&self) -> Option<Merit> {
        let (gain, claim) = self.before.gain(self.mv);
        (gain >= 2).then(|| {
            merit(Aim::Gain, 26 + 9 * gain.min(6), format!("{} in a single spread", gains(gain)), [claim])
        })?
    }

    fn harden(&self) -> Option<Merit> {
        let (from, to) = (self.mv.square(), self.mv.destination());
        let hardens = self.mv.is_spread()
            && self.after.top_kind(to) == Kind::Cap
            && self.after.is_hard(to)
            && !self.before.is_hard(from);
        let phrase = format!("makes the capstone hard on {to}, with a flat of its own to leave behind");
        hardens.then(|| {
            merit(Aim::Harden, 40, phrase, [self.after.claim(Fact::HardCapstone, self.us).on([to])])
        })?
    }

    fn join(&self) -> Option<Merit> {
        placed(self.mv).filter(|&kind| kind != Kind::Wall)?;
        let (square, own) = (self.mv.square(), self.before.road_pieces(self.us));
        let friends = self.before.around(square) & own;
        let first = bitboard::squares(friends).next()?;
        let group: Bitboard = Portable.flood([first.bit(); 4], own)[0];
        let second = bitboard::squares(friends & !group).next()?;
        let both = first.bit() | second.bit();
        let claims = [self.after.placed(Fact::Beside, square, both), self.after.tops(self.us, both)];
        merit(
            Aim::Join,
            24,
            format!("joins {}'s pieces on {first} and {second} into a single group", self.us),
            claims,
        )
    }
}
