//! Every tunable number of the search, in evaluation units unless its comment says otherwise.
//!
//! They are constants, except in a build with the `tuning` feature.

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:expr;)*) => {
        #[cfg(feature = "tuning")]
        pub const DEFAULTS: [(&str, i32); [$($default),*].len()] = [$((stringify!($name), $default)),*];

        #[cfg(feature = "tuning")]
        #[allow(non_camel_case_types)]
        enum Index {
            $($name),*
        }

        $(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name() -> i32 {
                #[cfg(feature = "tuning")]
                return super::tuning::value(Index::$name as usize);
                #[cfg(not(feature = "tuning"))]
                $default
            }
        )*
    };
}

parameters! {
    aspiration_window = 20;
    /// Plies past the horizon for which threats are still answered.
    quiescence_plies = 3;
    /// The correction for a full entry: of a trait of the board, and of the last move.
    correction_weight = 85;
    move_correction_weight = 55;
    /// What an entry moves by, for each unit of error and ply of depth.
    correction_rate = 5;
    /// Plies without a placement after which the evaluation starts to fade, and those in which it then halves.
    fade_start = 12;
    fade_plies = 32;
    /// For each ply that an entry of the table lacks, its score must lie this far from beta.
    table_margin = 128;
    reverse_futility_base = 20;
    reverse_futility_depth = 6;
    reverse_futility_margin = 46;
    /// Taken off that margin when the evaluation has risen since the mover's last turn.
    improving_margin = 32;
    /// Added to that margin, in 256ths of the evaluation's distance from zero.
    lopsided_margin = 17;
    /// The power of the network's risk that this margin grows with, in eighths.
    reverse_futility_risk = 6;
    /// Sixteenths of a cut-off's lead over beta that are doubted, divided by the depth plus one.
    cut_off_doubt = 11;
    null_move_depth = 6;
    null_move_reduction = 3;
    /// A lead over beta that is worth one more ply of reduction.
    null_move_surplus = 150;
    /// From this depth, a node without a move from the table loses a ply.
    internal_iterative_reduction_depth = 6;
    /// Moves searched before the rest are pruned: the base plus the factor times depth squared, in eighths.
    late_moves_base = 44;
    late_moves_factor = 4;
    /// How far below the best a move may rank, in prior units: the base plus the factor times depth.
    pv_gap_base = 580;
    pv_gap_factor = 200;
    /// The same off the principal variation.
    rank_gap_base = 880;
    rank_gap_factor = 440;
    /// Taken off that: where a cut-off is expected, and times the logarithm of the move's number.
    rank_gap_at_cut = 300;
    rank_gap_per_lateness = 730;
    /// Sixteenths of the node's lead over beta that are added to it, and the most of the lead that counts.
    rank_gap_per_lead = 68;
    most_lead = 250;
    /// A first move that ranks this far above every other is searched a ply deeper.
    obvious_gap = 350;
    /// Reductions are in 1024ths of a ply.
    reduction_base = 500;
    reduction_factor = 480;
    reduction_on_pv = 460;
    reduction_at_cut = 400;
    reduction_for_threat = 2050;
    reduction_for_spread = 350;
    /// For each unit by which the evaluation after the move falls short of alpha.
    reduction_per_lead = 18;
    /// The most that counts of such a shortfall, and of a surplus.
    most_shortfall = 260;
    most_surplus = 200;
    /// The power of the risk that this shortfall is divided by, in eighths.
    reduction_risk = 8;
    /// A reduced move that beats alpha by this much is searched again a ply deeper than usual.
    deeper_margin = 75;
    /// For each prior unit by which a move ranks below the best, in sixteenths.
    reduction_per_rank_gap = 10;
    /// At the root: the sixteenths of that gap that count, and the widest.
    root_gap_share = 7;
    root_gap_limit = 1500;
    /// With the classic evaluation: sixteenths of the moves and the gap, and what is taken off reductions.
    classic_breadth = 24;
    classic_relief = 70;
    /// Prior units for a full history entry.
    history_weight = 380;
    continuation_weight = 300;
    history_bonus = 330;
    history_bonus_limit = 2500;
    /// Sixteenths of the bonus, taken from each move that failed.
    history_malus = 22;
    unanswered_bonus = 200;
    /// In quarters, for each unit by which a move leaves the evaluation higher than the usual one does.
    gain_bonus = 6;
    usual_loss = 30;
    /// From this depth, a node brings the network up to date for its children.
    refresh_depth = 2;
    /// Extensions may lengthen a path by this many sixteenths of the iteration's depth.
    extension_share = 4;
    /// From this depth, threads avoid each other's moves.
    sharing_depth = 2;
    /// A score that falls by this much in an iteration earns half as much time again.
    time_for_fall = 100;
    /// Percent of the remaining time's even share to aim for.
    time_share = 100;
}
