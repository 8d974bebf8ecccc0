//! The evaluation cache. It remembers the first look at positions, as iterations and transpositions bring most of them back.

/// Few enough to stay in the second-level cache: a miss there costs as much as a hit here saves.
const SLOTS: usize = 1 << 15;
/// A slot holds the evaluation, the threat and above them the rest of the key.
const DATA: u64 = (1 << 17) - 1;

/// What is known at sight of an unfinished position in which the mover has no win in one.
#[derive(Clone, Copy)]
pub struct Appraisal {
    pub evaluation: i32,
    /// The opponent has a road in one.
    pub threatened: bool,
}

pub struct EvalCache {
    slots: Box<[u64; SLOTS]>,
    /// Mixed into the stored keys, so that a change forgets them all.
    salt: u64,
}

impl Default for EvalCache {
    fn default() -> Self {
        Self { slots: vec![0; SLOTS].try_into().expect("the length is SLOTS"), salt: 0 }
    }
}

impl EvalCache {
    pub fn clear(&mut self) {
        self.salt = self.salt.wrapping_add(0x9e37_79b9_7f4a_7c15);
    }

    #[inline(always)]
    pub fn slot(&self, key: u64) -> &u64 {
        &self.slots[key as usize % SLOTS]
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Appraisal> {
        let word = self.slot(key) ^ (key ^ self.salt) & !DATA;
        (word <= DATA).then_some(Appraisal { evaluation: word as i16 as i32, threatened: word >> 16 != 0 })
    }

    #[inline(always)]
    pub fn put(&mut self, key: u64, Appraisal { evaluation, threatened }: Appraisal) {
        self.slots[key as usize % SLOTS] =
            (key ^ self.salt) & !DATA | (threatened as u64) << 16 | evaluation as u16 as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::{Appraisal, EvalCache};

    #[test]
    fn an_appraisal_is_found_by_its_own_key_until_it_is_cleared() {
        let (mut eval_cache, key) = (EvalCache::default(), 0x1234_5678_9abc_def0);
        eval_cache.put(key, Appraisal { evaluation: -8000, threatened: true });
        assert!(matches!(eval_cache.get(key), Some(Appraisal { evaluation: -8000, threatened: true })));
        assert!(eval_cache.get(key ^ 1 << 40).is_none());
        eval_cache.clear();
        assert!(eval_cache.get(key).is_none());
    }
}
