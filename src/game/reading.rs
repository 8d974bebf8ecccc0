//! What can be read off the board of a game.

use super::Game;
use crate::board::{Color, Move, Outcome, Position, Reserve, Square, Stack};

impl Game {
    /// The pieces on a square. A square that this board lacks is empty.
    pub fn stack(&self, square: Square) -> Stack {
        self.position.stack(square)
    }

    /// The pieces that `color` has yet to place.
    pub fn reserve(&self, color: Color) -> Reserve {
        self.position.reserve(color)
    }

    /// How many stacks have a flat of `color`'s on top. Komi is not included.
    pub fn flat_count(&self, color: Color) -> u32 {
        self.position.flats(color).count_ones()
    }

    /// Plies since the empty board, as the move number implies.
    pub fn ply(&self) -> u32 {
        self.position.ply()
    }

    /// Whether the player to move must place one of the opponent's flats.
    pub fn in_swap(&self) -> bool {
        self.position.in_swap()
    }

    /// The moves that win at once, by a road or on flats.
    pub fn winning_moves(&self) -> Vec<Move> {
        let mover = Some(self.to_move());
        self.moves_that_end(self.position.clone(), |outcome| outcome.winner() == mover)
    }

    /// The moves that would complete `color`'s road if it had the turn. A player is in tak if the
    /// opponent has any.
    pub fn road_threats(&self, color: Color) -> Vec<Move> {
        if self.in_swap() {
            return Vec::new();
        }
        let mut position = self.position.clone();
        if color != self.to_move() {
            position.pass();
        }
        self.moves_that_end(position, |outcome| outcome == Outcome::Road(color))
    }

    fn moves_that_end(&self, mut position: Position, is_wanted: impl Fn(Outcome) -> bool) -> Vec<Move> {
        let mut moves = if self.outcome().is_some() { Vec::new() } else { position.legal_moves() };
        moves.retain(|&mv| {
            let before = position.play(mv);
            let outcome = position.outcome();
            position.undo(mv, before);
            outcome.is_some_and(&is_wanted)
        });
        moves
    }

    /// The road that won the game: a shortest path from edge to edge, in order from rank 1 or from file a.
    pub fn road(&self) -> Option<Vec<Square>> {
        let Outcome::Road(winner) = self.outcome()? else { return None };
        self.position.shortest_road(winner)
    }
}

#[cfg(test)]
mod tests {
    use crate::board::testing::{random_game, rules};
    use crate::board::{Color, Kind, Move, MoveParts, Outcome, Square};
    use crate::cpu::Portable;
    use crate::game::Game;

    fn games() -> impl Iterator<Item = Game> {
        (0..120).map(|seed| {
            let mut game = Game::new(rules(3 + seed as u8 % 6, 0));
            random_game(game.rules(), seed).into_iter().for_each(|mv| game.play(mv).unwrap());
            game
        })
    }

    #[test]
    fn the_road_is_a_path_that_needs_every_square() {
        let mut roads = 0;
        for game in games() {
            let Some(Outcome::Road(winner)) = game.outcome() else {
                assert_eq!(game.road(), None);
                continue;
            };
            let road = game.road().unwrap();
            let is_road_piece =
                |square| game.stack(square).top().is_some_and(|top| top.0 == winner && top.1 != Kind::Wall);
            assert!(road.iter().copied().all(is_road_piece));
            assert!(
                road.windows(2)
                    .all(|w| w[0].file().abs_diff(w[1].file()) + w[0].rank().abs_diff(w[1].rank()) == 1)
            );
            let set: u64 = road.iter().map(|square| square.bit()).sum();
            assert_eq!(game.position().road_among(Portable, set), set);
            assert!(road.iter().all(|square| game.position().road_among(Portable, set ^ square.bit()) == 0));
            roads += 1;
        }
        assert!(roads > 20, "{roads}");
    }

    #[test]
    fn of_two_roads_the_shorter_is_given() {
        let game = Game::from_tps("1,1,x2/x,1,x2/1,1,1,1/1,x3 2 9", 0).unwrap();
        assert_eq!(
            game.road(),
            Some(["a2", "b2", "c2", "d2"].map(|name| name.parse::<Square>().unwrap()).into())
        );
    }

    #[test]
    fn threats_agree_with_the_fast_test_as_games_are_undone() {
        for mut game in games().take(24) {
            assert!(game.winning_moves().is_empty() && game.road_threats(Color::White).is_empty());
            for _ in 0..12.min(game.moves().len()) {
                let (after, last) = (game.tps(), game.undo().unwrap());
                let mut again = game.clone();
                again.play(last).unwrap();
                assert_eq!(again.tps(), after);
                assert_eq!(game.winning_moves().is_empty(), game.position().winning_move().is_none());
                for color in Color::ALL {
                    let threats = game.road_threats(color);
                    let fast = game.position().road_threat(color);
                    assert!(fast.map_or(threats.is_empty(), |mv| threats.contains(&mv)), "{}", game.tps());
                }
            }
        }
    }

    #[test]
    fn a_move_is_rebuilt_from_its_parts() {
        for mv in games().take(12).flat_map(|game| game.moves().to_vec()) {
            let rebuilt = match mv.parts() {
                MoveParts::Place { square, kind } => Some(Move::place(square, kind)),
                MoveParts::Spread { from, direction, drops } => Move::from_drops(from, direction, &drops),
            };
            assert_eq!(rebuilt, Some(mv));
            assert_eq!(mv.squares().iter().map(|square| square.bit()).sum::<u64>(), mv.touched());
        }
    }
}
