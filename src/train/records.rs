//! A self-play game, and its bytes. All numbers are little-endian.
//!
//! A record holds the game's seed (`u64`), size (`u8`), half komi (`i8`) and result (`u8`: White's score in
//! halves). Each ply is then its move (`u16`) and the mover's search score (`i16`, or -32768 if there is none).
//!
//! Version 2 adds two things. If the size has its top bit set, the result is followed by the opening, White's
//! stones and capstones and Black's (`u8`s). And a move with the score -32767 was played in place of the
//! one before it, which the search chose.

use anyhow::{Context, Result, ensure};

use crate::board::{Color, Move, Opening, Position, Rules};

const FIXED_BYTES: usize = 11;
const VARIANT_BYTES: usize = 5;
const IS_VARIANT: u8 = 0x80;
const OPENINGS: [Opening; 3] = [Opening::Swap, Opening::NoSwap, Opening::DoubleBlackStack];
const NO_SCORE: i16 = i16::MIN;
const PLAYED_INSTEAD: i16 = i16::MIN + 1;
pub const MAX_PLIES: usize = 1000;
pub const MAX_BYTES: usize = FIXED_BYTES + VARIANT_BYTES + 8 * MAX_PLIES;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Names the game: the same seed and engine play it again.
    pub seed: u64,
    pub rules: Rules,
    /// 2 for a White win, 1 for a draw and 0 for a Black win.
    pub white_halves: u8,
    pub plies: Vec<Ply>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    pub played: Move,
    /// The search's move, and its score for the mover.
    pub search: Option<(Move, i16)>,
}

pub fn is_variant(rules: &Rules) -> bool {
    !rules.has_standard_reserves() || rules.opening() != Opening::Swap
}

impl Record {
    pub fn scored_positions(&self) -> usize {
        self.plies.iter().filter(|ply| ply.search.is_some()).count()
    }

    pub fn position_after(&self, plies: usize) -> Position {
        let mut position = Position::new(self.rules);
        for ply in &self.plies[..plies] {
            position.play(ply.played);
        }
        position
    }

    /// Version 1 keeps no search of a move that was not played, and holds no variants.
    pub fn encode(&self, version: u32) -> Vec<u8> {
        let (rules, variant) = (&self.rules, is_variant(&self.rules));
        let mut body = self.seed.to_le_bytes().to_vec();
        body.extend([
            rules.size() | if variant { IS_VARIANT } else { 0 },
            rules.half_komi() as u8,
            self.white_halves,
        ]);
        if variant {
            body.extend(
                OPENINGS.iter().position(|&opening| opening == rules.opening()).map(|index| index as u8),
            );
            body.extend(
                Color::ALL.map(|color| rules.reserve(color)).iter().flat_map(|held| [held.stones, held.caps]),
            );
        }
        let mut push =
            |mv: Move, score: i16| body.extend([mv.bits().to_le_bytes(), score.to_le_bytes()].concat());
        for &Ply { played, search } in &self.plies {
            match search {
                Some((best, score)) if best == played => push(played, score),
                Some((best, score)) if version > 1 => {
                    push(best, score);
                    push(played, PLAYED_INSTEAD);
                }
                _ => push(played, NO_SCORE),
            }
        }
        body
    }

    pub fn decode(body: &[u8]) -> Result<Self> {
        const SHORT: &str = "the record is too short";
        let (&[seed @ .., size, half_komi, white_halves], mut entries) =
            body.split_first_chunk::<FIXED_BYTES>().context(SHORT)?;
        let mut rules = Rules::new((size & !IS_VARIANT).into())?.with_half_komi((half_komi as i8).into())?;
        if size & IS_VARIANT != 0 {
            let (&[opening, counts @ ..], rest) =
                entries.split_first_chunk::<VARIANT_BYTES>().context(SHORT)?;
            let [white_stones, white_caps, black_stones, black_caps] = counts.map(u32::from);
            let opening = *OPENINGS.get(opening as usize).context("the opening is unknown")?;
            rules = rules
                .with_opening(opening)
                .with_reserves([white_stones, black_stones], [white_caps, black_caps])?;
            entries = rest;
        }
        ensure!(white_halves <= 2, "the result is unknown");
        let mut plies: Vec<Ply> = Vec::with_capacity(entries.len() / 4);
        for &[a, b, c, d] in entries.as_chunks().0 {
            let (mv, score) = (Move::from_bits(u16::from_le_bytes([a, b])), i16::from_le_bytes([c, d]));
            match plies.last_mut() {
                Some(last) if score == PLAYED_INSTEAD => last.played = mv,
                _ => plies.push(Ply { played: mv, search: (score != NO_SCORE).then_some((mv, score)) }),
            }
        }
        let mut position = Position::new(rules);
        for ply in &plies {
            let legal = position.flat_outcome().is_none() && position.is_legal(ply.played);
            ensure!(legal, "ply {} is illegal", position.ply() + 1);
            position.play(ply.played);
        }
        Ok(Self { seed: u64::from_le_bytes(seed), rules, white_halves, plies })
    }
}
