//! The key that a position shares with its mirror images.
//!
//! Databases and theory files store these keys, and moves as [`Key::stored`] turns them, so neither may ever
//! change. That is why the search's Zobrist keys are not used. Komi, reserves and the move number are left out.

use ahash::AHashSet;

use crate::board::{Color, Move, Opening, Position, Square, Symmetry, bitboard};
use crate::game::Game;

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub value: u64,
    /// Turns the position into the image that stands for all eight.
    orientation: Symmetry,
    size: u8,
}

impl Key {
    pub fn of(position: &Position) -> Self {
        Images::of(position).key(position)
    }

    /// The key's value after a legal move.
    pub fn after(position: &Position, mv: Move) -> u64 {
        let mut next = position.clone();
        next.play(mv);
        Self::of(&next).value
    }

    /// A move of this position, in the orientation that all its images share.
    pub fn stored(self, mv: Move) -> Move {
        self.orientation.apply(mv, self.size)
    }

    /// Undoes [`Key::stored`]. `None` for a move off the board, which only a damaged file holds.
    pub fn restored(self, stored: Move) -> Option<Move> {
        if bitboard::board(self.size) & stored.square().bit() == 0 {
            return None;
        }
        Symmetry::ALL
            .into_iter()
            .map(|back| back.apply(stored, self.size))
            .find(|&mv| self.stored(mv) == stored)
    }
}

/// A game's first time in a position.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub key: u64,
    /// As [`Key::stored`] gives it. `None` if the game ends here.
    pub next: Option<Move>,
}

/// One for each position of the main line, however often it stands.
pub fn visits(game: &Game) -> Vec<Visit> {
    let mut position = game.start().clone();
    let mut images = Images::of(&position);
    let mut visits = Vec::with_capacity(game.moves().len() + 1);
    for &mv in game.moves() {
        let key = images.key(&position);
        visits.push(Visit { key: key.value, next: Some(key.stored(mv)) });
        position.play(mv);
        bitboard::squares(mv.touched()).for_each(|square| images.update(&position, square));
    }
    visits.push(Visit { key: images.key(&position).value, next: None });
    let mut seen = AHashSet::with_capacity(visits.len());
    visits.retain(|visit| seen.insert(visit.key));
    visits
}

/// One move to each position that can follow, mirror images being the same, with that position's key.
pub fn distinct_moves(game: &Game) -> Vec<(Move, u64)> {
    let (mut moves, mut seen) = (game.legal_moves(), AHashSet::new());
    moves.sort_unstable_by_key(|mv| mv.bits());
    let keyed = moves.into_iter().map(|mv| (mv, Key::after(game.position(), mv)));
    keyed.filter(|&(_, key)| seen.insert(key)).collect()
}

/// Of the moves that a symmetric position makes the same as `mv`, the one nearest to a1.
pub fn simplest_image(position: &Position, mv: Move) -> Move {
    let images = position.symmetries().map(|symmetry| symmetry.apply(mv, position.size()));
    images.min_by_key(|image| image.bits()).unwrap_or(mv)
}

/// For each image, the sum over the squares of a hash of the stack times a hash of where it lands.
struct Images {
    sums: [u64; 8],
    stacks: [u64; 64],
}

impl Images {
    fn of(position: &Position) -> Self {
        let mut images = Self { sums: [0; 8], stacks: [0; 64] };
        bitboard::squares(position.occupied()).for_each(|square| images.update(position, square));
        images
    }

    fn update(&mut self, position: &Position, square: Square) {
        let stack = stack_hash(position, square);
        let change = stack.wrapping_sub(std::mem::replace(&mut self.stacks[square.index()], stack));
        for (sum, symmetry) in self.sums.iter_mut().zip(Symmetry::ALL) {
            let place = PLACES[symmetry.square(square, position.size()).index()];
            *sum = sum.wrapping_add(change.wrapping_mul(place));
        }
    }

