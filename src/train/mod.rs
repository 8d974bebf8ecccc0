//! Self-play data, network training and promotion.

mod adam;
pub mod calibration;
mod checkpoint;
mod curve;
mod data_file;
mod dataset;
mod epoch;
pub mod generations;
mod graph;
mod idle_units;
mod layers;
mod learner;
mod policy_model;
mod recipe;
mod records;
pub mod selfplay;
mod start;
#[cfg(test)]
mod tests;
pub mod trainer;
pub mod tune;
mod value_model;
mod variety;
mod vector;
