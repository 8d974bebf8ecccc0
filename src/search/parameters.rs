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
    aspiration_window = 24;
    /// Plies past the horizon for which threats are still answered.
    quiescence_plies = 3;
    /// The correction for a full entry.
    correction_weight = 130;
    reverse_futility_depth = 6;
    reverse_futility_margin = 36;
    /// Taken off that margin when the evaluation has risen since the mover's last turn.
    improving_margin = 20;
    null_move_depth = 5;
    null_move_reduction = 3;
    /// A lead over beta that is worth one more ply of reduction.
    null_move_surplus = 150;
    /// From this depth, a node without a move from the table loses a ply.
    table_reduction_depth = 5;
    futility_depth = 4;
    futility_base = 100;
    futility_margin = 110;
    /// Moves searched before the rest are pruned: the base plus the factor times depth squared, in quarters.
    late_moves_base = 12;
    late_moves_factor = 3;
    /// Sixteenths of that number, on the principal variation and at futile nodes.
    pv_share = 19;
    futile_share = 7;
    /// How far below the best a move may rank, in prior units: the base plus the factor times depth.
    rank_gap_base = 280;
    rank_gap_factor = 250;
    /// Reductions are in 1024ths of a ply.
    reduction_base = 900;
    reduction_factor = 650;
    reduction_on_pv = 600;
    reduction_at_cut = 400;
    reduction_for_threat = 2200;
    /// For each prior unit by which a move ranks below the best, in sixteenths.
    reduction_per_rank_gap = 12;
    /// With the classic evaluation: sixteenths of the moves and the gap, and what is taken off reductions.
    classic_breadth = 28;
    classic_relief = 200;
    /// Prior units for a full history entry.
    history_weight = 400;
    history_bonus = 300;
    history_bonus_limit = 2500;
    /// Percent of the remaining time's even share to aim for.
    time_share = 100;
}
