//! Self-play data, network training and promotion.

mod adam;
pub mod calibration;
mod checkpoint;
mod curve;
mod dataset;
pub mod generations;
mod model;
mod policy_model;
pub mod records;
pub mod selfplay;
mod start;
#[cfg(test)]
mod tests;
pub mod trainer;
mod value_model;
