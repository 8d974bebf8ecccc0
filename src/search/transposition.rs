//! The transposition table, shared between threads without locks.
//!
//! A slot is two words: the data, and the key XORed with it. A torn write fails the key check.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::score::PROVEN;
use crate::board::Move;
use crate::cpu::{Tier, zeroed_words};

const BUCKET_WORDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mv: Move,
    pub score: i32,
    pub depth: i32,
    pub bound: Bound,
}

impl Entry {
    /// Whether the true score is known to be at least as far from `than` as the stored one.
    #[inline(always)]
    pub fn settles(&self, than: i32) -> bool {
        self.bound as u8 & if self.score >= than { Bound::Lower as u8 } else { Bound::Upper as u8 } != 0
    }

    /// Whether the mover is known to win, or to lose, at least as soon as the score says.
    #[inline(always)]
    pub fn is_proof(&self) -> bool {
        self.score.abs() >= PROVEN && self.settles(0)
    }

    /// Whether this is a proof that says at least as much as `score` does.
    #[inline(always)]
    pub fn proves(&self, score: i32) -> bool {
        self.is_proof() && if self.score > 0 { self.score >= score } else { self.score <= score }
    }
}

pub struct TranspositionTable {
    words: Box<[AtomicU64]>,
    /// Where the first cache line starts.
    offset: usize,
    buckets: usize,
    /// Counts searches. Entries from before `oldest` read as empty, which makes clearing free.
    age: u16,
    oldest: u16,
}

impl Drop for TranspositionTable {
    /// Once glibc has freed a mapped block of under 32 MB, it keeps later ones of that size for ever,
    /// which a server would pile up. Shrinking the block first gives its pages back and avoids that.
    fn drop(&mut self) {
        let mut words = std::mem::take(&mut self.words).into_vec();
        words.truncate(1);
        words.shrink_to_fit();
        std::hint::black_box(&words);
    }
}

impl TranspositionTable {
    /// `None` if the memory cannot be had.
    pub fn new(megabytes: usize) -> Option<Self> {
        let buckets = megabytes.max(1).checked_mul(1 << 14)?;
        let words = zeroed_words(buckets.checked_add(1)?.checked_mul(BUCKET_WORDS)?)?;
        let offset = words.as_ptr().addr().wrapping_neg() % 64 / 8;
        Some(Self { words, offset, buckets, age: 1, oldest: 1 })
    }

    pub fn clear(&mut self) {
        // Renumbering now, while nothing is worth keeping, spares a game the wipe in `start_search`.
        if self.age > u16::MAX / 2 {
            self.wipe();
        }
        self.age += 1;
        self.oldest = self.age;
    }

    pub fn start_search(&mut self) {
        if self.age == u16::MAX {
            self.wipe();
        }
        self.age += 1;
    }

