//! Numbers the rows of one-hot inputs.

/// Declares groups of rows laid end to end, each indexed by a few small numbers. An index past its
/// dimension counts as the last one. `$total` is the number of rows.
macro_rules! input_groups {
    ($total:ident; $($name:ident $dimensions:tt)*) => {
        input_groups!(@next $total, 0; $($name $dimensions)*);
    };
    (@next $total:ident, $start:expr; $name:ident($($index:ident: $count:literal),*) $($rest:tt)*) => {
        #[inline(always)]
        pub const fn $name($($index: u32),*) -> usize {
            let row = 0;
            $(let row = row * $count + if $index < $count { $index } else { $count - 1 };)*
            (($start) as u32 + row) as usize
        }
        input_groups!(@next $total, $start + 1 $(* $count)*; $($rest)*);
    };
    (@next $total:ident, $start:expr;) => {
        pub const $total: usize = $start;
    };
}

pub(super) use input_groups;

/// Moves a signed number into the `2 * limit + 1` indices of a dimension.
#[inline(always)]
pub fn centred(value: i32, limit: i32) -> u32 {
    (value.clamp(-limit, limit) + limit) as u32
}

/// One of 8 classes of a count that ends the game when it runs out: exact near zero, coarse far off.
#[inline(always)]
pub fn countdown(count: u32) -> u32 {
    const CLASSES: [u8; 22] = [0, 0, 1, 2, 3, 4, 4, 4, 5, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7];
    CLASSES[count.min(21) as usize] as u32
}
