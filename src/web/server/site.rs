//! What all connections share.

use axum::http::StatusCode;

use super::complaints::Complaints;
use super::database::ServedDatabase;
use super::guard::Guard;
use super::refusal::Refusal;
use super::workers::Workers;
use crate::tei::Profile;

pub struct Site {
    pub guard: Guard,
    pub profile: Profile,
    pub page_level: Option<u8>,
    pub database: Option<ServedDatabase>,
    pub workers: Workers,
    pub complaints: Complaints,
}

impl Site {
    /// A refusal that whoever runs the server should hear of.
    pub fn complain(&self, status: StatusCode, cause: String) -> Refusal {
        self.complaints.add(cause.clone());
        Refusal(status, cause)
    }

    pub fn busy(&self, cause: String) -> Refusal {
        self.complain(StatusCode::SERVICE_UNAVAILABLE, cause)
    }
}
