//! A request that is not served.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

/// A status, and its cause in words.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad(cause: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub fn late() -> Self {
        Self(StatusCode::REQUEST_TIMEOUT, "the request did not arrive in full".to_owned())
    }

    pub fn too_large(part: &str, limit: usize) -> Self {
        Self(StatusCode::PAYLOAD_TOO_LARGE, format!("{part} may have {limit} bytes"))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1 + "\n").into_response()
    }
}
