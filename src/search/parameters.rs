//! Every number of the search that games at fixed nodes can tune, in evaluation units unless its comment says
//! otherwise. `waystone tune` prints lines that can replace these.

use std::ops::RangeInclusive;

/// What the tuner knows of a parameter. A `step` either way should make a difference of a few Elo.
#[derive(Clone)]
pub struct Tunable {
    pub name: &'static str,
    pub range: RangeInclusive<i32>,
    pub step: i32,
    pub field: fn(&mut Parameters) -> &mut i32,
}

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal, $range:expr, step $step:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Default for Parameters {
            fn default() -> Self {
                Self { $($name: $default),* }
            }
        }

        pub const TUNABLES: &[Tunable] =
            &[$(Tunable { name: stringify!($name), range: $range, step: $step, field: |all| &mut all.$name }),*];
    };
}

parameters! {
    aspiration_window = 17, 5..=80, step 5;
    /// Sixteenths by which it widens after each miss.
    aspiration_growth = 11, 4..=32, step 4;
    /// Plies past the horizon for which threats are still answered.
    quiescence_plies = 3, 1..=6, step 1;
    /// The correction for a full entry: of a trait of the board, of the mover's blockers, of the last move,
    /// and of a pair of moves.
    correction_weight = 90, 0..=250, step 15;
    blocker_correction_weight = 50, 0..=200, step 25;
    move_correction_weight = 105, 0..=200, step 15;
    pair_correction_weight = 65, 0..=200, step 25;
    /// Quarters that an entry moves by for each unit of error: the base plus the rate times depth.
    correction_base = 9, 0..=40, step 4;
    correction_rate = 10, 2..=40, step 3;
    /// Plies without a placement after which the evaluation starts to fade, and those in which it then halves.
    fade_start = 11, 4..=30, step 2;
    fade_plies = 43, 8..=80, step 6;
    /// For each ply that an entry of the table lacks, its score must lie this far from beta.
    table_margin = 145, 30..=400, step 25;
    reverse_futility_base = 29, 0..=100, step 10;
    reverse_futility_depth = 10, 2..=14, step 1;
    /// For each of the first two plies, and for each further one.
    reverse_futility_margin = 48, 15..=120, step 7;
    reverse_futility_deep_margin = 20, 5..=80, step 6;
    /// Taken off that margin when the evaluation has risen since the mover's last turn.
    improving_margin = 35, 0..=90, step 8;
    /// Added to that margin, in 256ths of the evaluation's distance from zero.
    lopsided_margin = 15, 0..=80, step 7;
    /// Added too: sixteenths of how much larger than usual the correction is, and this much after a spread.
    correction_margin = 7, 0..=24, step 3;
    spread_margin = 11, 0..=50, step 8;
    /// The power of the network's risk that this margin grows with, in eighths.
    reverse_futility_risk = 4, 0..=14, step 1;
    /// Sixteenths of a cut-off's lead over beta that are doubted, divided by the depth plus one.
    cut_off_doubt = 13, 0..=24, step 2;
    /// The same of how far a node falls short of alpha.
    fail_low_doubt = 7, 0..=24, step 3;
    null_move_depth = 6, 2..=14, step 1;
    null_move_reduction = 2, 1..=7, step 1;
    /// A lead over beta that is worth one more ply of reduction.
    null_move_surplus = 200, 40..=400, step 30;
    /// From this depth, a node without a move from the table loses a ply.
    internal_iterative_reduction_depth = 6, 2..=14, step 1;
    /// The greatest depth at which the killer move is tried.
    killer_depth = 2, 0..=8, step 1;
    /// Moves searched before the rest are pruned: the base plus the factor times depth squared, in eighths.
    late_moves_base = 48, 16..=100, step 7;
    late_moves_factor = 4, 1..=14, step 1;
    late_moves_under_threat = 14, 0..=60, step 10;
    /// How far below the best a move may rank, in prior units: the base plus the factor times depth.
    pv_gap_base = 670, 100..=1400, step 90;
    pv_gap_factor = 220, 40..=600, step 40;
    /// The same off the principal variation.
    rank_gap_base = 910, 300..=1800, step 90;
    rank_gap_factor = 440, 100..=900, step 50;
    /// Added to that within two plies of the horizon.
    rank_gap_near_horizon = 150, 0..=500, step 90;
    /// Taken off that: where a cut-off is expected, and times the logarithm of the move's number.
    rank_gap_at_cut = 185, 0..=800, step 60;
    rank_gap_per_lateness = 750, 200..=1400, step 70;
    /// Also taken off, in eighths, for each unit by which the best moves are more crowded than usual.
    rank_gap_per_crowding = 5, 0..=16, step 2;
    /// Sixteenths of the node's lead over beta that are added to it, and the most of the lead that counts.
    rank_gap_per_lead = 65, 0..=160, step 10;
    most_lead = 210, 60..=600, step 40;
    /// Sixteenths of that lead that come from the table's score and not from the evaluation.
    table_share_of_lead = 4, 0..=16, step 2;
    /// A first move that ranks this far above every other is searched a ply deeper.
    obvious_gap = 470, 100..=900, step 50;
    /// From this depth, so is the table's move if every other falls this far short of it.
    singular_depth = 6, 4..=14, step 1;
    singular_margin = 40, 5..=120, step 12;
    /// Off the principal variation, it gains a second ply if they fall this much further short.
    double_extension_margin = 40, 10..=150, step 15;
    /// Reductions are in 1024ths of a ply.
    reduction_base = 700, 0..=1800, step 150;
    reduction_factor = 530, 100..=1000, step 60;
    reduction_on_pv = 960, 0..=2000, step 150;
    reduction_at_cut = 580, 0..=1500, step 150;
    /// Taken off: at the root, for each ply from it up to 14, and where the table has a move.
    reduction_at_root = 820, 0..=1800, step 250;
    reduction_per_ply = 52, 0..=150, step 25;
    reduction_with_table_move = 360, 0..=1200, step 200;
    reduction_for_threat = 2070, 0..=4000, step 280;
    reduction_for_spread = 210, 0..=1200, step 140;
    reduction_for_threatening_spread = 470, 0..=1600, step 300;
    reduction_for_wall = 760, 0..=1800, step 300;
    /// For each unit by which the evaluation after the move falls short of alpha.
    reduction_per_lead = 19, 0..=45, step 3;
    /// The most that counts of such a shortfall, and of a surplus.
    most_shortfall = 275, 60..=600, step 35;
    most_surplus = 170, 0..=500, step 35;
    /// The power of the risk that this shortfall is divided by, in eighths.
    reduction_risk = 6, 0..=16, step 1;
    /// A reduced move that beats alpha by this much is searched again a ply deeper than usual.
    deeper_margin = 59, 10..=250, step 15;
    /// For each prior unit by which a move ranks below the best, in sixteenths.
    reduction_per_rank_gap = 6, 0..=30, step 2;
    /// At the root: the sixteenths of that gap that count, and the widest.
    root_gap_share = 7, 0..=16, step 1;
    root_gap_limit = 2010, 300..=3000, step 200;
    /// Prior units for a full history entry.
    history_weight = 390, 0..=900, step 55;
    continuation_weight = 285, 0..=900, step 55;
    /// With each ply of depth, history counts for this many 64ths less.
    history_fade = 3, 0..=8, step 1;
    /// Prior units for the last move to cut off: after the opponent's move, after the mover's own, and two plies up.
    countermove_bonus = 195, 0..=600, step 70;
    follow_up_bonus = 140, 0..=600, step 70;
    earlier_killer_bonus = 135, 0..=600, step 70;
    /// Prior units for a spread, and more for one of several pieces.
    spread_bonus = 65, -100..=400, step 50;
    stack_spread_bonus = 100, -100..=400, step 60;
    /// What a cut-off adds to its move's history: the base plus the bonus times depth.
    history_base = 155, 0..=800, step 100;
    history_bonus = 380, 60..=900, step 55;
    history_bonus_limit = 3130, 600..=6000, step 350;
    /// Sixteenths of the bonus, taken from each move that failed.
    history_malus = 26, 0..=48, step 4;
    unanswered_bonus = 300, 0..=700, step 50;
    /// In quarters, for each unit by which a move leaves the evaluation higher than the usual one does.
    gain_bonus = 8, 0..=20, step 2;
    usual_loss = 29, -30..=100, step 10;
    /// Extensions may lengthen a path by this many sixteenths of the iteration's depth.
    extension_share = 4, 0..=4, step 1;
}
