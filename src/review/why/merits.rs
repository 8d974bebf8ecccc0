//! What one move achieves.

use super::scene::Line;
use super::step::{Aim, Inquiry, Merit, Step};
use super::{road_merits, stack_merits};

/// A merit of this weight is worth a word beside another.
pub const NOTABLE: i32 = 34;

/// To build and to block with one move is a lesson, however little each of them weighs.
pub fn is_worth_adding(first: &Merit, second: &Merit) -> bool {
    second.weight >= NOTABLE
        || matches!((first.aim, second.aim), (Aim::Build, Aim::Block) | (Aim::Block, Aim::Build))
}

/// Those of the line's move at `index`, the weightiest first.
pub fn of(line: &Line, index: usize, inquiry: &mut Inquiry<'_, '_>) -> Vec<Merit> {
    let Some(step) = Step::new(line, index) else { return Vec::new() };
    let all = road_merits::of(&step, inquiry).into_iter().chain(stack_merits::of(&step, inquiry));
    let mut merits: Vec<Merit> = all.flatten().collect();
    merits.iter_mut().for_each(|merit| merit.claims.push(step.before.playable(step.mv)));
    merits.sort_by_key(|merit| -merit.weight);
    merits
}
