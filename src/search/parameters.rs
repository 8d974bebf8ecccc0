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
    aspiration_window = 20, 5..=80, step 5;
    /// Plies past the horizon for which threats are still answered.
    quiescence_plies = 3, 1..=6, step 1;
    /// The correction for a full entry: of a trait of the board, and of the last move.
    correction_weight = 85, 0..=250, step 15;
    move_correction_weight = 55, 0..=200, step 15;
    /// What an entry moves by, for each unit of error and ply of depth.
    correction_rate = 5, 1..=16, step 1;
    /// Plies without a placement after which the evaluation starts to fade, and those in which it then halves.
    fade_start = 12, 4..=30, step 2;
    fade_plies = 32, 8..=80, step 6;
    /// For each ply that an entry of the table lacks, its score must lie this far from beta.
    table_margin = 128, 30..=400, step 25;
    reverse_futility_base = 20, 0..=100, step 10;
    reverse_futility_depth = 10, 2..=14, step 1;
    /// For each of the first two plies, and for each further one.
    reverse_futility_margin = 46, 15..=120, step 7;
    reverse_futility_deep_margin = 24, 5..=80, step 6;
    /// Taken off that margin when the evaluation has risen since the mover's last turn.
    improving_margin = 32, 0..=90, step 8;
    /// Added to that margin, in 256ths of the evaluation's distance from zero.
    lopsided_margin = 17, 0..=80, step 7;
    /// The power of the network's risk that this margin grows with, in eighths.
    reverse_futility_risk = 6, 0..=14, step 1;
    /// Sixteenths of a cut-off's lead over beta that are doubted, divided by the depth plus one.
    cut_off_doubt = 11, 0..=24, step 2;
    null_move_depth = 6, 2..=14, step 1;
    null_move_reduction = 3, 1..=7, step 1;
    /// A lead over beta that is worth one more ply of reduction.
    null_move_surplus = 150, 40..=400, step 30;
    /// From this depth, a node without a move from the table loses a ply.
    internal_iterative_reduction_depth = 6, 2..=14, step 1;
    /// The greatest depth at which the killer move is tried.
    killer_depth = 2, 0..=8, step 1;
    /// Moves searched before the rest are pruned: the base plus the factor times depth squared, in eighths.
    late_moves_base = 44, 16..=100, step 7;
    late_moves_factor = 4, 1..=14, step 1;
    /// How far below the best a move may rank, in prior units: the base plus the factor times depth.
    pv_gap_base = 580, 100..=1400, step 90;
    pv_gap_factor = 200, 40..=600, step 40;
    /// The same off the principal variation.
    rank_gap_base = 880, 300..=1800, step 90;
    rank_gap_factor = 440, 100..=900, step 50;
    /// Taken off that: where a cut-off is expected, and times the logarithm of the move's number.
    rank_gap_at_cut = 300, 0..=800, step 60;
    rank_gap_per_lateness = 730, 200..=1400, step 70;
    /// Sixteenths of the node's lead over beta that are added to it, and the most of the lead that counts.
    rank_gap_per_lead = 68, 0..=160, step 10;
    most_lead = 250, 60..=600, step 40;
    /// A first move that ranks this far above every other is searched a ply deeper.
    obvious_gap = 350, 100..=900, step 50;
    /// From this depth, so is the table's move if every other falls this far short of it.
    singular_depth = 7, 4..=14, step 1;
    singular_margin = 40, 5..=120, step 12;
    /// Reductions are in 1024ths of a ply.
    reduction_base = 500, 0..=1800, step 150;
    reduction_factor = 480, 100..=1000, step 60;
    reduction_on_pv = 460, 0..=1500, step 150;
    reduction_at_cut = 400, 0..=1500, step 150;
    reduction_for_threat = 2050, 0..=4000, step 280;
    reduction_for_spread = 350, 0..=1200, step 140;
    /// For each unit by which the evaluation after the move falls short of alpha.
    reduction_per_lead = 18, 0..=45, step 3;
    /// The most that counts of such a shortfall, and of a surplus.
    most_shortfall = 260, 60..=600, step 35;
    most_surplus = 200, 0..=500, step 35;
    /// The power of the risk that this shortfall is divided by, in eighths.
    reduction_risk = 8, 0..=16, step 1;
    /// A reduced move that beats alpha by this much is searched again a ply deeper than usual.
    deeper_margin = 75, 10..=250, step 15;
    /// For each prior unit by which a move ranks below the best, in sixteenths.
    reduction_per_rank_gap = 10, 0..=30, step 2;
    /// At the root: the sixteenths of that gap that count, and the widest.
    root_gap_share = 7, 0..=16, step 1;
    root_gap_limit = 1500, 300..=3000, step 200;
    /// Prior units for a full history entry.
    history_weight = 380, 0..=900, step 55;
    continuation_weight = 300, 0..=900, step 55;
    history_bonus = 330, 60..=900, step 55;
    history_bonus_limit = 2500, 600..=6000, step 350;
    /// Sixteenths of the bonus, taken from each move that failed.
    history_malus = 22, 0..=48, step 4;
    unanswered_bonus = 200, 0..=700, step 50;
    /// In quarters, for each unit by which a move leaves the evaluation higher than the usual one does.
    gain_bonus = 6, 0..=20, step 2;
    usual_loss = 30, -30..=100, step 10;
    /// Extensions may lengthen a path by this many sixteenths of the iteration's depth.
    extension_share = 4, 0..=4, step 1;
}
