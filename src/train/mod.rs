//! Self-play data, network training and promotion.

pub mod records;
pub mod selfplay;
