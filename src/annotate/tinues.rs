//! What a tinue in one position of a game says about its neighbours.

use super::Assessment;
use super::review::mover_at;
use crate::game::Game;

/// Spreads tinues to the positions that they prove without any search.
pub fn carry(game: &Game, positions: &mut [Assessment]) {
    // While the game follows the line of a tinue, the rest of that line is one too.
    for (ply, mv) in game.moves().iter().enumerate() {
        if let Some(proof) = positions[ply].proof.filter(|proof| proof.is_tinue)
            && let Some(rest) = positions[ply].line.strip_prefix(&[*mv])
            && !positions[ply + 1].is_tinue_for(proof.winner)
        {
            positions[ply + 1] = Assessment::tinue(proof.winner, rest.to_vec());
        }
    }
    // A player who moved into a tinue of their own had one before.
    for (ply, &mv) in game.moves().iter().enumerate() {
        let mover = mover_at(game, ply);
        if positions[ply + 1].is_tinue_for(mover) && !positions[ply].is_tinue_for(mover) {
            positions[ply] = positions[ply + 1].preceded_by(mv);
        }
    }
}

/// The positions in which the player to move may already be lost to a tinue, though that is not proved.
pub fn suspects(game: &Game, positions: &[Assessment]) -> Vec<usize> {
    let is_suspect = |&ply: &usize| {
        let (attacker, here) = (!mover_at(game, ply), &positions[ply]);
        let is_open = !here.line.is_empty() && !here.is_tinue_for(attacker) && !here.is_won_by(!attacker);
        let had_one = ply > 0 && positions[ply - 1].is_tinue_for(attacker);
        // A game that stops short may have been resigned to one.
        let has_one_next = positions.get(ply + 1).is_none_or(|next| next.is_tinue_for(attacker));
        is_open && (had_one || has_one_next || here.is_won_by(attacker))
    };
    (0..positions.len()).filter(is_suspect).collect()
}
