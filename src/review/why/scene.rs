//! A position with the moves that led to it, which makes claims about itself.

use std::ops::Deref;

use super::claim::{Claim, Fact};
use crate::board::{Bitboard, Color, Kind, Move, Position, Square, bitboard};

#[derive(Clone)]
pub struct Scene {
    position: Position,
    pub after: Vec<Move>,
}

impl Deref for Scene {
    type Target = Position;

    fn deref(&self) -> &Position {
        &self.position
    }
}

impl Scene {
    pub fn then(&self, mv: Move) -> Self {
        let mut next = Self { position: self.position.clone(), after: [&self.after[..], &[mv]].concat() };
        next.position.play(mv);
        next
    }

    pub fn claim(&self, fact: Fact, color: Color) -> Claim {
        Claim {
            after: self.after.clone(),
            fact,
            color,
            squares: Vec::new(),
            road: Vec::new(),
            mv: None,
            count: None,
        }
    }

    /// The same board with `color` to move. `None` in the swap, and once the game is over.
    pub fn given_to(&self, color: Color) -> Option<Self> {
        let mut given = (!self.in_swap() && self.outcome().is_none()).then(|| self.clone())?;
        if color != self.to_move() {
            given.position.pass();
        }
        Some(given)
    }

    /// That the player to move can play `mv`.
    pub fn playable(&self, mv: Move) -> Claim {
        self.claim(Fact::Move, self.to_move()).by(mv)
    }

    /// By how much `mv` changes the flat lead of the player to move.
    pub fn gain(&self, mv: Move) -> (i32, Claim) {
        let mover = self.to_move();
        let gain = (self.then(mv).half_flat_lead(mover) - self.half_flat_lead(mover)) / 2;
        (gain, self.claim(Fact::Gain, mover).by(mv).counting(gain))
    }

    pub fn threat(&self, color: Color) -> Option<Claim> {
        let given = self.given_to(color)?;
        given.threat_by(given.road_threat(color)?)
    }

    /// That `mv` completes the road of the player to move, if it does.
    pub fn threat_by(&self, mv: Move) -> Option<Claim> {
        let road = self.then(mv).shortest_road(self.to_move())?;
        let stack = mv.is_spread().then(|| mv.square());
        let means = stack.into_iter().chain(bitboard::squares(self.walls() & mv.destination().bit()));
        Some(Claim { road, ..self.claim(Fact::Threat, self.to_move()).by(mv).on(means) })
    }

    /// That `color` could threaten a road with `mv`, and not lose at once.
    pub fn forcing(&self, color: Color, mv: Move) -> Option<Claim> {
        let next = self.given_to(color)?.then(mv);
        let Claim { road, squares, .. } = next.threat(color).filter(|_| next.winning_move().is_none())?;
        Some(Claim { road, squares, ..self.claim(Fact::Forcing, color).by(mv) })
    }

    /// The flats with which `color` could threaten a road, if there is no threat yet.
    pub fn forcing_flats(&self, color: Color) -> Vec<Claim> {
        let Some(given) = self.given_to(color).filter(|_| self.threat(color).is_none()) else {
            return Vec::new();
        };
        given
            .legal_moves()
            .into_iter()
            .filter(|&mv| placed(mv) == Some(Kind::Flat))
            .filter_map(|mv| self.forcing(color, mv))
            .collect()
    }

    /// With `color`'s first.
    pub fn flat_counts(&self, color: Color) -> ([u32; 2], [Claim; 2]) {
        let (colors, count) = ([color, !color], |color| self.flats(color).count_ones());
        (colors.map(count), colors.map(|color| self.claim(Fact::Flats, color).counting(count(color))))
    }

    /// Such as "12 to 10 before komi", with `color`'s flats first.
    pub fn score(&self, color: Color, unit: &str) -> (String, [Claim; 2]) {
        let ([ours, theirs], claims) = self.flat_counts(color);
        let komi = if self.rules().half_komi() == 0 { "" } else { " before komi" };
        (format!("{ours}{unit} to {theirs}{komi}"), claims)
    }

    /// The spread of `color`'s that gains the most flats, and how many.
    pub fn best_spread(&self, color: Color) -> Option<(i32, Move, Claim)> {
        let given = self.given_to(color)?;
        let spreads = given.legal_moves().into_iter().filter(|mv| mv.is_spread());
        let mv = spreads.min_by_key(|&mv| -given.then(mv).half_flat_lead(color))?;
        let (gain, claim) = given.gain(mv);
        Some((gain, mv, Claim { fact: Fact::BestSpread, ..claim }))
    }

