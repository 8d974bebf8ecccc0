//! What has been learnt about positions. It starts small and doubles up to a fixed size, so that an
//! easy problem stays in the cache and clearing costs little.

use super::path::Path;
use super::status::{Goal, NO_ANCHOR, Numbers, Status};
use crate::board::Move;
use crate::cpu::Tier;

const WAYS: usize = 4;
const FIRST_BUCKETS: usize = 256;
/// Goals at least this long share their proof numbers.
const FAR: u8 = 40;

/// `work` is the logarithm of the nodes that a fact cost.
#[derive(Clone, Copy, Default)]
enum Fact {
    #[default]
    Empty,
    Open {
        goal: Goal,
        work: u8,
        proof: u16,
        disproof: u16,
    },
    Won {
        plies: u8,
        work: u8,
        mv: Move,
    },
    Safe {
        goal: Goal,
        work: u8,
    },
    /// Safe only when reached through the same last `span` positions.
    SafeOnPath {
        goal: Goal,
        span: u8,
        signature: u32,
    },
}

impl Fact {
    #[inline(always)]
    fn worth(self) -> u8 {
        match self {
            Self::Empty => 0,
            Self::SafeOnPath { .. } => 4,
            Self::Open { work, .. } | Self::Safe { work, .. } => 1 + work,
            // Lines and proofs are read back from these.
            Self::Won { work, .. } => 6 + work,
        }
    }

    /// Whether `old`, about the same position, is of no more use.
    #[inline(always)]
    fn supersedes(self, old: Self) -> bool {
        match (self, old) {
            (Self::Won { plies, .. }, Self::Open { goal, .. }) => plies <= goal.plies,
            (Self::Won { .. }, Self::Won { .. }) => true,
            (Self::Safe { goal, .. }, Self::Safe { goal: old, .. }) => covers(goal, old),
            (
                Self::Open { goal, .. } | Self::Safe { goal, .. } | Self::SafeOnPath { goal, .. },
                Self::Open { goal: old, .. } | Self::SafeOnPath { goal: old, .. },
            ) => alike(goal, old) || matches!(self, Self::Safe { .. }) && covers(goal, old),
            _ => false,
        }
    }
}

#[inline(always)]
fn covers(refuted: Goal, asked: Goal) -> bool {
    refuted.plies >= asked.plies && refuted.quiet >= asked.quiet
}

#[inline(always)]
fn alike(a: Goal, b: Goal) -> bool {
    a.quiet == b.quiet && a.plies.min(FAR) == b.plies.min(FAR)
}

/// Keeps the leading eleven bits of a proof number, and their place.
#[inline(always)]
fn pack(number: u32) -> u16 {
    let shift = (number | 1).ilog2().saturating_sub(10);
    (shift << 11 | number >> shift) as u16
}

#[inline(always)]
fn unpack(packed: u16) -> u32 {
    u32::from(packed & 0x7ff) << (packed >> 11)
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    fact: Fact,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; WAYS]);

const _: () = assert!(size_of::<Bucket>() == 64);

pub struct ProofTable {
    buckets: Vec<Bucket>,
    most_buckets: usize,
    filled: usize,
}

impl ProofTable {
    /// A table of at most `bytes`.
    pub fn new(bytes: usize) -> Self {
        let most_buckets = 1 << (bytes / size_of::<Bucket>()).max(1).ilog2();
        let mut table = Self { buckets: Vec::with_capacity(most_buckets), most_buckets, filled: 0 };
        table.clear();
        table
    }

    pub fn clear(&mut self) {
        self.buckets.clear();
        self.buckets.resize(FIRST_BUCKETS.min(self.most_buckets), Bucket::default());
        self.filled = 0;
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        key as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    pub fn prefetch<T: Tier>(&self, tier: T, key: u64) {
        tier.prefetch(&self.buckets[self.index(key)]);
    }

    /// What is known about `goal` in the position at the end of `path`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn get(&self, key: u64, goal: Goal, path: &Path) -> Option<Status> {
        let mut found = None;
        for entry in self.buckets[self.index(key)].0.iter().filter(|entry| entry.key == key) {
            match entry.fact {
                Fact::Won { plies, .. } if plies <= goal.plies => return Some(Status::Won { plies }),
                Fact::Safe { goal: refuted, .. } if covers(refuted, goal) => {
                    return Some(Status::safe(refuted.plies));
                }
                Fact::SafeOnPath { goal: refuted, span, signature }
                    if covers(refuted, goal) && path.signature(span.into()) == Some(signature) =>
                {
                    return Some(Status::Safe { plies: refuted.plies, anchor: path.depth() as u8 - span });
                }
                Fact::Open { goal: open, proof, disproof, .. } if alike(open, goal) => {
                    found = Some(Status::Open(Numbers { proof: unpack(proof), disproof: unpack(disproof) }));
                }
                _ => {}
            }
        }
        found
    }

    /// The shortest win known, and its first move if the attacker is to move.
    pub fn win(&self, key: u64) -> Option<(u8, Move)> {
        self.buckets[self.index(key)].0.iter().find_map(|entry| match entry.fact {
            Fact::Won { plies, mv, .. } if entry.key == key => Some((plies, mv)),
            _ => None,
        })
    }

    /// Records what `nodes` of search found for `goal`. `mv` is the winning move, if there is one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn put(&mut self, key: u64, goal: Goal, path: &Path, status: Status, mv: Move, nodes: u64) {
        let mut work = (nodes | 1).ilog2() as u8;
        let index = self.index(key);
        for entry in self.buckets[index].0.iter().filter(|entry| entry.key == key) {
            match entry.fact {
                Fact::Open { goal: open, work: earlier, .. } if alike(open, goal) => work = work.max(earlier),
                Fact::Won { work: earlier, .. } if status.favours(true) => work = work.max(earlier),
                _ => {}
            }
        }
        let fact = match status {
            Status::Open(Numbers { proof, disproof }) => {
                Fact::Open { goal, work, proof: pack(proof), disproof: pack(disproof) }
            }
            Status::Won { plies } => Fact::Won { plies, work, mv },
            Status::Safe { plies, anchor: NO_ANCHOR } => Fact::Safe { goal: Goal { plies, ..goal }, work },
            Status::Safe { plies, anchor } => {
                let span = path.depth() as u8 - anchor;
                let signature = path.signature(span.into()).expect("an anchor is on the path");
                Fact::SafeOnPath { goal: Goal { plies, ..goal }, span, signature }
            }
        };
        let bucket = &mut self.buckets[index].0;
        for old in bucket.iter_mut().filter(|old| old.key == key && fact.supersedes(old.fact)) {
            old.fact = Fact::Empty;
            self.filled -= 1;
        }
        let slot = bucket.iter_mut().min_by_key(|old| old.fact.worth()).expect("a bucket has entries");
        self.filled += matches!(slot.fact, Fact::Empty) as usize;
        *slot = Entry { key, fact };
        if self.filled > self.buckets.len() && self.buckets.len() < self.most_buckets {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let half = self.buckets.len();
        for index in 0..half {
            let mut upper = Bucket::default();
            for (entry, moved) in self.buckets[index].0.iter_mut().zip(&mut upper.0) {
                if entry.key as usize & half != 0 {
                    *moved = std::mem::take(entry);
                }
            }
            self.buckets.push(upper);
        }
    }
}
