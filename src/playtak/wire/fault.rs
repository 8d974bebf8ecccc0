//! Why a connection ended, or never began.

use std::io::{self, ErrorKind};

use tungstenite::Error;
use tungstenite::error::ProtocolError::{HandshakeIncomplete, ResetWithoutClosingHandshake};
use tungstenite::http::StatusCode;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// Worth another try.
    #[error("{0}")]
    Lost(String),
    /// A sign of wrong settings, unless they have worked before.
    #[error("{0}")]
    Unsuitable(String),
    /// A wrong password, or one that the server will not look at for now, after too many tries by anyone.
    #[error("the login as {0} was refused")]
    LoginRefused(String),
    /// Trying again would only annoy the server, or another client.
    #[error("{0}")]
    Refused(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.get_ref().and_then(|inner| inner.downcast_ref::<rustls::Error>()) {
            Some(rustls::Error::InvalidCertificate(cause)) => {
                Self::Unsuitable(format!("its certificate cannot be trusted: {cause}"))
            }
            Some(cause) => Self::Unsuitable(format!("TLS failed: {cause}")),
            None if error.kind() == ErrorKind::UnexpectedEof => Error::ConnectionClosed.into(),
            None => Self::Lost(error.to_string()),
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(error) => error.into(),
            Error::ConnectionClosed | Error::Protocol(HandshakeIncomplete | ResetWithoutClosingHandshake) => {
                Self::Lost("the connection was closed".to_owned())
            }
            Error::Http(response) => {
                let status = response.status();
                let cause = format!("it answered {status} instead of opening a WebSocket");
                let passes = status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS;
                if passes { Self::Lost(cause) } else { Self::Unsuitable(cause) }
            }
            other => Self::Unsuitable(other.to_string()),
        }
    }
}
