//! The policy cache. It remembers the best-ranked moves of positions, as ranking costs more than anything
//! else at a node and each iteration meets the last one's positions again.

use crate::cpu::HugePage;
use crate::eval::Ranked;

/// As many as fill a cache line beside the position's key.
pub const LENGTH: usize = 14;
const SLOTS: usize = 1 << 15;

/// Best first, and `Ranked::NONE` where the moves ran out.
pub type Shortlist = [Ranked; LENGTH];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Slot {
    key: u64,
    list: Shortlist,
}

/// Takes no memory until something is stored.
#[derive(Default)]
pub struct PolicyCache {
    slots: Option<Box<HugePage<Slot, SLOTS>>>,
    /// Mixed into the stored keys, so that a change forgets them all.
    salt: u64,
}

impl PolicyCache {
    pub fn clear(&mut self) {
        self.salt = self.salt.wrapping_add(0x9e37_79b9_7f4a_7c15);
    }

    #[inline(always)]
    pub fn slot(&self, key: u64) -> Option<&Slot> {
        Some(&self.slots.as_ref()?.0[key as usize % SLOTS])
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Shortlist> {
        self.slot(key).filter(|slot| slot.key == key ^ self.salt).map(|slot| slot.list)
    }

    #[inline(always)]
    pub fn put(&mut self, key: u64, list: Shortlist) {
        let slots = self.slots.get_or_insert_with(|| HugePage::filled(Slot::default()));
        slots.0[key as usize % SLOTS] = Slot { key: key ^ self.salt, list };
    }
}