    fn key(&self, position: &Position) -> Key {
        let least = (0..8).min_by_key(|&image| self.sums[image]).unwrap_or(0);
        let doubles = position.ply() == 0 && position.rules().opening() == Opening::DoubleBlackStack;
        let swap = u64::from(position.in_swap()) * (1 + u64::from(doubles));
        let turn = u64::from(position.size()) << 3 | swap << 1 | position.to_move() as u64;
        let value = mix(self.sums[least] ^ mix(1 << 62 | turn));
        Key { value, orientation: Symmetry::ALL[least], size: position.size() }
    }
}

fn stack_hash(position: &Position, square: Square) -> u64 {
    let height = position.height(square);
    let top = u64::from(position.pieces_of(Color::Black, square));
    let hash = mix(u64::from(height) << 34 | (position.top_kind(square) as u64) << 32 | top);
    match height {
        0 => 0,
        1..=32 => hash,
        _ => position.stack(square).colors().iter().fold(hash, |hash, &color| mix(hash ^ color as u64)),
    }
}

const PLACES: [u64; 64] = {
    let (mut places, mut square) = ([0; 64], 0);
    while square < 64 {
        places[square] = mix(1 << 63 | square as u64) | 1;
        square += 1;
    }
    places
};

/// The finaliser of SplitMix64.
const fn mix(mut z: u64) -> u64 {
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{random_game, rules};

    fn game(ptn: &str) -> Game {
        Game::from_ptn(&ptn.parse().unwrap()).unwrap()
    }

    /// Users' files hold these numbers. Never change them.
    #[test]
    fn stored_keys_and_moves_stay_the_same() {
        let tall = format!("[TPS \"x8/x8/x8/x8/x8/x8/x,{}1C,x6/2S,x7 1 60\"] 60. 3b2+21", "12".repeat(20));
        let games = [
            "[Size \"6\"] 1. b1",
            "[Size \"6\"][Opening \"double black stack\"] 1. 2b1",
            "[Size \"6\"][Opening \"no-swap\"] 1. b1",
            "[Size \"5\"] 1. a1 e5 2. Cc3 Sb3 3. c3<",
            "[Size \"3\"] 1. a1 c2 2. b2 Sb1",
            &tall,
        ];
        let stored = games.map(|ptn| {
            let visits = visits(&game(ptn));
            let visit = visits[visits.len() - 2];
            format!("{:016x} {:04x}", visit.key, visit.next.unwrap().bits())
        });
        assert_eq!(
            stored,
            [
                "f7aa192aa6fec7bf 0001",
                "eaef4b8ea1fb39bd 0001",
                "249d8f5eea59d796 0001",
                "1aefe1baff21c1c9 0112",
                "80a45d4b13288c89 0051",
                "56ff138cd975e59c 0509"
            ]
        );
    }

    #[test]
    fn mirror_images_share_a_key_and_their_moves() {
        for seed in 0..24 {
            let mut game = Game::new(rules(3 + seed as u8 % 6, 0));
            for mv in random_game(game.rules(), seed) {
                let (position, key) = (game.position(), Key::of(game.position()));
                for symmetry in Symmetry::ALL {
                    let image = position.transformed(symmetry);
                    let same = Key::of(&image).restored(key.stored(mv)).unwrap();
                    assert_eq!(Key::of(&image).value, key.value);
                    assert_eq!(Key::after(&image, same), Key::after(position, mv));
                }
                game.play(mv).unwrap();
            }
            assert!(visits(&game).iter().any(|visit| visit.key == Key::of(game.position()).value));
        }
    }

    #[test]
    fn a_repeated_position_keeps_its_first_move() {
        let game = game("[Size \"4\"] 1. a1 d3 2. d3- a1> 3. d2+ b1< 4. c3");
        let (visits, key) = (visits(&game), Key::of(game.position()));
        assert_eq!((visits.len(), visits[6].key, visits[6].next), (7, key.value, None));
        let repeated = Key::of(game.truncated(2).position());
        assert_eq!(repeated.restored(visits[2].next.unwrap()), "d3-".parse().ok());
    }

    #[test]
    fn the_empty_board_has_six_distinct_moves() {
        let moves: Vec<_> = distinct_moves(&game("[Size \"6\"]")).iter().map(|mv| mv.0.to_string()).collect();
        assert_eq!(moves, ["a1", "b1", "c1", "b2", "c2", "c3"]);
    }
}
