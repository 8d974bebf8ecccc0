//! The site's history API: a player's finished games, as PTN.

mod api;
mod download;
mod row;

pub use api::{Api, ApiAddress};
pub use download::{Download, Query, Step};
pub use row::Row;
