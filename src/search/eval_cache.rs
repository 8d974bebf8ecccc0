//! The evaluation cache. It remembers the first look at positions, as iterations and transpositions bring most of them back.

use crate::cpu::HugePage;
use crate::eval::{LIMIT, Risk};

/// Enough for the positions of the last few searches of a fast game.
const SLOTS: usize = 1 << 18;
/// A slot holds the evaluation, the threat, the risk, and above them the rest of the key.
const THREAT: u32 = LIMIT.ilog2() + 2;
const RISK: u32 = THREAT + 1;
const DATA: u64 = (1 << (RISK + Risk::BITS)) - 1;

/// What is known at sight of an unfinished position in which the mover has no win in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaticEval {
    pub evaluation: i32,
    pub risk: Risk,
    /// The opponent has a road in one.
    pub threatened: bool,
}

/// Takes no memory until something is stored.
#[derive(Default)]
pub struct EvalCache {
    slots: Option<Box<HugePage<u64, SLOTS>>>,
    /// Mixed into the stored keys, so that a change forgets them all.
    salt: u64,
}

impl EvalCache {
    pub fn clear(&mut self) {
        self.salt = self.salt.wrapping_add(0x9e37_79b9_7f4a_7c15);
    }

    #[inline(always)]
    pub fn slot(&self, key: u64) -> Option<&u64> {
        Some(&self.slots.as_ref()?.0[key as usize % SLOTS])
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<StaticEval> {
        let word = self.slot(key)? ^ (key ^ self.salt) & !DATA;
        let field = |start: u32, bits: u32| (word as i32) << (32 - start - bits) >> (32 - bits);
        (word <= DATA).then_some(StaticEval {
            evaluation: field(0, THREAT),
            risk: Risk(field(RISK, Risk::BITS)),
            threatened: field(THREAT, 1) != 0,
        })
    }

    #[inline(always)]
    pub fn put(&mut self, key: u64, StaticEval { evaluation, risk, threatened }: StaticEval) {
        let field = |value: i32, start: u32, bits: u32| (value as u64 & ((1 << bits) - 1)) << start;
        self.slots.get_or_insert_with(|| HugePage::filled(0)).0[key as usize % SLOTS] = (key ^ self.salt)
            & !DATA
            | field(evaluation, 0, THREAT)
            | field(threatened.into(), THREAT, 1)
            | field(risk.0, RISK, Risk::BITS);
    }
}

#[cfg(test)]
mod tests {
    use super::{EvalCache, LIMIT, Risk, StaticEval};

    #[test]
    fn a_static_eval_is_found_by_its_own_key_until_it_is_cleared() {
        let (mut eval_cache, key) = (EvalCache::default(), 0x1234_5678_9abc_def0);
        for (evaluation, risk, threatened) in [(-LIMIT, Risk(31), false), (LIMIT, Risk(-32), true)] {
            let static_eval = StaticEval { evaluation, risk, threatened };
            eval_cache.put(key, static_eval);
            assert_eq!(eval_cache.get(key), Some(static_eval));
        }
        assert!(eval_cache.get(key ^ 1 << 40).is_none());
        eval_cache.clear();
        assert!(eval_cache.get(key).is_none());
    }
}
