//! A slow, obvious board to hold the bitboards against.

use crate::board::{Color, Direction, Kind, Move, Opening, Outcome, Rules, Square};

#[derive(Clone)]
pub struct Naive {
    pub rules: Rules,
    pub ply: u32,
    pub cells: Vec<Vec<(Color, Kind)>>,
}

impl Naive {
    pub fn new(rules: Rules) -> Self {
        Self { rules, ply: 0, cells: vec![Vec::new(); 64] }
    }

    pub fn squares(&self) -> Vec<Square> {
        let size = self.rules.size();
        (0..size).flat_map(|rank| (0..size).map(move |file| Square::new(file, rank))).collect()
    }

    fn mover(&self) -> Color {
        Color::ALL[self.ply as usize % 2]
    }

    fn top(&self, square: Square) -> Option<(Color, Kind)> {
        self.cells[square.index()].last().copied()
    }

    fn left(&self, color: Color, caps: bool) -> usize {
        let start = self.rules.reserve(color);
        let used =
            self.cells.iter().flatten().filter(|&&(c, kind)| c == color && (kind == Kind::Cap) == caps);
        (if caps { start.caps } else { start.stones }) as usize - used.count()
    }

    fn next(&self, square: Square, direction: Direction) -> Option<Square> {
        let (df, dr) = [(0, 1), (0, -1), (1, 0), (-1, 0)][direction as usize];
        let (file, rank) = (square.file() as i32 + df, square.rank() as i32 + dr);
        let inside = 0..self.rules.size() as i32;
        (inside.contains(&file) && inside.contains(&rank)).then(|| Square::new(file as u8, rank as u8))
    }

    pub fn after(&self, mv: Move) -> Option<Self> {
        let mut next = Self { ply: self.ply + 1, ..self.clone() };
        let swap = self.ply < 2 && self.rules.opening() != Opening::NoSwap;
        let mut square = mv.square();
        if !mv.is_spread() {
            let color = if swap { !self.mover() } else { self.mover() };
            let allowed = (!swap || mv.kind() == Kind::Flat) && self.left(color, mv.kind() == Kind::Cap) > 0;
            let double = self.ply == 0 && self.rules.opening() == Opening::DoubleBlackStack;
            next.cells[square.index()] = vec![(color, mv.kind()); 1 + double as usize];
            return (allowed && self.top(square).is_none()).then_some(next);
        }
        let count = mv.drops().sum::<u8>();
        if swap || self.top(square)?.0 != self.mover() || count > self.rules.size() {
            return None;
        }
        let stays = self.cells[square.index()].len().checked_sub(count as usize)?;
        let mut hand = next.cells[square.index()].split_off(stays);
        for drop in mv.drops() {
            square = self.next(square, mv.direction())?;
            match next.cells[square.index()].last_mut() {
                Some((_, kind @ Kind::Wall)) if hand[0].1 == Kind::Cap => *kind = Kind::Flat,
                Some((_, Kind::Wall | Kind::Cap)) => return None,
                _ => {}
            }
            next.cells[square.index()].extend(hand.drain(..drop as usize));
        }
        Some(next)
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        for square in self.squares() {
            moves.extend(Kind::ALL.map(|kind| Move::place(square, kind)));
            for pattern in 1..1u32 << self.cells[square.index()].len().min(8) {
                moves.extend(Direction::ALL.map(|direction| Move::spread(square, direction, pattern as u8)));
            }
        }
        moves.retain(|&mv| self.after(mv).is_some());
        moves
    }

    fn has_road(&self, color: Color, coordinate: fn(Square) -> u8) -> bool {
        let counts =
            |square: Square| self.top(square).is_some_and(|(c, kind)| c == color && kind != Kind::Wall);
        let mut reached: Vec<Square> =
            self.squares().into_iter().filter(|&s| coordinate(s) == 0 && counts(s)).collect();
        let mut index = 0;
        while let Some(&square) = reached.get(index) {
            for next in Direction::ALL.into_iter().filter_map(|direction| self.next(square, direction)) {
                if counts(next) && !reached.contains(&next) {
                    reached.push(next);
                }
            }
            index += 1;
        }
        reached.into_iter().any(|square| coordinate(square) == self.rules.size() - 1)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        for color in [!self.mover(), self.mover()] {
            if self.has_road(color, Square::file) || self.has_road(color, Square::rank) {
                return Some(Outcome::Road(color));
            }
        }
        let tops: Vec<_> = self.squares().into_iter().map(|square| self.top(square)).collect();
        let spent = Color::ALL.into_iter().any(|color| self.left(color, false) + self.left(color, true) == 0);
        let flats = |color| tops.iter().filter(|&&top| top == Some((color, Kind::Flat))).count() as i32;
        let lead = 2 * flats(Color::White) - 2 * flats(Color::Black) - self.rules.half_komi();
        (spent || !tops.contains(&None)).then_some(match lead {
            0 => Outcome::Draw,
            1.. => Outcome::Flats(Color::White),
            _ => Outcome::Flats(Color::Black),
        })
    }
}