    fn wipe(&mut self) {
        // Untouched pages stay untouched.
        self.words.iter_mut().map(AtomicU64::get_mut).filter(|word| **word != 0).for_each(|word| *word = 0);
        (self.age, self.oldest) = (1, 1);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]] {
        let start = self.offset + BUCKET_WORDS * ((key as u128 * self.buckets as u128) >> 64) as usize;
        self.words[start..start + BUCKET_WORDS].as_chunks().0
    }

    #[inline(always)]
    pub fn prefetch<T: Tier>(&self, tier: T, key: u64) {
        tier.prefetch(&self.bucket(key)[0]);
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        for [check, data] in self.bucket(key) {
            let data = data.load(Relaxed);
            if check.load(Relaxed) ^ data == key && age_of(data) >= self.oldest {
                return Some(decoded(data, ply));
            }
        }
        None
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(key);
        let (mut victim, mut least) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let data = slot[1].load(Relaxed);
            let live = age_of(data) >= self.oldest;
            if live && slot[0].load(Relaxed) ^ data == key {
                let deeper = age_of(data) == self.age && depth_of(data) > entry.depth + 3;
                // A proof outlasts any estimate, and any longer proof.
                let old = decoded(data, ply);
                if (old.is_proof() || deeper && entry.bound != Bound::Exact) && entry.score.abs() < PROVEN
                    || entry.is_proof() && old.score != entry.score && old.proves(entry.score)
                {
                    return;
                }
                if entry.mv == Move::NONE {
                    entry.mv = Move::from_bits(data as u16);
                }
                victim = slot;
                break;
            }
            let worth = if live { depth_of(data) - 4 * (self.age - age_of(data)) as i32 } else { i32::MIN };
            if worth < least {
                (victim, least) = (slot, worth);
            }
        }
        let data = entry.mv.bits() as u64
            | (shifted(entry.score, ply as i32) as u16 as u64) << 16
            | (entry.depth as u8 as u64) << 32
            | (entry.bound as u64) << 40
            | (self.age as u64) << 48;
        victim[0].store(key ^ data, Relaxed);
        victim[1].store(data, Relaxed);
    }

    /// The share of a sample that the current search has written, in thousandths.
    pub fn fullness(&self) -> u32 {
        let sample = self.words[self.offset..].as_chunks::<2>().0.iter().take(250);
        4 * sample.filter(|slot| age_of(slot[1].load(Relaxed)) == self.age).count() as u32
    }
}

#[inline(always)]
fn decoded(data: u64, ply: usize) -> Entry {
    let bound = [Bound::Exact, Bound::Upper, Bound::Lower, Bound::Exact][(data >> 40) as usize & 3];
    let score = shifted((data >> 16) as i16 as i32, -(ply as i32));
    Entry { mv: Move::from_bits(data as u16), score, depth: depth_of(data), bound }
}

#[inline(always)]
fn age_of(data: u64) -> u16 {
    (data >> 48) as u16
}

#[inline(always)]
fn depth_of(data: u64) -> i32 {
    (data >> 32) as i8 as i32
}

/// Proven scores count from the root in the search, but from the position itself in the table.
#[inline(always)]
fn shifted(score: i32, plies: i32) -> i32 {
    if score.abs() >= PROVEN { score + score.signum() * plies } else { score }
}

#[cfg(test)]
mod tests {
    use super::{Bound, Entry, TranspositionTable};
    use crate::search::score::WIN;

    #[test]
    fn a_proven_score_is_read_back_relative_to_the_new_ply() {
        let mut table = TranspositionTable::new(1).unwrap();
        let entry = Entry { mv: "3a1>21".parse().unwrap(), score: 9 - WIN, depth: -2, bound: Bound::Upper };
        table.store(77, 4, entry);
        assert_eq!(table.probe(77, 6), Some(Entry { score: 11 - WIN, ..entry }));
        assert_eq!(table.probe(78, 6), None);
        table.clear();
        assert_eq!(table.probe(77, 6), None);
    }

    #[test]
    fn the_shortest_proof_is_kept() {
        let table = TranspositionTable::new(1).unwrap();
        for (sign, bound) in [(1, Bound::Lower), (-1, Bound::Upper)] {
            let key = bound as u64;
            let kept = [WIN - 9, WIN - 11, 50, WIN - 7].map(|score| {
                table.store(
                    key,
                    2,
                    Entry { mv: "a1".parse().unwrap(), score: sign * score, depth: 5, bound },
                );
                sign * table.probe(key, 2).unwrap().score
            });
            assert_eq!(kept, [WIN - 9, WIN - 9, WIN - 9, WIN - 7]);
        }
    }

    #[test]
    fn old_entries_stay_gone_when_the_age_wraps() {
        let mut table = TranspositionTable::new(1).unwrap();
        table.start_search();
        table.store(5, 0, Entry { mv: "a1".parse().unwrap(), score: 1, depth: 1, bound: Bound::Exact });
        table.clear();
        for _ in 0..70_000 {
            table.start_search();
            assert_eq!(table.probe(5, 0), None);
        }
    }
}
