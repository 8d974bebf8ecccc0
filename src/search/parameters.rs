//! Every tunable number of the search, in evaluation units unless its comment says otherwise.
//!
//! They are constants, but a build with the `tuning` feature reads `WAYSTONE_<NAME>` from the environment.

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name() -> i32 {
            #[cfg(feature = "tuning")]
            {
                static VALUE: std::sync::LazyLock<i32> = std::sync::LazyLock::new(|| {
                    let variable = concat!("WAYSTONE_", stringify!($name)).to_uppercase();
                    std::env::var(variable).ok().and_then(|text| text.parse().ok()).unwrap_or($default)
                });
                *VALUE
            }
            #[cfg(not(feature = "tuning"))]
            $default
        }
    )*};
}

parameters! {
    aspiration_window = 40;
    /// Plies past the horizon for which threats are still answered.
    quiescence_plies = 6;
    /// Defences tried past the horizon once one holds.
    quiescence_moves = 3;
    reverse_futility_depth = 6;
    reverse_futility_base = 0;
    reverse_futility_margin = 70;
    null_move_depth = 3;
    null_move_reduction = 3;
    null_move_surplus = 150;
    futility_depth = 4;
    futility_base = 100;
    futility_margin = 110;
    /// Moves searched before the rest are pruned: the base plus the factor times depth squared, in quarters.
    late_moves_base = 20;
    late_moves_factor = 8;
    /// Reductions are in 1024ths of a ply.
    reduction_base = 600;
    reduction_factor = 450;
    reduction_on_pv = 1024;
    reduction_at_cut = 700;
    reduction_for_threat = 1024;
    /// Per unit by which a move ranks below the best, in sixteenths.
    reduction_per_rank_gap = 0;
    /// Prior units for a full history entry.
    history_weight = 400;
    history_bonus = 300;
    history_bonus_limit = 2500;
    /// Percent of the remaining time's even share to aim for.
    time_share = 100;
}
