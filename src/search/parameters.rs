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
    killers = 1;
    threat_extension = 0;
    threat_probe = 0;
    correction_weight = 80;
    improving_margin = 25;
    improving_reduction = 0;
    futile_share = 5;
    pv_share = 20;
    root_share = 24;
    rank_gap_base = 450;
    rank_gap_factor = 250;
    shortfall_reduction = 0;
    table_reduction_depth = 4;
    late_moves_linear = 0;
    aspiration_window = 40;
    /// Plies past the horizon for which threats are still answered.
    quiescence_plies = 4;
    /// Defences tried past the horizon once one holds.
    quiescence_moves = 1;
    reverse_futility_depth = 6;
    reverse_futility_base = 0;
    reverse_futility_margin = 55;
    null_move_depth = 4;
    null_move_reduction = 3;
    null_move_surplus = 150;
    futility_depth = 4;
    futility_base = 100;
    futility_margin = 110;
    /// Moves searched before the rest are pruned: the base plus the factor times depth squared, in quarters.
    late_moves_base = 9;
    late_moves_factor = 4;
    /// Reductions are in 1024ths of a ply.
    reduction_base = 1200;
    reduction_factor = 450;
    reduction_on_pv = 600;
    reduction_at_cut = 700;
    reduction_for_threat = 1600;
    /// Per unit by which a move ranks below the best, in sixteenths.
    reduction_per_rank_gap = 14;
    /// Prior units for a full history entry.
    history_weight = 400;
    history_bonus = 300;
    history_bonus_limit = 2500;
    /// Percent of the remaining time's even share to aim for.
    time_share = 100;
}
