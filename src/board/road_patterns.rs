//! The few spreads worth trying when looking for a road.
//!
//! A road cares only which squares end up showing the mover's colour. Of all the patterns that enter
//! the same squares, those that show it on a subset of another's squares can be skipped.

use std::ops::Range;
use std::sync::LazyLock;

use super::rays;

struct Table {
    patterns: Vec<u8>,
    /// By the hand with a leading 1, then by steps, then by whether the top must drop alone.
    ranges: Vec<[[Range<u16>; 2]; 8]>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut patterns = Vec::new();
    let mut ranges = |marked: u32, steps: usize, lone_top: usize| {
        let start = patterns.len() as u16;
        push_maximal(marked, steps as u32, lone_top as u8, &mut patterns);
        start..patterns.len() as u16
    };
    let by_steps =
        |marked| std::array::from_fn(|steps| std::array::from_fn(|lone_top| ranges(marked, steps, lone_top)));
    let ranges = (0..512).map(by_steps).collect();
    Table { patterns, ranges }
});

fn push_maximal(marked: u32, steps: u32, lone_top: u8, patterns: &mut Vec<u8>) {
    let mut kept: Vec<(u8, u32)> = Vec::new();
    for &pattern in
        rays::patterns(marked.max(1).ilog2(), steps).iter().filter(|&pattern| pattern & lone_top == lone_top)
    {
        let shown =
            (0..8).filter(|bit| pattern >> bit & 1 != 0).fold(0, |shown, bit| shown << 1 | marked >> bit & 1);
        if kept.iter().all(|&(_, other)| shown & !other != 0) {
            kept.retain(|&(_, other)| other & !shown != 0);
            kept.push((pattern, shown));
        }
    }
    patterns.extend(kept.into_iter().map(|(pattern, _)| pattern));
}

/// `beneath` has a bit for each of the mover's pieces under the top, starting just below it.
#[inline(always)]
pub fn road_patterns(beneath: u32, hand: u32, steps: u32, lone_top: bool) -> &'static [u8] {
    let marked = beneath & ((1 << hand) - 1) | 1 << hand;
    let range = &TABLE.ranges[marked as usize][steps as usize & 7][lone_top as usize];
    &TABLE.patterns[range.start as usize..range.end as usize]
}