    /// A move with which `color` could take the opponent's piece on `square` and not lose at once: of those, the best
    /// for the flat count.
    pub fn taker(&self, color: Color, square: Square) -> Option<Move> {
        let given = self.given_to(color)?;
        let is_sound =
            |&mv: &Move| given.then(mv).given_to(!color).is_none_or(|next| next.winning_move().is_none());
        given.takers(square).filter(is_sound).min_by_key(|&mv| -given.gain(mv).0)
    }

    fn takers(&self, square: Square) -> impl Iterator<Item = Move> {
        let takes =
            move |&mv: &Move| mv.touched() & square.bit() != 0 && self.taken_by(mv) & square.bit() != 0;
        self.legal_moves().into_iter().filter(takes)
    }

    /// The opponent's squares that `mv` takes.
    pub fn taken_by(&self, mv: Move) -> Bitboard {
        self.owned(!self.to_move()) & self.then(mv).owned(self.to_move())
    }

    pub fn capture(&self, mv: Move, square: Square) -> Claim {
        self.claim(Fact::Capture, self.to_move()).by(mv).on([square]).counting(self.height(square))
    }

    /// That the player to move cannot take the piece on `square`, if so.
    pub fn safe(&self, square: Square) -> Option<Claim> {
        let is_safe = self.outcome().is_none() && self.takers(square).next().is_none();
        is_safe.then(|| self.claim(Fact::Safe, !self.to_move()).on([square]))
    }

    /// The wall of the opponent's that `mv` flattens.
    pub fn flattened_by(&self, mv: Move) -> Option<(Square, Claim)> {
        let square = self.tallest(self.taken_by(mv) & self.walls())?;
        Some((square, self.claim(Fact::Flatten, self.to_move()).by(mv).on([square])))
    }

    pub fn tallest(&self, squares: Bitboard) -> Option<Square> {
        bitboard::squares(squares).max_by_key(|&square| self.height(square))
    }

    pub fn tops(&self, color: Color, squares: Bitboard) -> Claim {
        self.claim(Fact::Tops, color).on(bitboard::squares(squares))
    }

    /// How many of the opponent's pieces lie in `owner`'s stack.
    pub fn captives(&self, owner: Color, square: Square) -> (u32, Claim) {
        let count = self.stack(square).colors().iter().filter(|&&color| color != owner).count() as u32;
        (count, self.claim(Fact::Captives, owner).on([square]).counting(count))
    }

    /// Whether the top piece stands on one of its own colour.
    pub fn is_hard(&self, square: Square) -> bool {
        self.height(square) > 1 && self.like_top(square) & 1 == 1
    }

    pub fn around(&self, square: Square) -> Bitboard {
        bitboard::neighbours(square.bit()) & self.board()
    }

    /// Steps in from the nearest edge.
    pub fn ring(&self, square: Square) -> (u8, Claim) {
        let inward = |line: u8| line.min(self.size() - 1 - line);
        let ring = inward(square.file()).min(inward(square.rank()));
        (ring, self.claim(Fact::Ring, self.to_move()).on([square]).counting(ring))
    }

    /// `Beside` or `Apart`.
    pub fn placed(&self, fact: Fact, square: Square, others: Bitboard) -> Claim {
        self.claim(fact, self.to_move()).on([square].into_iter().chain(bitboard::squares(others)))
    }

    /// "stack on c3", or the piece if it stands alone.
    pub fn name(&self, square: Square) -> String {
        let alone = ["flat", "wall", "capstone"][self.top_kind(square) as usize];
        format!("{} on {square}", if self.height(square) > 1 { "stack" } else { alone })
    }
}

/// Moves from the position in question, with the scene before each and after the last.
pub struct Line {
    pub moves: Vec<Move>,
    pub scenes: Vec<Scene>,
}

impl Line {
    pub fn new(start: &Position, moves: &[Move]) -> Self {
        let mut scenes = vec![Scene { position: start.clone(), after: Vec::new() }];
        for (index, &mv) in moves.iter().enumerate() {
            scenes.push(scenes[index].then(mv));
        }
        Self { moves: moves.to_vec(), scenes }
    }

    /// The scene after `plies` moves, or after all if there are fewer.
    pub fn at(&self, plies: usize) -> &Scene {
        &self.scenes[plies.min(self.moves.len())]
    }

    pub fn end(&self) -> &Scene {
        self.at(usize::MAX)
    }

    /// The threats that the player of move `index` makes in a row, from that move on.
    pub fn run_of_threats(&self, index: usize) -> Vec<Claim> {
        let color = self.at(index).to_move();
        self.scenes.iter().skip(index + 1).step_by(2).map_while(|scene| scene.threat(color)).collect()
    }
}

/// The kind of piece that `mv` places.
pub fn placed(mv: Move) -> Option<Kind> {
    (!mv.is_spread()).then(|| mv.kind())
}
