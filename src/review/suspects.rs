//! Picks the positions that deserve more than a first look.

use std::collections::BTreeMap;

use super::hindsight::Hindsight;
use super::judgement::{Cost, allows_tinue, lessons, misses_tinue};

/// What each look at a position costs, in first looks.
pub(super) const LOOKS: [u32; 3] = [1, 4, 16];
/// A move that seems to lose this many points gets a second look.
const DOUBTFUL: f64 = 4.0;
/// A move that still seems to lose so much gets a third, as its mark may depend on it.
const BORDERLINE: std::ops::RangeInclusive<f64> = 7.0..=30.0;

/// The positions in which the player to move may be lost to a tinue, though that is not proved.
pub(super) fn perhaps_lost(hindsight: &Hindsight<'_>) -> Vec<usize> {
    let positions = &hindsight.positions;
    let is_suspect = |&ply: &usize| {
        let (attacker, here) = (!hindsight.mover(ply), &positions[ply]);
        let is_open = !here.line.is_empty() && !here.is_tinue_for(attacker) && !here.is_won_by(!attacker);
        let had_one = ply > 0 && positions[ply - 1].is_tinue_for(attacker);
        // A game that stops short may have been resigned to one.
        let has_one_next = positions.get(ply + 1).is_none_or(|next| next.is_tinue_for(attacker));
        is_open
            && !hindsight.findings[ply].tried_as_lost
            && (had_one || has_one_next || here.is_won_by(attacker))
    };
    (0..positions.len()).filter(is_suspect).collect()
}

/// The positions to search again, each with the index of its look, the most urgent first.
pub(super) fn second_looks(hindsight: &Hindsight<'_>) -> Vec<(usize, usize)> {
    let lessons = lessons(hindsight);
    let mut wanted: BTreeMap<usize, (usize, f64)> = BTreeMap::new();
    for ply in 0..hindsight.positions.len() - 1 {
        let (mover, findings) = (hindsight.mover(ply), hindsight.findings[ply]);
        let (before, after) = (&hindsight.positions[ply], &hindsight.positions[ply + 1]);
        // If the engine liked the move and it turned out badly, another may have been better.
        let hoped = if findings.look == 0 { Cost::of(mover, &findings.own, after).points } else { 0.0 };
        let doubt = Cost::of(mover, before, after).points.max(hoped);
        let is_noted = misses_tinue(mover, before, after)
            || allows_tinue(mover, before, after)
            || lessons.contains(&ply);
        // Both sides of the comparison count: the other move, and whatever shows the worth of this one.
        let sides = [ply, hindsight.sources[ply + 1]];
        let is_settled = |side: usize| hindsight.findings[side].own.proof.is_some();
        let seen = sides
            .into_iter()
            .filter(|&side| !is_settled(side))
            .map(|side| hindsight.findings[side].look)
            .min();
        let look = match seen {
            Some(0) if doubt >= DOUBTFUL || is_noted => 1,
            Some(1) if BORDERLINE.contains(&doubt) => 2,
            _ => continue,
        };
        for side in
            sides.into_iter().filter(|&side| !is_settled(side) && hindsight.findings[side].look < look)
        {
            let entry = wanted.entry(side).or_insert((look, doubt));
            *entry = (entry.0.max(look), entry.1.max(doubt));
        }
    }
    let mut looks: Vec<_> = wanted.into_iter().collect();
    looks.sort_by(|(_, left), (_, right)| left.0.cmp(&right.0).then(right.1.total_cmp(&left.1)));
    looks.into_iter().map(|(ply, (look, _))| (ply, look)).collect()
}
